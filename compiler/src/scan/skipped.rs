//! What a scan leaves out, and why.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file or a folder that a scan left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub(super) reason: SkipReason,
    pub(super) path: PathBuf,
}

impl Skipped {
    /// The file or the folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why it is in no pack.
    pub fn reason(&self) -> SkipReason {
        self.reason
    }
}

/// Why a scan left something out. It prints as a few words for a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum SkipReason {
    /// The `exclude` setting matches it.
    Excluded,
    /// It holds Tiled's automapping rules.
    RuleMap,
    /// `levelpack export` copied it from this same folder, and it has not changed since.
    Exported,
    /// An editor exported it from a map or project, or it is a map in a second format.
    EditorCopy,
    /// It is a backup.
    Backup,
    /// There is a newer save of the same document.
    OlderSave,
    /// It is `target` or `node_modules`.
    ToolFolder,
    /// It has some keys of a level, but too few to tell.
    Doubtful,
}

impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Excluded => "excluded by the settings",
            Self::RuleMap => "automapping rules",
            Self::Exported => "copied by `levelpack export`",
            Self::EditorCopy => "an editor's exported copy",
            Self::Backup => "backup",
            Self::OlderSave => "an older save",
            Self::ToolFolder => "a build tool's own",
            Self::Doubtful => "not surely a level, so built only when named",
        })
    }
}
