//! The C library beside the Rust calls that it makes.
//!
//! Each C function is called through a pointer that the optimiser cannot see behind, as a C program
//! would call it. Both sides use a stage of one level.

use std::ffi::CString;
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::path::Path;
use std::ptr::{null, null_mut};

use levelpack::{Camera, MeshBuffer, Pack, Rect, Shape, Stage, Vertex};
use levelpack_c::*;

use crate::collision::probes;
use crate::inputs::Inputs;
use crate::measure::{Board, Goal, side_by_side, time};
use crate::runtime::{built, largest_level, views};

const GOAL: Goal = Goal::AtMost(1.1);

/// Calls a C function, which must succeed.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let function: unsafe extern "C" fn($(call!(@any $argument)),*) -> _ = $function;
        // SAFETY: each pointer is to a local, or to a handle that is still open.
        assert_eq!(unsafe { black_box(function)($($argument),*) }, lp_status::LP_OK);
    }};
    (@any $argument:expr) => { _ };
}

pub fn overhead(inputs: &Inputs, board: &mut Board) {
    opening(&built(&inputs.ldtk(1, false)), board);
    drawing(&built(&inputs.tiled(1, [256, 256], 4)), board);
    casting(&built(&inputs.tile_map(1024)), board);
}

/// A level that is open in C, and where the editor put it.
struct Opened(*mut lp_level);

impl Opened {
    fn new(path: &CString, name: Option<&CString>) -> Self {
        let (mut pack, mut level) = (null_mut(), null_mut());
        call!(lp_pack_map(path.as_ptr(), &raw mut pack));
        call!(lp_level_open(pack, name.map_or(null(), |name| name.as_ptr()), &raw mut level));
        // SAFETY: the pack is open, and is not used again.
        unsafe { lp_pack_close(pack) };
        Self(level)
    }

    fn on_stage(&self, work: impl FnOnce(&lp_stage)) {
        let mut placement = MaybeUninit::uninit();
        call!(lp_level_placement(self.0, placement.as_mut_ptr()));
        let (placements, obstacles) = (placement.as_ptr(), null());
        work(&lp_stage {
            placements,
            placement_count: 1,
            obstacles,
            obstacle_count: 0,
            depths: 0,
            depth: 0,
        });
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        // SAFETY: the level is open, and is not used again.
        unsafe { lp_level_close(self.0) };
    }
}

fn c_path(path: &Path) -> CString {
    CString::new(path.to_str().unwrap()).unwrap()
}

fn opening(pack: &Path, board: &mut Board) {
    let name = largest_level(pack);
    let (c_path, c_name) = (c_path(pack), CString::new(&*name).unwrap());
    let from_c = || time(|| Opened::new(&c_path, Some(&c_name)));
    let from_rust = || time(|| Pack::map(pack).unwrap().level(&name).unwrap());
    board.times("opening", side_by_side(1001, from_c, from_rust), "Rust", GOAL);
}

fn drawing(pack: &Path, board: &mut Board) {
    const QUADS: usize = 1 << 14;
    let levels = [Pack::map(pack).unwrap().first_level().unwrap()];
    let views = &views(&levels[0])[..100];
    let buffers = || (vec![Vertex::default(); 4 * QUADS], vec![0_u16; 6 * QUADS]);

    let (mut vertices, mut indices) = buffers();
    let mut from_rust = |view: &Rect| {
        let mut mesh = MeshBuffer::new(&mut vertices, &mut indices);
        for (_, mut draw) in Stage::new(black_box(&levels)).draws(&Camera::over(*view)) {
            black_box((mesh.append(&mut draw), draw.texture()));
        }
        black_box(mesh.indices()).len() / 6
    };
    let ((mut vertices, mut indices), mut draws) = (buffers(), Vec::with_capacity(QUADS));
    let empty = lp_mesh {
        vertices: vertices.as_mut_ptr(),
        indices16: indices.as_mut_ptr(),
        indices32: null_mut(),
        quad_capacity: QUADS,
        quad_count: 0,
        draws: draws.as_mut_ptr(),
        draw_capacity: QUADS,
        draw_count: 0,
    };
    Opened::new(&c_path(pack), None).on_stage(|stage| {
        let from_c = |view: &Rect| {
            let (center, size, mut mesh) = (view.center(), view.size(), empty);
            let camera = lp_camera {
                center,
                size,
                rotation: 0.0,
                hidden_parts: 0,
                seconds: 0.0,
                without_parallax: false,
            };
            call!(lp_stage_draw(stage, &camera, &raw mut mesh));
            mesh.quad_count
        };
        assert!(from_c(&views[0]) > 0 && from_c(&views[0]) == from_rust(&views[0]));
        let times = side_by_side(
            21,
            || time(|| views.iter().map(from_c).sum::<usize>()),
            || time(|| views.iter().map(&mut from_rust).sum::<usize>()),
        );
        board.times(
            "a view's vertices",
            times.map(|total| total / views.len() as f64),
            "Rust",
            GOAL,
        );
    });
}

fn casting(pack: &Path, board: &mut Board) {
    let levels = [Pack::map(pack).unwrap().first_level().unwrap()];
    // Boxes of a character's size, which move as far as it does in a quarter of a second.
    let (_, rays) = probes(&levels[0]);
    let casts =
        rays.iter().map(|&(from, motion)| (Rect::new(from.x, from.y, 10.0, 14.0), motion * 0.1));
    let casts = Vec::from_iter(casts);
    let from_rust = || {
        let hits = casts.iter().filter_map(|&(body, motion)| {
            black_box(Stage::new(black_box(&levels)).cast_box(body, motion, Shape::blocks))
        });
        hits.count()
    };
    Opened::new(&c_path(pack), None).on_stage(|stage| {
        let from_c = || {
            let hits = casts.iter().filter(|&&(body, motion)| {
                let mut hit = MaybeUninit::uninit();
                call!(lp_stage_cast_box(stage, body, motion, null(), hit.as_mut_ptr()));
                // SAFETY: a call that succeeds has written the hit.
                unsafe { hit.assume_init_ref() }.is_hit
            });
            hits.count()
        };
        assert!(from_c() > 0 && from_c() == from_rust());
        let times = side_by_side(21, || time(from_c), || time(from_rust));
        board.times("a box cast", times.map(|total| total / casts.len() as f64), "Rust", GOAL);
    });
}
