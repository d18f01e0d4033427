//! Calls the runtime's whole reading API. It needs no allocator, so the test for allocations, the
//! link test, the test of hostile packs and the fuzzer all share it.

use core::fmt::Write;
use core::hint::black_box as see;

use levelpack::scene::{Node, Scene};
use levelpack::{
    Camera, Cell, Definitions, Draw, Entity, Fields, Id, Layer, Level, MeshBuffer, Mover, Obstacle,
    Pack, Rect, Shape, Stage, TileData, Units, Value, Vec2, Vertex,
};

/// A hostile pack can make lists long by sharing their rows. That is no fault, so only so much of
/// each is looked at.
const SOME: usize = 48;

struct Nowhere;

impl Write for Nowhere {
    fn write_str(&mut self, _: &str) -> core::fmt::Result {
        Ok(())
    }
}

/// Uses a value, through its `Debug` too.
fn note(value: impl core::fmt::Debug) {
    let _ = write!(Nowhere, "{:?}", see(value));
}

/// Returns how many levels opened. `probe` is a place to ask about, and may be any numbers.
pub fn everything(pack: &Pack, probe: Rect) -> usize {
    note((
        pack,
        pack.verify(),
        pack.level("Meadow").is_ok(),
        pack.level_by_id(Id::of("x")).is_ok(),
    ));
    definitions(pack.definitions(), probe);
    for texture in pack.textures().take(SOME).filter_map(|id| pack.texture(id).ok()) {
        note((texture.size(), texture.filter(), texture.byte_len()));
        note(texture.decode_into(&mut [0; 1 << 16]).map(<[u8]>::len));
    }
    if let Ok(index) = pack.index() {
        for world in index.worlds().take(SOME) {
            note((
                world,
                world.id(),
                world.layout(),
                world.grid_size(),
                world.color(),
                index.world(world.name()),
            ));
            fields(world.fields(), 0);
            world
                .levels_at(probe.min())
                .chain(world.levels_touching(probe))
                .chain(world.levels())
                .take(SOME)
                .for_each(note);
        }
        for level in index.levels().take(SOME) {
            note((
                level.rect(),
                level.depth(),
                level.color(),
                level.world(),
                index.level(level.name()),
                index.level_by_id(level.id()),
            ));
            note(level.openings().last());
            level.neighbours().take(SOME).for_each(note);
            fields(level.fields(), 0);
            index.placed(Some(level.name()), true).into_iter().flatten().take(SOME).for_each(note);
        }
        for entity in index.entities().take(SOME) {
            note((
                entity.world_position(),
                index.entity(entity.id),
                index.entities_of(entity.definition.name()).next(),
            ));
        }
    }
    pack.levels().take(SOME).flatten().inspect(|open| level(open, probe)).count()
}

fn definitions(all: Definitions, probe: Rect) {
    for tileset in all.tilesets().take(SOME) {
        note((
            all.tileset(tileset.name()),
            tileset.uid(),
            tileset.image(),
            tileset.image_size(),
            tileset.tile_size(),
        ));
        note((tileset.columns(), tileset.spacing(), tileset.padding(), tileset.tags().last()));
        fields(tileset.fields(), 0);
        let ids = (0..SOME as u32).chain([tileset.tile_count().wrapping_sub(1), u32::MAX]);
        ids.filter_map(|id| tileset.tile(id)).for_each(|tile| tile_data(tile, probe));
    }
    for layer in all.layers().take(SOME) {
        note((
            all.layer(layer.name()),
            layer.kind(),
            layer.cell_size(),
            layer.parallax_factor(),
            layer.parallax_scales(),
        ));
        layer.values().take(SOME).for_each(|value| {
            note((value, layer.collision_kind(value.value), layer.value_named("water")))
        });
    }
    for entity in all.entities().take(SOME) {
        note((
            all.entity(entity.name()),
            entity.size(),
            entity.pivot(),
            entity.color(),
            entity.tags().last(),
            entity.rule(),
        ));
        note((
            entity.tile().and_then(|tile| all.sprite(tile)),
            entity.tile_fit(),
            entity.nine_slice(),
            entity.marker(),
        ));
        entity.fields().chain(all.level_fields()).take(SOME).for_each(note);
    }
    for sheet in all.sprite_sheets().take(SOME) {
        note((all.sprite_sheet(sheet.name()), sheet.frame_size(), sheet.frame(1)));
        for frame in sheet.frames().take(SOME).map(|frame| frame.flip_x(true)) {
            note((frame.quad(), frame.draw().quads().count(), frame.slices().take(SOME).last()));
        }
        for clip in sheet.clips().take(SOME) {
            note((sheet.clip(clip.name()), clip.seconds(), clip.frames().take(SOME).last()));
            note(
                [-1.0, 0.3, f64::MAX, f64::NAN]
                    .map(|time| (clip.frame_at(time), clip.is_over(time))),
            );
        }
    }
    for class in all.classes().take(SOME) {
        note(all.class(class.name(), class.used_for()));
        class.fields().take(SOME).for_each(note);
    }
    for listed in all.enums().take(SOME) {
        listed
            .values()
            .take(SOME)
            .for_each(|value| note((all.enumeration(listed.name()), listed.value(value.name))));
    }
}

fn tile_data(tile: TileData, probe: Rect) {
    note((
        tile.custom_data(),
        tile.has_tag("Grass"),
        tile.sprite().whole(),
        tile.sprite().pieces().last(),
    ));
    fields(tile.fields(), 1);
    if let Some(animation) = tile.animation() {
        note((animation.frame_at(probe.x.into()), animation.frames().take(SOME).last()));
    }
}

fn fields(all: Fields, depth: u32) {
    for field in all.iter().take(SOME >> (2 * depth)) {
        note((
            field.type_name(),
            all.get::<f32>(field.name()),
            all.get_or(field.name(), 0_u8),
            all.each::<&str>(field.name()).next(),
        ));
        value(field.value(), depth);
    }
}

fn value(one: Value, depth: u32) {
    note((one, one.text().map(|text| write!(Nowhere, "{text}"))));
    match one {
        Value::Array(array) => {
            array.iter().take(SOME >> (2 * depth + 2)).for_each(|element| value(element, depth + 1))
        }
        Value::Struct(members) => fields(members, depth + 1),
        Value::Entity(target) => {
            note((target.id(), target.level(), target.name(), target.position()))
        }
        _ => {}
    }
}

fn level(open: &Level, probe: Rect) {
    note((
        open,
        open.id(),
        open.id_text(),
        open.uid(),
        open.world(),
        open.depth(),
        open.color(),
        open.textures().last(),
    ));
    fields(open.fields(), 0);
    let whole = Camera::over(Rect::at(Vec2::ZERO, open.size())).at_time(0.7);
    let turned = Camera::over(probe).rotated((0.6, 0.8)).at_time(probe.y.into());
    for layer in open.background().into_iter().chain(open.layers()).take(SOME) {
        note(open.layer(layer.name()));
        self::layer(layer, probe, &turned);
    }
    for entity in open.entities().take(SOME) {
        note((open.entity(entity.id()), open.entities_of(entity.name()).last()));
        self::entity(entity, probe, &turned);
    }
    open.draws(&whole).chain(open.draws(&turned)).take(SOME).for_each(draw);

    for group in open.collision().groups().take(SOME) {
        note((
            group,
            group.layer(),
            group.kind(),
            group.value(),
            group.is_separate(),
            group.body(),
        ));
        note((
            group.rects().last(),
            group.polygons().last().map(|corners| corners.last()),
            group.edges().last(),
        ));
        group.shapes().take(SOME).for_each(shape);
        group
            .outlines()
            .take(SOME)
            .for_each(|outline| note(Units::y_up(16.0).outline(outline).last()));
        group.chains().take(SOME).for_each(|chain| {
            note((chain.with_ghosts().last(), chain.polyline(Units::y_up(1.0)).1.last()))
        });
    }
    let stage = Stage::new([open]);
    for area in [probe, open.rect(), Rect::at(open.rect().center(), Vec2::ONE * 9.0)] {
        stage
            .at(area.min(), |_| true)
            .chain(stage.touching(area, Shape::blocks))
            .take(SOME)
            .for_each(shape);
        for motion in [probe.size(), Vec2::new(-90.0, 400.0)] {
            note((
                stage.cast_ray(area.min(), motion, |_| true),
                stage.cast_box(area, motion, Shape::blocks),
            ));
        }
        note(stage.slide(area, probe.size(), Shape::blocks, note));
        note((
            stage.grid_value("Collisions", area.min()),
            stage.level_at(area.min()),
            stage.entity(open.id()),
        ));
    }
    let lifts = [Obstacle { motion: probe.min(), ..Obstacle::solid(probe) }];
    let mut mover = Mover::new(Rect::at(open.rect().center(), probe.size()));
    for _ in 0..2 {
        note(mover.step(&stage.with_obstacles(&lifts), probe.size(), Shape::blocks));
    }
    note(stage.entities().last().map(|entity| entity.rect()));
    stage.draws(&turned).take(SOME).for_each(|(_, one)| draw(one));
    Scene::new(&()).walk(open, |node| {
        see(matches!(node, Node::Warning(_)));
    });
}

fn layer(layer: Layer, probe: Rect, camera: &Camera) {
    note((
        layer.id_text(),
        layer.kind(),
        layer.definition(),
        layer.opacity(),
        layer.order(),
        layer.offset(),
        layer.cells(),
    ));
    note((layer.parallax(), layer.transform(camera), layer.tileset(), layer.entities().last()));
    fields(layer.fields(), 0);
    for cell in
        [layer.lattice().cell_at(probe.min()), Cell::new(1, 2), Cell::new(i32::MAX, i32::MIN)]
    {
        note((
            layer.lattice().cell_rect(cell),
            layer.tiles_at(cell).next(),
            layer.quads_at(cell).next(),
        ));
        note(layer.grid().map(|grid| (grid.get(cell), grid.at(probe.max()), grid.values().last())));
    }
    for tile in layer.tiles().take(SOME) {
        note((
            tile,
            tile.cell(),
            tile.id(),
            tile.orientation(),
            tile.alpha(),
            tile.quad(),
            tile.quad_index(),
        ));
        tile.data().into_iter().for_each(|data| tile_data(data, probe));
    }
    levelpack::ByFeet::new([layer; 2], camera).take(SOME).for_each(|run| draw(run.draw));
    for batch in layer.batches().take(SOME) {
        note((batch, batch.is_animated(), batch.chunks().last()));
        batch.draws(camera).chain(batch.still_draws()).take(4).for_each(draw);
    }
}

fn entity(entity: Entity, probe: Rect, camera: &Camera) {
    note((
        entity.label(),
        entity.id_text(),
        entity.tags().last(),
        entity.layer(),
        entity.world_position(),
        entity.cell(),
    ));
    note((
        entity.rect(),
        entity.rotation(),
        entity.scale(),
        entity.corners(),
        entity.shape(),
        entity.points().last(),
    ));
    note((entity.color(), entity.is_visible(), entity.is_animated(), entity.tile()));
    entity.tile_data().into_iter().for_each(|data| tile_data(data, probe));
    entity.draws(camera).take(4).for_each(draw);
    fields(entity.fields(), 0);
}

fn draw(mut draw: Draw) {
    note((
        draw,
        draw.part(),
        draw.texture(),
        draw.uv(),
        draw.clip(),
        draw.moved(Vec2::ONE).transform(),
    ));
    note(draw.retain(|quad| quad % 3 > 0).take(SOME).last());
    note({ draw }.fill(&mut [<_>::default(); 4]));
    let (mut vertices, mut indices) = ([Vertex::default(); 4 * 8], [0_u16; 6 * 8]);
    let mut mesh = MeshBuffer::new(&mut vertices, &mut indices);
    note((mesh.append(&mut draw), mesh.vertices().last(), mesh.indices().last()));
}

fn shape(shape: Shape) {
    see((shape.form(), shape.level(), shape.bounds(), shape.cell(), shape.group().name()));
}
