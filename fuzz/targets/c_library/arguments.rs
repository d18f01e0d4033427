//! Makes the arguments of calls. Most make sense, and some are as wrong as the header allows.

use std::ffi::{CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::ptr::null;
use std::sync::LazyLock;

use levelpack::format::checksum;
use levelpack::{Cell, CollisionKind, Color, Mover, Obstacle, Rect, Vec2};
use levelpack_c::*;
use levelpack_compiler::Compiler;
use levelpack_fuzz::reseal::reseal;

use crate::program::Program;

const FIXTURES: [&[u8]; 6] = [
    include_bytes!("../../../tests/fixtures/version-2-ldtk.lpk"),
    include_bytes!("../../../tests/fixtures/version-2-tiled.lpk"),
    include_bytes!("../../../tests/fixtures/version-2-studio.lpk"),
    include_bytes!("../../../tests/fixtures/version-2-compressed.lpk"),
    include_bytes!("../../../tests/fixtures/version-1.lpk"),
    include_bytes!("../../../tests/fixtures/version-1-compressed.lpk"),
];

/// The examples have what the fixtures lack, such as slopes, backdrops and arrays.
static PACKS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let examples = ["world/world.ldtk", "top-down/maps/glade.tmx"].map(|project| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(project);
        Compiler::new(path).compile().unwrap().to_bytes()
    });
    FIXTURES.map(Vec::from).into_iter().chain(examples).collect()
});

impl Program<'_> {
    pub fn flag(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    pub fn number(&mut self) -> u32 {
        match self.byte() {
            byte @ ..224 => u32::from(byte % 8),
            224..240 => self.byte().into(),
            _ => self.choose(&[LP_NONE, LP_BACKGROUND, 255, 256, 65_535, 65_536, 1 << 31]),
        }
    }

    pub fn pixels(&mut self) -> f32 {
        const ODD: [f32; 9] =
            [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e38, -3e38, 1e9, -1e9, 1e-40, -0.0];
        match self.byte() {
            byte @ ..160 => f32::from(byte) / 2.0,
            byte @ 160..240 => 160.0 - f32::from(byte),
            _ => self.choose(&ODD),
        }
    }

    pub fn seconds(&mut self) -> f64 {
        self.pixels().into()
    }

    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.pixels(), self.pixels())
    }

    pub fn rect(&mut self) -> Rect {
        Rect::at(self.point(), self.point())
    }

    pub fn cell(&mut self) -> Cell {
        Cell::new(self.number() as i32, self.number() as i32)
    }

    /// Counts from the end, so that a small byte gives what the last call found.
    fn recent(&mut self, count: usize) -> usize {
        count - 1 - self.below(count)
    }

    pub fn id(&mut self) -> lp_id {
        let place = self.recent(self.ids.len());
        self.ids[place]
    }

    pub fn name(&mut self) -> *const c_char {
        let place = self.recent(self.names.len());
        self.array(self.names[place].clone().into_bytes_with_nul()).cast()
    }

    pub fn optional_name(&mut self) -> *const c_char {
        if self.flag() { self.name() } else { null() }
    }

    /// Overwrites a few bytes, or none.
    fn damage(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..self.below(6) {
            let at = u32::from_le_bytes([self.byte(), self.byte(), self.byte(), 0]) as usize;
            let (at, new) = (at % bytes.len().max(1), self.byte());
            bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte = new);
        }
        if self.seldom() {
            bytes.truncate(self.below(256) * bytes.len() / 256);
        }
    }

    pub fn pack_bytes(&mut self) -> Vec<u8> {
        let mut bytes = PACKS[self.below(PACKS.len())].clone();
        self.damage(&mut bytes);
        if !self.seldom() {
            reseal(&mut bytes);
        }
        bytes
    }

    /// The last save, which may be damaged under a good checksum.
    pub fn save(&mut self) -> Vec<u8> {
        let mut bytes = self.saved_edits[..self.saved_edits.len().saturating_sub(4)].to_vec();
        self.damage(&mut bytes);
        bytes.extend((checksum(&bytes) as u32).to_le_bytes());
        bytes
    }

    pub fn file(&mut self) -> PathBuf {
        self.folder.get_or_insert_with(|| tempfile::tempdir().unwrap()).path().join("pack.lpk")
    }

    pub fn path(&mut self) -> *const c_char {
        let path = CString::new(self.file().to_str().unwrap()).unwrap();
        self.array(path.into_bytes_with_nul()).cast()
    }

    pub fn edited(&mut self) -> *mut lp_level {
        let level: *mut lp_level = self.handle();
        self.spend(level.cast());
        level
    }

    pub unsafe fn tile_rect(&mut self) -> lp_tile_rect {
        let mut side = || self.number() as u16;
        let rect = levelpack::PixelRect { x: side(), y: side(), width: side(), height: side() };
        let made = lp_tile_rect { tileset: self.number(), rect };
        self.kept::<lp_tile_rect>().as_ref().copied().filter(|_| self.flag()).unwrap_or(made)
    }

    /// An array of up to `most` items, and its length.
    pub fn several<T: 'static>(
        &mut self,
        most: usize,
        make: impl Fn(&mut Self) -> T,
    ) -> (*const T, usize) {
        let count = self.below(most + 1);
        let items = Vec::from_iter((0..count).map(|_| make(self)));
        (self.array(items), count)
    }

    fn new_placement(&mut self) -> lp_placement {
        let (level, corner, depth) = (self.handle(), self.point(), self.number() as i32 / 4);
        lp_placement { level, corner, depth, mirror_x: self.flag(), mirror_y: self.flag() }
    }

    pub fn placement(&mut self) -> *const lp_placement {
        let placement = self.new_placement();
        self.array([placement])
    }

    /// Its kind may be no kind, which Rust's type cannot hold.
    unsafe fn new_obstacle(&mut self) -> MaybeUninit<Obstacle> {
        let (rect, motion) = (self.rect(), self.point());
        let mut made = MaybeUninit::new(Obstacle { rect, kind: CollisionKind::Solid, motion });
        let kind = if self.seldom() { self.byte() } else { self.byte() % 3 };
        (&raw mut (*made.as_mut_ptr()).kind).cast::<u8>().write(kind);
        made
    }

    pub unsafe fn stage(&mut self) -> *const lp_stage {
        let (placements, placement_count) = self.several(3, Self::new_placement);
        let (obstacles, obstacle_count) = self.several(2, |own| own.new_obstacle());
        let (obstacles, depths, depth) =
            (obstacles.cast(), self.number() % 4, self.number() as i32 / 4);
        self.array([lp_stage {
            placements,
            placement_count,
            obstacles,
            obstacle_count,
            depths,
            depth,
        }])
    }

    pub fn camera(&mut self) -> *const lp_camera {
        let camera = lp_camera {
            center: self.point(),
            size: self.point(),
            rotation: self.pixels(),
            hidden_parts: self.number(),
            seconds: self.seconds(),
            without_parallax: self.flag(),
        };
        self.array([camera])
    }

    pub fn filter(&mut self) -> *const lp_filter {
        unsafe extern "C" fn is_not_of_layer(shape: *const lp_shape, layer: *mut c_void) -> bool {
            let mut info = MaybeUninit::uninit();
            assert_eq!(lp_shape_describe(shape, info.as_mut_ptr()), lp_status::LP_OK);
            info.assume_init().layer as usize != layer.addr()
        }
        if !self.flag() {
            return null();
        }
        let filter = lp_filter {
            kinds: self.number(),
            accepts: self.flag().then_some(is_not_of_layer as _),
            user: std::ptr::without_provenance_mut(self.number() as usize),
        };
        self.array([filter])
    }

    pub fn body(&mut self) -> *mut Rect {
        let rect = self.rect();
        self.array([rect])
    }

    pub fn mover(&mut self) -> *mut Mover {
        let mut mover = Mover::new(self.rect());
        if self.flag() {
            (mover.step_height, mover.snap_distance) = (self.pixels(), self.pixels());
            mover.steepest = self.pixels();
        }
        // C sees the two flags that follow, which are private in Rust.
        let flags = std::mem::offset_of!(Mover, steepest) + size_of::<f32>();
        // SAFETY: the header lays the struct out so.
        unsafe {
            (&raw mut mover).byte_add(flags).cast::<[bool; 2]>().write([self.flag(), self.flag()])
        };
        self.array([mover])
    }

    pub fn sprite(&mut self) -> *const lp_sprite {
        let tint = if self.flag() { self.array([Color::default()]).cast_const() } else { null() };
        let sprite = lp_sprite {
            sheet: self.name(),
            clip: self.optional_name(),
            seconds: self.seconds(),
            frame: self.number(),
            position: self.point(),
            flip_x: self.flag(),
            tint,
        };
        self.array([sprite])
    }

    pub fn new_edit(&mut self) -> lp_edit {
        let [flip_x, flip_y, transpose] = [self.flag(), self.flag(), self.flag()];
        lp_edit {
            cell: self.cell(),
            kind: self.number() % 7,
            value: self.number(),
            has_tileset: self.flag(),
            tileset: self.number(),
            orientation: lp_orientation { flip_x, flip_y, transpose },
            rows_above_base: self.number() as u8,
        }
    }

    pub fn edit(&mut self) -> *const lp_edit {
        let edit = self.new_edit();
        self.array([edit])
    }
}
