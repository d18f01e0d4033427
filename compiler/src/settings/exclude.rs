//! The `exclude` setting: globs for the files and folders that are no levels.

use glob::{MatchOptions, Pattern};
use serde::Deserialize;

use crate::diagnostic::HELP_SEPARATOR;
use crate::files::{SourcePath, name_key};

/// As in `.gitignore`, a glob with no `/` before its end matches a name at any depth.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Glob(Pattern);

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let refuse = |why: &str| {
            let help = r#"write a path such as "old", "test_*.tmx" or "maps/**/draft.tmx""#;
            format!("{written:?} is not a glob: {why}{HELP_SEPARATOR}{help}")
        };
        if written.starts_with('!') {
            return Err(refuse("`!` cannot bring a file back"));
        }
        let is_anchored = written.trim_end_matches(['/', '\\']).contains(['/', '\\']);
        let path = name_key(SourcePath::new(&written).as_str().trim_start_matches('/'));
        if path.is_empty() {
            return Err(refuse("it names nothing"));
        }
        let whole = if is_anchored { path } else { format!("**/{path}") };
        Pattern::new(&whole).map(Self).map_err(|error| refuse(error.msg))
    }
}

/// The globs of some settings files, each with the folder that it is relative to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions {
    globs: Vec<(SourcePath, Glob)>,
    /// The folder that the paths to test are relative to.
    from: SourcePath,
}

impl Exclusions {
    pub(crate) fn add(&mut self, folder: &SourcePath, globs: &[Glob]) {
        self.globs.extend(globs.iter().map(|glob| (folder.clone(), glob.clone())));
    }

    /// The same, for paths that are relative to a folder inside.
    pub(crate) fn seen_from(&self, folder: &SourcePath) -> Self {
        Self { globs: self.globs.clone(), from: self.from.join(folder) }
    }

    /// Whether a glob matches the path, or a folder that holds it.
    pub(crate) fn cover(&self, path: &SourcePath) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        self.globs.iter().any(|(folder, Glob(pattern))| {
            self.from.join(path).within(folder).is_some_and(|inside| {
                let key = name_key(inside.as_str());
                let mut ends = key.match_indices('/').map(|(end, _)| end).chain([key.len()]);
                ends.any(|end| pattern.matches_with(&key[..end], options))
            })
        })
    }
}
