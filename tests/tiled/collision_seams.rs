//! Walls are where the picture has them, and a physics engine takes every edge.

use levelpack::{CollisionKind, Level, Vec2};
use serde_json::json;

use super::collision::{FULL, shaped_tile};
use super::{map, object_layer, sandbox, tile_layer, write_sheet};
use crate::support::Sandbox;

/// Builds a world of maps, each at its place.
fn world(sandbox: &Sandbox, maps: [(String, [i32; 2]); 2]) -> [Level<'static>; 2] {
    let listed = maps.iter().zip(["a.tmx", "b.tmx"]).map(|((text, [x, y]), name)| {
        sandbox.write(name, text);
        json!({"fileName": name, "x": x, "y": y})
    });
    sandbox.write("all.world", json!({"maps": Vec::from_iter(listed)}).to_string());
    let pack = sandbox.pack("all.world");
    ["a", "b"].map(|name| pack.level(name).unwrap())
}

/// The edges of every chain, in the world.
fn links(levels: &[Level]) -> Vec<[Vec2; 2]> {
    let of_level = |level: &Level| {
        let edges = level.collision().groups().flat_map(|group| group.chains());
        let edges = edges.flat_map(|chain| chain.points.edges());
        Vec::from_iter(edges.map(|ends| ends.map(|end| end + level.position())))
    };
    levels.iter().flat_map(of_level).collect()
}

#[test]
fn floors_whose_layers_have_different_offsets_make_one_outline() {
    let sandbox = sandbox();
    write_sheet(&sandbox, "", &shaped_tile(0, "", FULL));
    for ([x, y], perimeter) in [([-3, 0], 74.0), ([0, 0], 80.0), ([-3, -2], 78.0), ([0, 5], 90.0)] {
        let floor = tile_layer("0,0,1,1");
        let shifted = floor.replace("name=", &format!(r#"offsetx="{x}" offsety="{y}" name="#));
        let links =
            links(&world(&sandbox, [(map(2, 2, &floor), [0, 0]), (map(2, 2, &shifted), [16, 0])]));
        let length = |&[from, to]: &[Vec2; 2]| (to.x - from.x).abs() + (to.y - from.y).abs();
        assert_eq!(links.iter().map(length).sum::<f32>(), perimeter, "{links:?}");
        assert!(links.iter().all(|[_, end]| links.iter().any(|[start, _]| start == end)));
    }
}

#[test]
fn a_platform_has_no_top_under_the_solid_of_the_room_above() {
    let sandbox = sandbox();
    let ledge = shaped_tile(1, r#"type="Ledge""#, r#"<object width="8" height="3"/>"#);
    write_sheet(
        &sandbox,
        "",
        &(shaped_tile(0, "", FULL) + &ledge + r#"<tile id="2" type="Ledge"/>"#),
    );
    sandbox.write("levelpack.toml", "[collision.Tiles]\none_way = ['Ledge']");
    for platforms in ["2,2", "3,3"] {
        let [above, below] = ["1,0", platforms].map(|csv| map(2, 1, &tile_layer(csv)));
        let [_, below] = world(&sandbox, [(above, [0, 0]), (below, [0, 8])]);
        let group = below.collision().groups().find(|group| group.kind() == CollisionKind::OneWay);
        let tops: Vec<_> = group.unwrap().edges().collect();
        assert_eq!(tops, [[Vec2::new(8.0, 0.0), Vec2::new(16.0, 0.0)]]);
    }
}

#[test]
fn no_edge_is_shorter_than_box2d_accepts() {
    let sandbox = sandbox();
    sandbox.write("levelpack.toml", "[collision.Things]");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let [left, right] = [0, 1].map(|room| {
            let objects = (1..9).map(|id| {
                // Most lie within a hair of each other's edges.
                let [x, y, width, height] = [(); 4].map(|()| random.u8(0..3) as f32 * 8.0 + random.f32() * 0.6);
                let form = ["", "", "<ellipse/>", r#"<polygon points="0,0 0.2,0.1 9,0 9,7"/>"#][random.usize(0..4)];
                format!(r#"<object id="{id}" x="{x}" y="{y}" width="{width}" height="{height}">{form}</object>"#)
            });
            (map(3, 3, &object_layer(&objects.collect::<String>())), [room * 24, 0])
        });
        let levels = world(&sandbox, [left, right]);
        let mut edges = links(&levels);
        for group in levels.iter().flat_map(|level| level.collision().groups()) {
            let rects = group.rects().map(|rect| rect.corners().to_vec());
            for points in
                group.outlines().chain(group.polygons()).map(|own| own.to_vec()).chain(rects)
            {
                edges.extend(
                    points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]),
                );
            }
            edges.extend(group.edges());
        }
        assert!(edges.len() > 40);
        // Box2D's least length is 0.005 m, at 100 pixels to the metre.
        let short = edges.iter().find(|&&[from, to]| (to - from).dot(to - from).sqrt() <= 0.5);
        assert_eq!(short, None);
    }
}
