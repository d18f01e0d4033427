//! What the `levelpack` command and the benchmarks share with this crate. Not part of the stable API.

use std::path::Path;

use levelpack::merge::geometry::{self, Cells, Fill};

use crate::compiler::Goal;
use crate::diagnostic::{Diagnostic, Place};
use crate::images::{Flattening, ImageFile};
use crate::{Compiler, Report, files, front, settings};

pub use crate::files::{Search, name_key};
pub use crate::output::{touch_packs, write_depfile, write_header, write_png};

/// Decodes an external texture as the compiler would, to its size and its RGBA bytes.
pub fn read_image(path: &Path) -> Result<([u32; 2], Vec<u8>), Diagnostic> {
    let image = files::read_file(path)
        .and_then(|bytes| ImageFile::new(bytes, Flattening::FrameSheet)?.decode());
    let image = image.map_err(|why| why.at(&Place::given(path), "the image"))?;
    Ok((image.size, image.pixels.into_flattened()))
}

/// Reads a text file as the compiler would, in whatever encoding an editor saved it.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    let place = Place::given(path);
    let bytes = files::read_file(path).map_err(|why| why.at(&place, "the file"))?;
    Ok(files::decode(&bytes, &place)?.into_owned())
}

/// Whether a new entry in a scanned folder could change what the scan finds.
pub fn concerns_a_scan(path: &Path) -> bool {
    let name = files::SourcePath::new(&path.file_name().unwrap_or_default().to_string_lossy());
    front::concerns_a_scan(&name) || settings::is_settings_file(path) || path.is_dir()
}

/// The files that a pack was made from, but for the settings.
pub fn sources(pack: &crate::Compiled) -> std::collections::BTreeSet<std::path::PathBuf> {
    let all = pack.found.source.files.iter().chain(&pack.touched.needed);
    all.map(|path| pack.found.root.join(path.as_str())).filter(|path| path.is_file()).collect()
}

/// What to call a pack's source: the project's file, or the folder of its loose maps.
pub fn label(pack: &crate::Compiled) -> std::path::PathBuf {
    let found = &pack.found;
    if found.is_named_after_its_folder() {
        found.root.components().collect()
    } else {
        pack.source()
    }
}

/// The searches for a file of any name that a run made, which its inputs cannot express.
pub fn searches(report: &Report) -> impl Iterator<Item = &Search> {
    report.searches.iter()
}

/// Like [`Compiler::check`], but it compresses nothing and keeps no pack's bytes.
pub fn diagnose(compiler: &Compiler) -> Report {
    compiler.run(Goal::Problems)
}

/// Takes one more step after a run that had no error, and adds the step's error to the report.
pub fn and_then(
    mut report: Report,
    step: impl FnOnce(&Report) -> Result<(), Diagnostic>,
) -> Report {
    if report.is_ok() {
        report.diagnostics.extend(step(&report).err());
    }
    report
}

/// How many rectangles and outlines a grid of solid cells has. The benchmarks time merging with it.
pub fn merge_grid(columns: usize, solid: &[bool]) -> [usize; 2] {
    let fills =
        solid.iter().map(|&is_solid| if is_solid { Fill::Full } else { Fill::Empty }).collect();
    let cells = Cells { columns, rows: solid.len() / columns, fills };
    [geometry::fewest_rectangles(&cells).len(), geometry::trace_outlines(&cells).len()]
}
