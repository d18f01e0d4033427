//! Folds many like warnings into one, so that they do not bury the other problems.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Diagnostic, Severity};

/// Fewer like warnings than this are each worth reading.
const MANY: usize = 5;

impl Diagnostic {
    /// The list for people to read. Where five or more warnings differ only in their places, names
    /// and numbers, the first stands for them all, with a count. Errors are never folded.
    pub fn fold(all: &[Self]) -> Vec<Self> {
        let kinds: Vec<_> = all.iter().map(Self::kind_of_warning).collect();
        let mut groups = FxHashMap::<_, Vec<&Self>>::default();
        for (diagnostic, kind) in all.iter().zip(&kinds) {
            kind.iter().for_each(|kind| groups.entry(kind).or_default().push(diagnostic));
        }
        groups.retain(|_, like| like.len() >= MANY);
        let shown = all.iter().zip(&kinds).filter_map(|(diagnostic, kind)| {
            match kind.as_ref().and_then(|kind| groups.get_mut(kind)) {
                Some(like) => Self::standing_for(&std::mem::take(like)),
                None => Some(diagnostic.clone()),
            }
        });
        shown.collect()
    }

    fn kind_of_warning(&self) -> Option<[String; 2]> {
        let help = self.0.help.as_deref().unwrap_or_default();
        let is_warning = self.severity() == Severity::Warning || self.0.is_denied;
        is_warning.then(|| [&self.0.message, help].map(wording))
    }

    fn standing_for(like: &[&Self]) -> Option<Self> {
        let mut first = (*like.first()?).clone();
        let more = like.len() - 1;
        let files = like.iter().map(|other| other.file()).collect::<BTreeSet<_>>().len();
        let spread = if files > 1 { format!(", in {files} files") } else { String::new() };
        first.0.message += &format!(" (and {more} more like it: {} in all{spread})", like.len());
        Some(first)
    }
}

/// A sentence without its quoted names, numbers and file names.
fn wording(sentence: &str) -> String {
    let unescaped = sentence.replace(r"\\", "").replace("\\\"", "");
    let words = unescaped.split('"').step_by(2).flat_map(str::split_whitespace);
    let is_particular = |letter: char| letter.is_ascii_digit() || matches!(letter, '.' | '/');
    words.filter(|word| !word.contains(is_particular)).collect()
}
