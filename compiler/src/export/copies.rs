//! Tells a scan which of its files an export copied from that same scan.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::manifest::{Claim, Hash, Manifest};
use crate::files::SourcePath;

/// The files that are known to be unchanged copies. Paths are relative to `root`.
///
/// A copy whose original lies outside the scan is not listed, because the scan has no other version
/// of that file.
pub(crate) fn copies_among(
    root: &Path,
    destinations: &[SourcePath],
    files: &[&SourcePath],
) -> BTreeSet<SourcePath> {
    let mut copies = BTreeSet::new();
    if destinations.is_empty() {
        return copies;
    }
    let on_disk = |path: &SourcePath| root.join(path.as_str());
    let hash = |path: &SourcePath| Hash::of_file(&on_disk(path)).ok();
    let real_root = root.canonicalize().unwrap_or_default();
    let scanned: BTreeSet<PathBuf> =
        files.iter().filter_map(|file| on_disk(file).canonicalize().ok()).collect();
    for folder in destinations {
        let manifest = Manifest::read(&on_disk(folder)).unwrap_or_default();
        let real = |path: &SourcePath| on_disk(folder).join(path.as_str()).canonicalize();
        // The copy of a map that has since been deleted is still a copy.
        let is_of_this_scan = |claim: &Claim| {
            real(&claim.origin).is_ok_and(|origin| scanned.contains(&origin))
                || real(&claim.export.project)
                    .is_ok_and(|project| project.is_dir() && project.starts_with(&real_root))
        };
        let listed_as =
            |file: &SourcePath| file.within(folder).filter(|name| manifest.files.contains(name));
        let is_copy = |file: &SourcePath, name| match manifest.records.get(&name) {
            Some(record) => {
                record.claims.iter().any(is_of_this_scan)
                    && hash(file).is_some_and(|own| record.hashes.contains(&own))
            }
            // With no record, only an equal file proves it.
            None => files.iter().any(|other| {
                other.file_name() == file.file_name()
                    && listed_as(other).is_none()
                    && hash(other) == hash(file)
            }),
        };
        let found =
            files.iter().filter(|file| listed_as(file).is_some_and(|name| is_copy(file, name)));
        copies.extend(found.map(|&file| file.clone()));
    }
    copies
}
