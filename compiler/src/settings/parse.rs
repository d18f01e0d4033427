//! Reads the settings' text, and explains each key that is wrong.

use std::ops::RangeInclusive;

use serde::Deserialize;
use toml::de::{DeArray, DeTable, DeValue, Deserializer};

use super::Settings;
use crate::diagnostic::{Code, Diagnostic, Place, Problems, suggest};
use crate::files;

const ATLAS_SIZES: RangeInclusive<u16> = 64..=8192;
/// Each fault costs another pass over the file.
const MOST_FAULTS: usize = 32;

/// The keys that hold for all that a scan finds under their file's folder.
const SCAN_KEYS: [&str; 3] = ["exclude", "one_pack", "allow_warnings"];

impl Settings {
    /// Whether a file, be it right or wrong, seems to have a key that a scan must obey.
    pub(crate) fn may_steer_a_scan(bytes: &[u8]) -> bool {
        let text = files::decode(bytes, &Place::default()).unwrap_or_default();
        let mut lines = text.lines().map(|line| line.trim_start_matches([' ', '\t', '"', '\'']));
        lines.any(|line| SCAN_KEYS.iter().any(|key| line.starts_with(key)))
    }

    /// `None` if anything is wrong.
    pub(crate) fn parse(bytes: &[u8], file: Place, problems: &mut Problems) -> Option<Self> {
        let text = problems.ok(files::decode(bytes, &file))?.into_owned();
        let explained = |error| explain(&error, &text, &file);
        let malformed = |error| explained(error).with_code(Code::Syntax);
        let mut table = problems.ok(DeTable::parse(&text).map_err(malformed))?;
        let is_only_for_scans =
            table.get_ref().keys().all(|key| SCAN_KEYS.contains(&&**key.get_ref()));
        let mut faults = Vec::new();
        // Serde stops at the first fault, so that entry is left out of the next try.
        let settings = loop {
            let error = match Self::deserialize(Deserializer::from(table.clone())) {
                Ok(settings) => break Some(settings),
                Err(error) => error,
            };
            let at = error.span().map(|span| span.start);
            faults.push((at, explained(error)));
            if faults.len() == MOST_FAULTS || !at.is_some_and(|at| remove(table.get_mut(), at)) {
                break None;
            }
        };
        let size = settings.as_ref().and_then(|settings| settings.atlas_size.as_ref());
        if let Some(size) = size.filter(|size| !ATLAS_SIZES.contains(size.get_ref())) {
            let ((least, most), at) = (ATLAS_SIZES.into_inner(), size.span().start);
            let message = format!("`atlas_size` must be from {least} to {most}");
            let error = Diagnostic::error(Code::InvalidSetting, &file.offset(&text, at), message);
            faults.push((Some(at), error.help("pick a size in that range, or remove the key")));
        }
        let settings = settings.filter(|_| faults.is_empty());
        faults.sort_by_key(|&(at, _)| at);
        problems.extend(faults.into_iter().map(|(_, fault)| fault));
        Some(Self { is_only_for_scans, file, text, ..settings? })
    }
}

/// Removes the innermost entry that is written at an offset. In a list it removes the whole element,
/// which might otherwise be blamed again for lacking a key.
fn remove(table: &mut DeTable, at: usize) -> bool {
    let is_inside = table.iter_mut().any(|(_, value)| remove_from(value.get_mut(), at));
    let own =
        table.iter().find(|(key, value)| key.span().contains(&at) || value.span().contains(&at));
    let own = own.map(|(key, _)| key.clone());
    is_inside || own.is_some_and(|key| table.remove(&key).is_some())
}

fn remove_from(value: &mut DeValue, at: usize) -> bool {
    match value {
        DeValue::Table(table) => remove(table, at),
        DeValue::Array(list) => {
            let before = list.len();
            let others =
                std::mem::replace(list, DeArray::new()).into_iter().filter_map(|mut element| {
                    let is_at_fault =
                        element.span().contains(&at) || remove_from(element.get_mut(), at);
                    (!is_at_fault).then_some(element)
                });
            *list = others.collect();
            list.len() < before
        }
        _ => false,
    }
}

fn explain(error: &toml::de::Error, text: &str, file: &Place) -> Diagnostic {
    let at = file.offset(text, error.span().map_or(0, |span| span.start));
    // Serde quotes the unknown name, and then each known one.
    let mut quoted = error.message().split('`').skip(1).step_by(2);
    let noun = [("unknown field", "key"), ("unknown variant", "choice")]
        .into_iter()
        .find_map(|(start, noun)| error.message().starts_with(start).then_some(noun));
    match (noun, quoted.next()) {
        (Some(noun), Some(name)) => {
            Diagnostic::error(Code::InvalidSetting, &at, format_args!("unknown {noun} {name:?}"))
                .help(suggest(name, quoted))
        }
        _ => files::syntax_error(text, file, &at, false, error.message())
            .with_code(Code::InvalidSetting),
    }
}
