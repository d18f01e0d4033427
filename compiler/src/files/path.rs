//! Paths as projects write them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A path with `/`, relative to the project's folder unless the editor stored an absolute one.
/// It has no `.`, and `..` only at the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SourcePath(String);

impl SourcePath {
    /// Takes `\` as a separator and folds `..` by its text, as the editors do.
    pub(crate) fn new(written: &str) -> Self {
        if written.split('/').all(|part| !matches!(part, "" | "." | ".."))
            && !written.contains('\\')
        {
            return Self(written.into());
        }
        let mut parts: Vec<&str> = Vec::new();
        for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." && parts.last().is_some_and(|last| *last != "..") {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        // Two separators start the path of a network share.
        let separators = written.len() - written.trim_start_matches(['/', '\\']).len();
        let root = ["", "/", "//"].get(separators).unwrap_or(&"/");
        Self(format!("{root}{}", parts.join("/")))
    }

    /// Resolves a path that is written inside this file.
    pub(crate) fn sibling(&self, written: &str) -> Self {
        self.folder().join(&Self::new(written))
    }

    /// Resolves a path from this folder.
    pub(crate) fn join(&self, path: &Self) -> Self {
        if self.0.is_empty() || path.is_absolute() {
            path.clone()
        } else {
            Self::new(&format!("{}/{}", self.0.trim_end_matches('/'), path.0))
        }
    }

    /// The rest of the path, if it starts with this folder.
    pub(crate) fn within(&self, folder: &Self) -> Option<Self> {
        let rest = self.0.strip_prefix(&folder.0)?;
        let is_whole = folder.0.is_empty() || rest.is_empty();
        Some(Self(if is_whole { rest } else { rest.strip_prefix('/')? }.to_owned()))
    }

    /// Whether it starts at a root or a drive, on any operating system.
    pub(crate) fn is_absolute(&self) -> bool {
        matches!(self.0.as_bytes(), [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/', ..])
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The folder that the file is in. Empty for the project's own.
    pub(crate) fn folder(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned())
    }

    pub(crate) fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The file name without its last extension.
    pub(crate) fn stem(&self) -> &str {
        let name = self.file_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The last extension, in lower case.
    pub(crate) fn extension(&self) -> String {
        self.file_name().rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
    }
}

impl fmt::Display for SourcePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::SourcePath;

    #[test]
    fn paths_resolve_against_the_file_that_holds_them() {
        let map = SourcePath::new("maps/cave.tmx");
        for (written, expected) in [
            ("tiles.tsx", "maps/tiles.tsx"),
            (r"..\art\.\Terrain (32x32).png", "art/Terrain (32x32).png"),
            ("../../../up.png", "../../up.png"),
            ("R:/art/tiles.png", "R:/art/tiles.png"),
            ("/home/a/../b.png", "/home/b.png"),
            (r"\\studio\art\tiles.png", "//studio/art/tiles.png"),
        ] {
            assert_eq!(map.sibling(written).as_str(), expected);
        }
    }
}
