//! Each save is a new file, so a scan takes the newest revision of each document.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::json::Versioning;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::front::{Grouped, Source, peek};
use crate::parallel;
use crate::scan::SkipReason;

#[derive(Deserialize)]
struct Outline {
    versioning: Option<Versioning>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Document {
    Id(String),
    /// The folder and the pack's name, for a file with no id.
    Named(SourcePath, String),
}

struct Saved {
    file: SourcePath,
    revision: i64,
    /// Tells a copy of a save from another save with the same number.
    save_id: Option<String>,
}

/// A file's name without `.v0001`, and that number.
fn split_name(file: &SourcePath) -> (&str, Option<i64>) {
    let numbered = file.stem().rsplit_once('.').and_then(|(name, last)| {
        // A browser or a file manager may have added " (1)" or " copy".
        let last = last.split([' ', '(']).next()?;
        let digits = last.strip_prefix(['v', 'V'])?;
        let is_padded = digits.len() >= 4 && digits.bytes().all(|digit| digit.is_ascii_digit());
        (is_padded && !name.is_empty()).then(|| (name, digits.parse().ok()))
    });
    numbered.unwrap_or((file.stem(), None))
}

pub(super) fn pack_name(file: &SourcePath) -> String {
    split_name(file).0.into()
}

pub(super) fn group(root: &Path, found: Vec<SourcePath>, problems: &mut Problems) -> Grouped {
    let outlines: Vec<Option<Outline>> = parallel::map(&found, |file| peek(root, file));
    let named = |file: &SourcePath| Document::Named(file.folder(), pack_name(file));
    let id_of = |outline: &Option<Outline>| {
        Some(Document::Id(outline.as_ref()?.versioning.as_ref()?.id()?.into()))
    };
    // A half-written save belongs with the files that it is named like. If it is the newest, it
    // fails the build, which must not quietly go back to an older one.
    let ids: BTreeMap<_, _> = std::iter::zip(&found, &outlines)
        .filter_map(|(file, outline)| Some((named(file), id_of(outline)?)))
        .collect();

    let mut documents = BTreeMap::<Document, Vec<Saved>>::new();
    for (file, outline) in found.into_iter().zip(outlines) {
        let id = if outline.is_some() { id_of(&outline) } else { ids.get(&named(&file)).cloned() };
        let versioning = outline.and_then(|outline| outline.versioning).unwrap_or_default();
        let revision = versioning.revision.or(split_name(&file).1).unwrap_or(0);
        let save_id = versioning.history.into_iter().flatten().last().and_then(|save| save.id);
        let saves = documents.entry(id.unwrap_or_else(|| named(&file))).or_default();
        saves.push(Saved { file, revision, save_id });
    }
    let mut skipped = Vec::new();
    let newest = |mut saves: Vec<Saved>| {
        // Of several copies, the one nearest the top is the least likely to be a backup.
        saves.sort_by_key(|save| (Reverse(save.revision), save.file.as_str().matches('/').count()));
        let Saved { file, revision, save_id } = &saves[0];
        let is_rival = |other: &&Saved| other.revision == *revision && other.save_id != *save_id;
        if let Some(rival) = saves.iter().find(is_rival) {
            let [first, second] = [file, &rival.file].map(|file| root.join(file.as_str()));
            let message = format!(
                "it and {} are different saves of revision {revision} of one document",
                first.display()
            );
            let help = "delete one, or save the one to keep again";
            problems.push(
                Diagnostic::error(Code::Disagreement, &Place::given(second), message).help(help),
            );
            return None;
        }
        skipped.extend(saves[1..].iter().map(|other| {
            let is_older = other.revision < *revision;
            (other.file.clone(), if is_older { SkipReason::OlderSave } else { SkipReason::Backup })
        }));
        Some(Source::new(pack_name(file), vec![file.clone()]))
    };
    Grouped { sources: documents.into_values().filter_map(newest).collect(), skipped }
}
