//! Triangles for what a camera sees.

use levelpack::{ByFeet, Camera, Draw, Layer, Part, Placed, Run, Vec2, Vertex};

use crate::boundary::{bad_argument, guard};
use crate::entity::entity_of;
use crate::layer::layer_of;
use crate::lp_status::{self, LP_SHORT_BUFFER};
use crate::stage::{levels_of, placed};
use crate::status::{Failure, fail};
use crate::{LP_NONE, lp_id, lp_placement, lp_stage};

/// A part of the editor's picture. Each is one bit.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum lp_part {
    LP_PART_TILES = 1,
    /// The coloured squares of a grid.
    LP_PART_GRID = 2,
    /// The pictures of entities, and sprites.
    LP_PART_ENTITIES = 4,
    /// A level's background colour.
    LP_PART_COLOR = 8,
    /// A background image, an image layer or a backdrop.
    LP_PART_IMAGE = 16,
    LP_PART_UNKNOWN = 128,
}

twin!(Part => lp_part {
    Tiles => LP_PART_TILES,
    Grid => LP_PART_GRID,
    Entities => LP_PART_ENTITIES,
    Color => LP_PART_COLOR,
    Image => LP_PART_IMAGE,
    _ => LP_PART_UNKNOWN,
});

/// A view of a stage. It decides what is left out, and where layers with parallax lie. Taking the
/// vertices from the stage's pixels to the screen is up to you.
#[repr(C)]
pub struct lp_camera {
    pub center: Vec2,
    /// To zoom in, make this smaller.
    pub size: Vec2,
    /// In degrees, clockwise.
    pub rotation: f32,
    /// The bits of each `lp_part` to leave out, such as entities that the game moves.
    pub hidden_parts: u32,
    /// The clock of animated tiles and drifting layers.
    pub seconds: f64,
    /// Shows every layer where it was made, as tools do.
    pub without_parallax: bool,
}

/// One draw call: some quads of a mesh, which share a texture.
#[repr(C)]
pub struct lp_draw {
    /// `LP_NONE` for plain colour.
    pub texture: u32,
    pub part: lp_part,
    /// Its vertices start at four times this, and its indices at six times.
    pub first_quad: usize,
    pub quad_count: usize,
    /// From `lp_stage_draw`, the index of its level's placement. Levels of different packs number
    /// their textures apart.
    pub placement: usize,
    /// From `lp_layers_draw_by_feet`, the entity that it shows or 0, and the y that it stands on.
    pub entity: lp_id,
    pub foot: f32,
}

/// Your buffers for triangles. Each function that draws adds to them, back to front, so set both
/// counts to 0 at the start of a frame.
///
/// If they are too short, the function returns `LP_SHORT_BUFFER`, and raises the counts to what is
/// needed. The content is then incomplete: grow the buffers, and draw the frame again.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_mesh {
    /// Four for each quad: top-left, top-right, bottom-right and bottom-left.
    pub vertices: *mut Vertex,
    /// Six for each quad, counted from the mesh's first vertex. Either or both may be NULL. The
    /// 16-bit ones reach 16,384 quads.
    pub indices16: *mut u16,
    pub indices32: *mut u32,
    pub quad_capacity: usize,
    pub quad_count: usize,
    pub draws: *mut lp_draw,
    pub draw_capacity: usize,
    pub draw_count: usize,
}

/// Where a draw is from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    placement: usize,
    entity: lp_id,
    foot: f32,
}

impl lp_camera {
    fn to_camera(&self) -> Camera {
        let mut camera = Camera::new(self.center, self.size).at_time(self.seconds);
        if self.rotation != 0.0 {
            camera = camera.rotated(self.rotation.to_radians().sin_cos());
        }
        if self.without_parallax { camera.without_parallax() } else { camera }
    }

    fn shows(&self, draw: &Draw) -> bool {
        self.hidden_parts & lp_part::from(draw.part()) as u32 == 0
    }
}

impl lp_mesh {
    /// Lets `add` add to the caller's mesh, and reports a mesh that has become too short.
    pub(crate) unsafe fn fill(mesh: *mut Self, add: impl FnOnce(&mut Self)) -> Result<(), Failure> {
        let mesh = check!(exclusive(mesh));
        check!(buffer(mesh.vertices, mesh.quad_capacity));
        check!(buffer(mesh.draws, mesh.draw_capacity));
        if !mesh.indices16.is_null() && mesh.quad_capacity > 1 << 14 {
            return Err(bad_argument("mesh.quad_capacity", "is too great for 16-bit indices"));
        }
        add(mesh);
        let Self { quad_count, quad_capacity, draw_count, draw_capacity, .. } = *mesh;
        if quad_count > quad_capacity || draw_count > draw_capacity {
            let problem = format_args!(
                "the mesh needs {quad_count} quads and {draw_count} draws, \
                 and holds {quad_capacity} and {draw_capacity}"
            );
            return Err(fail(LP_SHORT_BUFFER, problem));
        }
        Ok(())
    }

    pub(crate) unsafe fn add(&mut self, draw: &Draw, origin: Origin) {
        // The copy stays in registers, whatever is written through its pointers.
        let Self { vertices, indices16, indices32, quad_capacity, quad_count: first_quad, .. } =
            *self;
        let mut end = first_quad;
        for quad in draw.quads() {
            if end < quad_capacity {
                vertices.cast::<[Vertex; 4]>().add(end).write(draw.vertices(quad));
            }
            end = end.saturating_add(1);
        }
        if end == first_quad {
            return;
        }
        let written = first_quad..end.min(quad_capacity);
        write_indices(indices16, written.clone(), |index| index as u16);
        write_indices(indices32, written, |index| index as u32);
        if self.draw_count < self.draw_capacity {
            self.draws.add(self.draw_count).write(lp_draw {
                texture: draw.texture().map_or(LP_NONE, |id| id.0),
                part: draw.part().into(),
                first_quad,
                quad_count: end - first_quad,
                placement: origin.placement,
                entity: origin.entity,
                foot: origin.foot,
            });
        }
        (self.quad_count, self.draw_count) = (end, self.draw_count.saturating_add(1));
    }
}

unsafe fn write_indices<I>(
    indices: *mut I,
    quads: std::ops::Range<usize>,
    narrow: impl Fn(usize) -> I,
) {
    if !indices.is_null() {
        for quad in quads {
            let corners = [0, 1, 2, 0, 2, 3].map(|corner| narrow(4 * quad + corner));
            indices.cast::<[I; 6]>().add(quad).write(corners);
        }
    }
}

/// Adds what a camera sees of a stage's backgrounds and visible layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_stage_draw(
    stage: *const lp_stage,
    camera: *const lp_camera,
    mesh: *mut lp_mesh,
) -> lp_status {
    guard(|| {
        let ((levels, placements), camera) = (levels_of(stage)?, check!(input(camera)));
        lp_mesh::fill(mesh, |mesh| {
            for (own, draw) in levels.draws(&camera.to_camera()) {
                if camera.shows(&draw) {
                    let placement = placements.element_offset(own).unwrap_or(0);
                    mesh.add(&draw, Origin { placement, ..Origin::default() });
                }
            }
        })
    })
}

/// Adds what a camera sees of one layer, even a hidden one. With `lp_stage_layers`, this lets a game
/// draw its own things between layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layer_draw(
    placement: *const lp_placement,
    layer: u32,
    camera: *const lp_camera,
    mesh: *mut lp_mesh,
) -> lp_status {
    guard(|| {
        let (pose, camera) = (placed(placement)?.pose(), check!(input(camera)));
        let draws = layer_of((*placement).level, layer)?.draws(&pose.camera(&camera.to_camera()));
        lp_mesh::fill(mesh, |mesh| {
            let shown = draws.filter(|draw| camera.shows(draw));
            shown.for_each(|draw| mesh.add(&pose.draw(draw), Origin::default()));
        })
    })
}

/// Adds the tiles and entities of one to eight y-sorted layers, mixed, from the top of the level down.
/// Each draw has a `foot`. Draw a character before the first one whose foot is below its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_layers_draw_by_feet(
    placement: *const lp_placement,
    layers: *const u32,
    layer_count: usize,
    camera: *const lp_camera,
    mesh: *mut lp_mesh,
) -> lp_status {
    fn walk<const N: usize>(layers: &[Layer], camera: &Camera, each: &mut dyn FnMut(Run)) {
        ByFeet::<N>::new(std::array::from_fn(|index| layers[index]), camera).for_each(each);
    }
    guard(|| {
        let (pose, camera) = (placed(placement)?.pose(), check!(input(camera)));
        // The runtime takes the count as a constant, since it has no allocator.
        let walks = [
            walk::<1>, walk::<2>, walk::<3>, walk::<4>, walk::<5>, walk::<6>, walk::<7>, walk::<8>,
        ];
        let walk = walks.get(layer_count.wrapping_sub(1));
        let walk = walk.ok_or_else(|| bad_argument("layer_count", "is not from 1 to 8"))?;
        let indices = check!(array(layers, layer_count));
        let mut layers = [layer_of((*placement).level, indices[0])?; 8];
        for (layer, &index) in layers.iter_mut().zip(indices) {
            *layer = layer_of((*placement).level, index)?;
        }
        lp_mesh::fill(mesh, |mesh| {
            walk(&layers, &pose.camera(&camera.to_camera()), &mut |run| {
                if camera.shows(&run.draw) {
                    let entity = run.entity.map_or(0, |entity| entity.id().to_bits());
                    let foot = pose.point(Vec2::new(0.0, run.foot)).y;
                    mesh.add(&pose.draw(run.draw), Origin { placement: 0, entity, foot });
                }
            });
        })
    })
}

/// Adds an entity's picture, moved by `offset` from where the editor has it. It is added even if the
/// camera hides entities, or looks elsewhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_entity_draw(
    placement: *const lp_placement,
    entity: lp_id,
    offset: Vec2,
    camera: *const lp_camera,
    mesh: *mut lp_mesh,
) -> lp_status {
    guard(|| {
        let (pose, camera) = (placed(placement)?.pose(), check!(input(camera)).to_camera());
        let draws = entity_of((*placement).level, entity)?.draws(&pose.camera(&camera));
        lp_mesh::fill(mesh, |mesh| {
            draws.for_each(|draw| mesh.add(&pose.draw(draw).moved(offset), Origin::default()));
        })
    })
}
