//! Kinds of project that have broken other importers.

use levelpack::{
    Cell, Direction, EntityRef, Id, PixelRect, Point, Rect, Stage, TileRect, Units, Vec2,
};
use serde_json::json;

use crate::support::ldtk::{Ldtk, field, texel};
use crate::support::{Sandbox, coordinates_image};

const CLEAR: image::Rgba<u8> = image::Rgba([0; 4]);

fn with_field(kind: &str, value: serde_json::Value) -> Ldtk {
    Ldtk::single("Entities", [64, 64]).entity(
        0,
        "Thing",
        "thing",
        [0, 0],
        json!({"fieldInstances": [field("it", kind, value)]}),
    )
}

#[test]
fn editor_only_data_cannot_fail_a_build() {
    let plain = || Ldtk::single("AutoLayer", [32, 32]).tile(0, [0, 0], 5);
    let odd = plain()
        .set(
            "/defs/layers/0/autoRuleGroups",
            json!([{"rules": [{"tileRectsIds": [[null]]}, {"uid": "no tileIds"}]}]),
        )
        .set("/defaultEntityWidth", json!(null))
        .set("/defaultEntityHeight", json!(null))
        .set("/levels/0/__neighbours", json!(7))
        .set("/from_the_future", json!({"a": [1e300]}));
    assert_eq!(odd.build("").ok().stderr, "");
    assert_eq!(odd.pack("").as_bytes(), plain().pack("").as_bytes());
}

#[test]
fn built_in_icons_need_no_file_and_draw_from_a_copy() {
    let project = Ldtk::single("Tiles", [16, 16])
        .tile(0, [0, 0], 5)
        .set("/defs/tilesets/0/relPath", json!(null))
        .set("/defs/tilesets/0/embedAtlas", json!("LdtkIcons"));
    let sandbox = project.sandbox("");
    sandbox.build("world.ldtk", "").ok().says(&["warning", "built-in icons"]);
    assert_eq!(sandbox.run("deps world.ldtk").ok().stdout, "");
    assert_eq!(
        sandbox
            .pack("world.ldtk")
            .first_level()
            .unwrap()
            .layer("Layer")
            .unwrap()
            .tiles()
            .next()
            .unwrap()
            .id(),
        5
    );

    sandbox.write_image("finalbossblues-icons_full_16.png", &coordinates_image(64, 64));
    assert_eq!(sandbox.build("world.ldtk", "").ok().stderr, "");
    assert_eq!(sandbox.render("")[(0, 0)], texel(16, 16));
}

#[test]
fn each_of_several_worlds_has_its_own_layout() {
    let mut project = Ldtk::new()
        .level("A", [-1, -1], [32, 16])
        .level("B", [-1, -1], [16, 16])
        .level("C", [256, -512], [16, 16]);
    let levels = project.json["levels"].take();
    let worlds = json!([
        {"identifier": "Down", "iid": "down", "worldLayout": "LinearVertical", "levels": [levels[0], levels[1]]},
        {"identifier": "Grid", "iid": "grid", "worldLayout": "GridVania", "worldGridWidth": 256, "worldGridHeight": 128, "levels": [levels[2]]},
    ]);
    let pack = project
        .set("/levels", json!([]))
        .set("/worldLayout", json!(null))
        .set("/worldGridWidth", json!(null))
        .set("/worlds", worlds)
        .pack("");
    let index = pack.index().unwrap();
    let placed = |name| {
        index
            .placed(Some(name), true)
            .unwrap()
            .map(|(level, at)| (level.name(), at.x, at.y))
            .collect::<Vec<_>>()
    };
    assert_eq!(placed("A"), [("A", 0.0, 0.0), ("B", 0.0, 16.0)]);
    assert_eq!(placed("C"), [("C", 256.0, -512.0)]);
    assert_eq!(index.world("Grid").unwrap().grid_size(), Vec2::new(256.0, 128.0));
    assert_eq!(pack.level("C").unwrap().world(), Id::of("grid"));
}

#[test]
fn text_is_not_unescaped_twice() {
    for text in [r"C:\new", "two\nlines"] {
        let level = with_field("String", json!(text)).first_level("");
        assert_eq!(level.entities().next().unwrap().fields().get("it"), Some(text));
    }
}

#[test]
fn a_bad_escape_is_located() {
    let sandbox = Sandbox::new();
    sandbox.write("world.ldtk", "{\n\"iid\": \"C:\\qux\"}");
    sandbox
        .build("world.ldtk", "")
        .fails_with(&["world.ldtk, line 2, column 12", "invalid escape"]);
}

#[test]
fn a_tile_field_keeps_its_rectangle_without_an_image() {
    let project = with_field("Tile", json!({"tilesetUid": 1, "x": 16, "y": 32, "w": 16, "h": 16}))
        .set("/defs/tilesets/0/relPath", json!(null));
    assert_eq!(project.build("").ok().stderr, "");
    let tile: TileRect =
        project.first_level("").entities().next().unwrap().fields().get("it").unwrap();
    assert_eq!(tile.rect, PixelRect { x: 16, y: 32, width: 16, height: 16 });
}

#[test]
fn every_kind_of_neighbour_is_kept() {
    use Direction::*;
    let around = [
        (0, -32, 0),
        (32, -32, 0),
        (32, 8, 0),
        (32, 32, 0),
        (-8, 32, 0),
        (-32, 32, 0),
        (-32, 0, 0),
        (-32, -32, 0),
        (8, 8, 0),
        (8, 8, 1),
        (8, 8, -1),
        (8, 8, 2),
        (32, 0, 1),
        (33, 0, 0),
    ];
    let mut project = Ldtk::new().level("Middle", [0, 0], [32, 32]);
    for (number, (x, y, depth)) in (1..).zip(around) {
        project = project
            .level(&format!("L{number}"), [x, y], [32, 32])
            .set(&format!("/levels/{number}/worldDepth"), json!(depth));
    }
    let index = project.pack("").index().unwrap();
    let sides: Vec<_> = index.level("Middle").unwrap().neighbours().map(|(side, _)| side).collect();
    assert_eq!(
        sides,
        [
            North,
            NorthEast,
            East,
            SouthEast,
            South,
            SouthWest,
            West,
            NorthWest,
            Overlapping,
            Above,
            Below
        ]
    );
    assert_eq!(index.level("L11").unwrap().depth(), -1);
}

#[test]
fn a_linear_world_is_laid_end_to_end() {
    let project = Ldtk::new().level("B", [-1, -1], [48, 16]).level("A", [-1, -1], [32, 64]).level(
        "C",
        [-1, -1],
        [16, 16],
    );
    let index = project.set("/worldLayout", json!("LinearHorizontal")).pack("").index().unwrap();
    let levels: Vec<_> = index
        .levels()
        .map(|level| (level.name(), level.rect().x, level.rect().y, level.neighbours().count()))
        .collect();
    assert_eq!(levels, [("B", 0.0, 0.0, 0), ("A", 48.0, 0.0, 0), ("C", 80.0, 0.0, 0)]);
}

#[test]
fn entities_are_found_whatever_the_table_of_contents_holds() {
    for toc in [
        json!([{"identifier": "Thing", "instances": [], "instancesData": [{"worldX": 0}]}]),
        json!([{"instances": [{}]}]),
    ] {
        let index = with_field("Int", json!(1)).set("/toc", toc).pack("").index().unwrap();
        assert_eq!(
            index.entities_of("Thing").map(|thing| thing.id).collect::<Vec<_>>(),
            [Id::of("thing")]
        );
    }
}

#[test]
fn a_reference_into_another_file_resolves_with_that_level_closed() {
    let sandbox = Sandbox::new();
    with_field("EntityRef", json!({"entityIid": "far", "levelIid": "wrong"}))
        .level("Far", [500, 0], [64, 64])
        .entity(1, "Door", "far", [8, 24], json!({}))
        .save_external(&sandbox);
    let pack = sandbox.pack("world.ldtk");
    let room = pack.level("Room").unwrap();
    let target: EntityRef = room.entities().next().unwrap().fields().get("it").unwrap();
    assert_eq!(
        (target.name(), target.level(), target.position()),
        ("Door", Some(Id::of("Far-id")), Vec2::new(8.0, 24.0))
    );
    assert_eq!(
        pack.index().unwrap().entity(target.id()).unwrap().world_position(),
        Vec2::new(508.0, 24.0)
    );
    assert_eq!(target.in_level(&pack.level("Far").unwrap()).unwrap().id_text(), "far");
}

#[test]
fn see_through_tiles_in_one_place_are_both_drawn() {
    let half = json!({"a": 0.5});
    let project = Ldtk::single("Tiles", [16, 16])
        .tile_with(0, 0, [0, 0], 3, half.clone())
        .tile_with(0, 0, [0, 0], 12, half);
    // Over black: (48, 0, 200) / 2 = (24, 0, 100), and then halfway from that to (0, 48, 200).
    assert_eq!(project.render("", "")[(0, 0)].0, [12, 24, 150, 255]);
}

#[test]
fn stacked_tiles_keep_their_order() {
    let picture = Ldtk::single("AutoLayer", [48, 16])
        .tile(0, [16, 0], 9)
        .tile(0, [16, 0], 2)
        .tile(0, [8, 0], 1)
        .render("", "");
    assert_eq!([picture[(23, 0)], picture[(24, 0)]], [texel(31, 0), texel(40, 0)]);
}

#[test]
fn one_tall_stack_adds_only_its_own_quads() {
    let cells = (0..100).map(|cell| [cell % 10 * 16, cell / 10 * 16]).chain([[32, 32]; 9]);
    let level = cells
        .fold(Ldtk::single("Tiles", [160, 160]), |project, px| project.tile(0, px, 1))
        .first_level("");
    let layer = level.layer("Layer").unwrap();
    assert_eq!(
        layer
            .draws(&levelpack::Camera::over(level.rect()))
            .map(|draw| draw.quads().count())
            .collect::<Vec<_>>(),
        [109]
    );
    assert_eq!(layer.tiles_at(Cell::new(2, 2)).count(), 10);
}

#[test]
fn tiles_past_the_edge_are_kept_and_clipped() {
    let project = Ldtk::single("AutoLayer", [32, 32])
        .tile(0, [-40, -16], 1)
        .tile_with(0, 0, [-4, 0], 2, json!({"f": 1}))
        .tile(0, [24, 24], 3);
    let level = project.first_level("");
    let mut places: Vec<_> = level
        .layer("Layer")
        .unwrap()
        .tiles()
        .map(|tile| (tile.id(), tile.position().x, tile.position().y))
        .collect();
    places.sort_by_key(|place| place.0);
    assert_eq!(places, [(1, -40.0, -16.0), (2, -4.0, 0.0), (3, 24.0, 24.0)]);
    // The view reaches 48 pixels past the level on each side.
    let picture = project.render("", "--layer Layer --camera 16,16 --view 128x128");
    assert_eq!(picture.pixels().filter(|pixel| **pixel != CLEAR).count(), 12 * 16 + 8 * 8);
    assert_eq!(
        [picture[(47, 48)], picture[(48, 48)], picture[(79, 79)]],
        [CLEAR, texel(43, 0), texel(55, 7)]
    );
}

#[test]
fn a_tile_half_a_cell_off_the_grid_stays_there() {
    let picture =
        Ldtk::single("AutoLayer", [32, 32]).tile(0, [8, 8], 5).render("", "--layer Layer");
    assert_eq!(
        [picture[(7, 8)], picture[(8, 8)], picture[(23, 23)], picture[(24, 23)]],
        [CLEAR, texel(16, 16), texel(31, 31), CLEAR]
    );
}

#[test]
fn a_cell_that_no_rule_matches_collides_and_draws_nothing() {
    let project = Ldtk::new()
        .layer("Layer", "IntGrid", json!({"tilesetDefUid": 1}))
        .level("Room", [0, 0], [32, 16])
        .grid(0, 0, &["11"])
        .tile(0, [0, 0], 0);
    let picture = project.render("", "--layer Layer");
    assert_eq!([picture[(15, 0)], picture[(16, 0)]], [texel(15, 0), CLEAR]);
    let level = project.first_level("[collision.Layer]");
    assert_eq!(
        level.collision().groups().flat_map(|group| group.rects()).collect::<Vec<_>>(),
        [Rect::new(0.0, 0.0, 32.0, 16.0)]
    );
}

#[test]
fn spacing_and_padding_are_independent() {
    // Tile 5 is in the second column of the second row. The fourth column is cut off by the image.
    for (spacing, padding, corner) in [(1, 0, 17), (0, 2, 18), (3, 1, 20)] {
        let project = Ldtk::single("Tiles", [32, 16]).tile(0, [0, 0], 5).tile(0, [16, 0], 3);
        let picture = project
            .set("/defs/tilesets/0/spacing", json!(spacing))
            .set("/defs/tilesets/0/padding", json!(padding))
            .render("", "");
        assert_eq!(
            [picture[(0, 0)], picture[(15, 15)]],
            [texel(corner, corner), texel(corner + 15, corner + 15)]
        );
        assert_eq!(picture[(31, 0)], texel(63, padding));
    }
}

#[test]
fn each_layer_has_its_own_grid() {
    let project = Ldtk::new()
        .layer("Fine", "IntGrid", json!({"gridSize": 8}))
        .layer("Coarse", "IntGrid", json!({"gridSize": 32}))
        .level("Room", [0, 0], [32, 32]);
    let level = project
        .grid(0, 0, &["1...", "....", "....", "...1"])
        .grid(0, 1, &["1"])
        .first_level("[collision.Fine]\n[collision.Coarse]");
    let rects: Vec<_> = level.collision().groups().flat_map(|group| group.rects()).collect();
    assert_eq!(
        rects,
        [
            Rect::new(0.0, 0.0, 32.0, 32.0),
            Rect::new(0.0, 0.0, 8.0, 8.0),
            Rect::new(24.0, 24.0, 8.0, 8.0)
        ]
    );
}

#[test]
fn a_layer_offset_is_applied_once() {
    let moved = json!({"pxOffsetX": 3, "pxOffsetY": 5, "tilesetDefUid": 1});
    let project = Ldtk::new()
        .layer("Things", "Entities", moved.clone())
        .layer("Walls", "IntGrid", moved)
        .level("Room", [0, 0], [64, 32]);
    let level = project
        .grid(0, 1, &[".1..", "...."])
        .tile(1, [16, 0], 0)
        .entity(0, "Thing", "thing", [16, 0], json!({}))
        .first_level("[collision.Walls]");
    let (walls, expected) = (level.layer("Walls").unwrap(), Vec2::new(19.0, 5.0));
    assert_eq!(walls.tiles().next().unwrap().quad().rect.min(), expected);
    assert_eq!(level.entities().next().unwrap().position(), expected);
    assert_eq!(level.collision().groups().next().unwrap().rects().next().unwrap().min(), expected);
    assert_eq!(
        [
            walls.grid().unwrap().at(expected),
            walls.grid().unwrap().at(expected - Vec2::new(0.5, 0.0))
        ],
        [1, 0]
    );
}

#[test]
fn an_entity_keeps_its_pixel_rectangle_and_its_pivot() {
    let extra = json!({"__pivot": [0.5, 1], "width": 32, "height": 48, "__tile": {"tilesetUid": 1, "x": 16, "y": 16, "w": 32, "h": 48}});
    let project = Ldtk::single("Entities", [64, 64]).entity(0, "Tree", "tree", [24, 64], extra);
    let level = project.first_level("");
    let tree = level.entities().next().unwrap();
    assert_eq!(
        (tree.position(), tree.rect(), tree.cell()),
        (Vec2::new(24.0, 64.0), Rect::new(8.0, 16.0, 32.0, 48.0), Cell::new(1, 3))
    );
    assert_eq!(tree.tile().unwrap().rect, PixelRect { x: 16, y: 16, width: 32, height: 48 });
    let picture = project.render("", "");
    assert_eq!([picture[(8, 16)], picture[(39, 63)]], [texel(16, 16), texel(47, 63)]);
}

#[test]
fn with_y_up_points_flip_as_entities_do_and_neighbours_still_touch() {
    let pack = with_field("Point", json!({"cx": 1, "cy": 2}))
        .entity(0, "Mark", "mark", [24, 40], json!({}))
        .level("Below", [0, 64], [64, 32])
        .pack("");
    let (room, below, up) =
        (pack.level("Room").unwrap(), pack.level("Below").unwrap(), Units::y_up(8.0));
    let point: Point = room.entities().next().unwrap().fields().get("it").unwrap();
    assert_eq!(
        [up.point(point.position), up.point(room.entity(Id::of("mark")).unwrap().position())],
        [Vec2::new(3.0, -5.0); 2]
    );
    assert_eq!(
        (up.rect(room.rect()), up.rect(below.rect())),
        (Rect::new(0.0, -8.0, 8.0, 8.0), Rect::new(0.0, -12.0, 8.0, 4.0))
    );
}

#[test]
fn a_grid_is_asked_in_world_space() {
    let level = Ldtk::new()
        .layer("Walls", "IntGrid", json!({}))
        .level("Room", [-320, 160], [32, 16])
        .grid(0, 0, &[".3"])
        .first_level("");
    let value = |x, y| Stage::new([&level]).grid_value("Walls", Vec2::new(x, y));
    assert_eq!([value(-304.0, 160.0), value(-305.0, 160.0), value(20.0, 4.0)], [3, 0, 0]);
}
