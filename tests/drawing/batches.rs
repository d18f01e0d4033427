//! Culling and regrouping change nothing in the picture.

use fastrand::Rng;
use image::RgbaImage;
use levelpack::{Camera, Cell, Draw, Layer, MeshBuffer, Rect, Vec2, Vertex};
use serde_json::json;

use crate::support::ldtk::{Ldtk, texel};

/// Tiles at any pixel, so that many overlap across the borders of chunks.
fn scattered(
    random: &mut Rng,
    def: serde_json::Value,
    size: i64,
    count: usize,
) -> (Ldtk, Vec<([i64; 2], i64)>) {
    let step = if random.bool() { 16 } else { 1 };
    let mut tile = || ([0; 2].map(|_| random.i64(-2..size / step) * step), random.i64(0..16));
    let tiles: Vec<_> = (0..count).map(|_| tile()).collect();
    let project = Ldtk::new().layer("Layer", "AutoLayer", def).level("Room", [0, 0], [size, size]);
    (tiles.iter().fold(project, |project, &(px, id)| project.tile(0, px, id)), tiles)
}

#[test]
fn order_holds_across_chunks_pages_and_animations() {
    // Small pages and a one-frame animation put the tiles in several batches.
    let settings =
        "atlas_size = 64\n[[animations]]\ntileset = 'Tiles'\nframes = [7]\ndurations = 9";
    for seed in 0..6 {
        let (project, tiles) = scattered(&mut Rng::with_seed(seed), json!({}), 560, 3000);
        let mut expected = RgbaImage::new(560, 560);
        for ([left, top], id) in tiles {
            let tile = RgbaImage::from_fn(16, 16, |x, y| {
                texel((id % 4 * 16) as u8 + x as u8, (id / 4 * 16) as u8 + y as u8)
            });
            image::imageops::replace(&mut expected, &tile, left, top);
        }
        assert!(
            project.render(if seed % 2 == 0 { settings } else { "" }, "--layer Layer") == expected,
            "seed {seed}"
        );
    }
}

/// Whether two convex polygons share any area, by separating axes.
fn overlap(a: &[Vec2; 4], b: &[Vec2; 4]) -> bool {
    let separates = |own: &[Vec2; 4], other: &[Vec2; 4]| {
        (0..4).any(|side| {
            let edge = own[(side + 1) % 4] - own[side];
            let outward = Vec2::new(edge.y, -edge.x) * (1.0 / edge.dot(edge).sqrt());
            other.iter().all(|&point| (point - own[side]).dot(outward) > -0.01)
        })
    };
    !separates(a, b) && !separates(b, a)
}

/// The quads that reach into the view, in the order that they are drawn.
fn in_view<'a>(draws: impl Iterator<Item = Draw<'a>>, view: &[Vec2; 4]) -> Vec<[Vertex; 4]> {
    let quads = draws.flat_map(|draw| draw.quads().map(move |quad| draw.vertices(quad)));
    quads.filter(|corners| overlap(&corners.map(|vertex| vertex.position), view)).collect()
}

#[test]
fn culled_drawing_equals_drawing_everything_for_any_camera() {
    let (mut seen, mut culled) = (0, 0);
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let factor = [0.0, 0.6, -0.8, 0.3][seed as usize % 4];
        let def = json!({"parallaxFactorX": factor, "parallaxFactorY": factor, "parallaxScaling": seed < 4, "pxOffsetX": seed * 3});
        let level = scattered(&mut random, def, 3000, [1500, 40][seed as usize % 3 / 2])
            .0
            .first_level("atlas_size = 64");
        let layer: Layer = level.layer("Layer").unwrap();
        for _ in 0..40 {
            let center = Vec2::new(random.f32(), random.f32()) * 3600.0 - Vec2::ONE * 300.0;
            let size = Vec2::new(random.f32(), random.f32())
                * [40.0, 700.0, 4000.0][random.usize(..3)]
                + Vec2::ONE;
            let (sin, cos) =
                if random.bool() { (random.f32() * 7.0).sin_cos() } else { (0.0, 1.0) };
            let camera = Camera::new(center, size).rotated((sin, cos));
            let view = Rect::at(size * -0.5, size)
                .corners()
                .map(|at| center + Vec2::new(at.x * cos - at.y * sin, at.x * sin + at.y * cos));

            let draws: Vec<_> = layer.draws(&camera).collect();
            let expected = in_view(layer.batches().flat_map(|batch| batch.draws(&camera)), &view);
            assert_eq!(in_view(draws.iter().copied(), &view), expected, "seed {seed}, {camera:?}");
            seen += expected.len();
            culled += layer.tiles().count() - draws.iter().flat_map(Draw::quads).count();
        }
    }
    assert!(seen > 10_000 && culled > 5 * seen, "{seen} seen, {culled} culled");
}

fn filled(side: i64) -> Ldtk {
    let tagged = Ldtk::single("Tiles", [side * 16; 2])
        .set("/defs/tilesets/0/enumTags", json!([{"enumValueId": "Ice", "tileIds": [3]}]));
    let project =
        tagged.set("/defs/tilesets/0/customData", json!([{"tileId": 3, "data": "slippery"}]));
    (0..side * side).fold(project, |project, cell| {
        project.tile(0, [cell % side * 16, cell / side * 16], cell % 16)
    })
}

#[test]
fn a_view_gets_only_the_tiles_that_it_touches() {
    let level = filled(64).first_level("");
    let counts = |camera: Camera| {
        let draws = level.layer("Layer").unwrap().draws(&camera);
        draws.map(|draw| draw.quads().count()).collect::<Vec<_>>()
    };
    // From the middle of cell 18 to the middle of cell 37.
    assert_eq!(counts(Camera::over(Rect::new(300.0, 300.0, 300.0, 300.0))), [20 * 20]);
    assert_eq!(counts(Camera::over(level.rect())), [4096]);
    // A thin view along the diagonal gets one or two runs of 16 tiles in each row.
    let diagonal = Camera::new(Vec2::ONE * 512.0, Vec2::new(1400.0, 8.0));
    let seen: usize = counts(diagonal.rotated(0.785_f32.sin_cos())).iter().sum();
    assert!((60 * 16..80 * 16).contains(&seen), "{seen}");
    assert_eq!(counts(Camera::over(Rect::new(-400.0, 0.0, 300.0, 300.0))), [0; 0]);
}

#[test]
fn a_cell_gives_its_quads_and_its_tile_data() {
    let level = filled(20).first_level("");
    let layer = level.layer("Layer").unwrap();
    let data = layer.tiles_at(Cell::new(19, 16)).next().unwrap().data().unwrap();
    assert_eq!((data.id(), data.has_tag("Ice"), data.custom_data()), (3, true, Some("slippery")));

    let broken: Vec<_> = layer.quads_at(Cell::new(19, 16)).collect();
    let draws = layer
        .draws(&Camera::over(level.rect()))
        .flat_map(|draw| draw.retain(|quad| !broken.contains(&quad)));
    let left: Vec<_> = draws.flat_map(|draw| draw.quads()).map(|quad| quad.rect.min()).collect();
    assert!(left.len() == 399 && !left.contains(&Vec2::new(304.0, 256.0)));

    let squares = Ldtk::from_grid(&["1.1"]).first_level("");
    let layer = squares.layer("Layer").unwrap();
    let square = layer.quads_at(Cell::new(2, 0)).next().unwrap();
    let kept = layer
        .draws(&Camera::over(squares.rect()))
        .flat_map(|draw| draw.retain(|quad| quad == square));
    let kept: Vec<_> = kept.flat_map(|draw| draw.quads()).map(|quad| quad.rect).collect();
    assert_eq!(kept, [Rect::new(32.0, 0.0, 16.0, 16.0)]);
}

#[test]
fn a_mesh_takes_as_many_quads_as_its_buffers_and_indices_allow() {
    let level = filled(10).first_level("");
    let whole =
        level.layer("Layer").unwrap().batches().next().unwrap().still_draws().next().unwrap();
    let (mut vertices, mut indices) = ([Vertex::default(); 4 * 70], [0_u8; 6 * 80]);
    let (mut mesh, mut draw) = (MeshBuffer::new(&mut vertices, &mut indices), whole);
    assert_eq!([mesh.append(&mut draw), mesh.append(&mut draw), draw.quads().count()], [64, 0, 36]);
    assert_eq!(mesh.indices()[6..12], [4, 5, 6, 4, 6, 7]);
    assert_eq!(
        mesh.vertices()[4..8].iter().map(|vertex| vertex.position).collect::<Vec<_>>(),
        Rect::new(16.0, 0.0, 16.0, 16.0).corners()
    );
    mesh.clear();
    assert_eq!(
        (mesh.append(&mut draw), mesh.vertices()[0]),
        (36, whole.vertices(whole.quads().nth(64).unwrap())[0])
    );
}
