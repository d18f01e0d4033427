//! What a run of the compiler gives back.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use levelpack::Pack;

use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::files::{Search, Touched};
use crate::pipeline::Built;
use crate::scan::{Found, Skipped, Steering};

/// The result of a run over a project or a folder of them.
#[derive(Debug, Default)]
#[must_use = "it holds the errors"]
pub struct Report {
    pub(crate) packs: Vec<Compiled>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The warnings that the settings of any project allow.
    pub(crate) allowed: Vec<Code>,
    pub(crate) dependencies: Vec<String>,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) searches: BTreeSet<Search>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) steering: Vec<Steering>,
    pub(crate) exported: Vec<PathBuf>,
    pub(crate) removed: Vec<PathBuf>,
}

impl Report {
    /// The pack of each project that had no error.
    pub fn packs(&self) -> &[Compiled] {
        &self.packs
    }

    /// Every warning and error. [`Diagnostic::fold`] shortens the list for people.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether there was no error.
    pub fn is_ok(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity() != Severity::Error)
    }

    /// The files that the project needs besides its own and the settings: levels, tilesets and
    /// images. Sorted, with `/`, and relative to the project's folder or to the scanned one.
    pub fn dependencies(&self) -> &[String] {
        &self.dependencies
    }

    /// Every file and scanned folder that, by changing, appearing or going, would change the
    /// result. Some may not exist.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// The files of an export.
    pub fn exported(&self) -> &[PathBuf] {
        &self.exported
    }

    /// The files of an earlier export that this one removed.
    pub fn removed(&self) -> &[PathBuf] {
        &self.removed
    }

    /// What a scan left out, sorted by reason. Hidden files and folders are not listed.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// How many images are embedded in several packs, which the `one_pack` setting would store
    /// once. It is 0 if the packs are of different editors, which that setting cannot join.
    pub fn repeated_images(&self) -> usize {
        if self.packs.array_windows().any(|[a, b]| a.found.format != b.found.format) {
            return 0;
        }
        let mut users = BTreeMap::<_, usize>::new();
        for pack in &self.packs {
            let embedded = pack.touched.images.difference(&pack.built.external_textures);
            embedded
                .for_each(|image| *users.entry(pack.found.subfolder.join(image)).or_default() += 1);
        }
        users.values().filter(|&&packs| packs > 1).count()
    }

    /// The report, unless it has an error.
    pub fn into_result(self) -> Result<Self, Error> {
        if self.is_ok() { Ok(self) } else { Err(Error(self.diagnostics)) }
    }
}

/// One project's pack.
///
/// It is in memory, unless a scan found several projects and wrote their packs. Each is then read
/// back from its file when it is asked for.
pub struct Compiled {
    pub(crate) found: Found,
    pub(crate) built: Built,
    pub(crate) touched: Touched,
    pub(crate) settings_file: Option<PathBuf>,
    pub(crate) allows_outside: bool,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) output: Option<PathBuf>,
    /// The file that has the bytes, if `built` has given them up.
    pub(crate) on_disk: Option<PathBuf>,
}

impl Compiled {
    /// The pack's name, without `.lpk`.
    pub fn name(&self) -> &str {
        &self.found.source.name
    }

    /// The project's file.
    pub fn source(&self) -> PathBuf {
        self.found.main_file()
    }

    /// Where the pack was written, if it was.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// What is in it.
    pub fn summary(&self) -> &Summary {
        &self.built.summary
    }

    /// This project's warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The bytes of the pack's file. There are none if it must be read back, and cannot be.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.on_disk {
            Some(file) => std::fs::read(file).unwrap_or_default(),
            None => self.built.bytes.pieces().concat(),
        }
    }

    /// Opens a copy of the pack, as a game would.
    pub fn open(&self) -> Result<Pack<'static>, levelpack::Error> {
        self.on_disk.as_ref().map_or_else(|| Pack::copy_from(&self.to_bytes()), Pack::read)
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Compiled").field(&self.name()).field(self.summary()).finish()
    }
}

/// What a pack holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Levels, in all worlds.
    pub levels: usize,
    /// Placed tiles.
    pub tiles: u64,
    /// Placed entities.
    pub entities: u64,
    /// Cells that collide.
    pub collision_cells: u64,
    /// The rectangles and polygons that those, and shapes drawn by hand, became.
    pub collision_shapes: u64,
    /// Atlas pages and external images.
    pub textures: usize,
    /// The size of the pack.
    pub bytes: u64,
    /// Levels and textures that were taken unchanged from the previous pack.
    pub reused: usize,
    /// Layers of values that could collide, but that the settings do not name.
    pub grids_without_collision: Vec<String>,
    /// Other layers that look as if something in them should collide, and that the settings do not name.
    pub unused_collision: Vec<UnusedCollision>,
}

/// Something that could collide, and does not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnusedCollision {
    /// The layer's name.
    pub layer: String,
    /// The classes, names and properties to list. If there are none, it is the whole layer.
    pub marks: Vec<String>,
}
