//! Tiled's terrain sets. Wherever two tiles meet, they must have the same colours.

use std::collections::BTreeMap;

use levelpack::rules::Rules;
use levelpack::{Cell, Definitions, Level, Orientation, Vec2};

use super::{redrawn, setting};
use crate::support::{Sandbox, coordinates_image};

/// Where each of a tile's colours is, from north.
const SPOTS: [[f32; 2]; 8] = [
    [0.5, 0.0],
    [1.0, 0.0],
    [1.0, 0.5],
    [1.0, 1.0],
    [0.5, 1.0],
    [0.0, 1.0],
    [0.0, 0.5],
    [0.0, 0.0],
];

type Border = [u8; 8];

/// A tile for each way to give the spots from `first` on, at every other one, either of two colours.
fn all_sixteen(first: usize, colors: [u8; 2]) -> Vec<Border> {
    let border = |bits: usize| {
        std::array::from_fn(|at| if at % 2 == first { colors[bits >> (at / 2) & 1] } else { 0 })
    };
    (0..16).map(border).collect()
}

fn wang_set(kind: &str, borders: &[Border]) -> String {
    let tiles = borders.iter().enumerate().map(|(id, border)| {
        format!(
            r#"<wangtile tileid="{id}" wangid="{}"/>"#,
            border.map(|own| own.to_string()).join(",")
        )
    });
    let colors =
        r##"<wangcolor name="Grass" color="#00ff00"/><wangcolor name="Water" color="#0000ff"/>"##;
    format!(
        r#"<wangsets><wangset name="Set" type="{kind}">{colors}{}</wangset></wangsets>"#,
        String::from_iter(tiles)
    )
}

/// A map of 20 by 20 cells that all have one gid.
fn map(layout: &str, tileset: &str, gid: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_image("sheet.png", &coordinates_image(128, 128));
    let cells = vec![gid.to_string(); 400].join(",");
    sandbox.write("map.tmx", format!(
        r#"<map {layout} width="20" height="20" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="sheet" tilewidth="8" tileheight="8"><image source="sheet.png" width="128" height="128"/>{tileset}</tileset>
<layer name="Ground"><data encoding="csv">{cells}</data></layer></map>"#
    ));
    sandbox
}

pub(super) fn sample() -> levelpack::Pack<'static> {
    map("", &wang_set("corner", &all_sixteen(1, [1, 2])[..3]), 2).pack("map.tmx")
}

fn level(layout: &str, tileset: &str, gid: u32) -> Level<'static> {
    map(layout, tileset, gid).pack("map.tmx").first_level().unwrap()
}

fn tiles(level: &Level, edits: &[([i32; 2], u32)]) -> BTreeMap<Cell, (u32, Orientation)> {
    let layer = level.layer("Ground").unwrap();
    let mut tiles: BTreeMap<_, _> =
        layer.tiles().map(|tile| (tile.cell(), (tile.id(), tile.orientation()))).collect();
    for (cell, own) in redrawn(&Rules::of(layer).unwrap(), layer, &setting(edits)) {
        tiles.remove(&cell);
        tiles.extend(own.iter().map(|tile| (cell, (tile.number, tile.orientation))));
    }
    tiles
}

/// The colours that the tiles show, after checking that tiles agree at each point that they share.
fn borders(level: &Level, set: &[Border], edits: &[([i32; 2], u32)]) -> BTreeMap<[i32; 2], Border> {
    let lattice = level.layer("Ground").unwrap().lattice();
    let is_diamond = lattice.arrangement() != levelpack::Arrangement::Orthogonal;
    let mut seen = BTreeMap::new();
    let shown = tiles(level, edits).into_iter().map(|(cell, (id, orientation))| {
        let border = SPOTS.map(|spot @ [x, y]| {
            let source = <[f32; 2]>::from(orientation.source_point(spot.into()));
            let color = set[id as usize][SPOTS.iter().position(|&own| own == source).unwrap()];
            let within = if is_diamond {
                Vec2::new(1.0 + x - y, x + y) * 4.0
            } else {
                Vec2::new(x, y) * 8.0
            };
            let point =
                <[f32; 2]>::from(lattice.cell_rect(cell).min() + within).map(|at| at as i32);
            assert_eq!(*seen.entry(point).or_insert(color), color, "{cell:?}");
            color
        });
        ([cell.x, cell.y], border)
    });
    shown.collect()
}

fn random_edits(values: &[u32]) -> Vec<([i32; 2], u32)> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..120)
        .map(|_| ([random.i32(0..20), random.i32(0..20)], *random.choice(values).unwrap()))
        .collect()
}

#[test]
fn corners_agree_in_every_layout() {
    let set = all_sixteen(1, [1, 2]);
    let staggered = |axis, index| {
        format!(r#"orientation="staggered" staggeraxis="{axis}" staggerindex="{index}""#)
    };
    let layouts = [
        String::new(),
        r#"orientation="isometric""#.into(),
        staggered("x", "odd"),
        staggered("x", "even"),
        staggered("y", "odd"),
        staggered("y", "even"),
    ];
    for layout in layouts {
        // Painting the lower colour on the higher one must show too.
        let level = level(&layout, &wang_set("corner", &set), 16);
        let shown = borders(&level, &set, &[([5, 6], 1)]);
        assert_eq!(shown[&[5, 6]], set[0]);
        assert_eq!(shown.values().filter(|&own| *own != set[15]).count(), 9);
        borders(&level, &set, &random_edits(&[1, 2]));
    }
}

#[test]
fn a_cell_holds_the_colour_of_its_tile() {
    let set = wang_set("corner", &all_sixteen(1, [1, 2]));
    for (gid, value) in [(0, 0), (1, 1), (16, 2), (5, Definitions::MIXED_TERRAIN), (40, 0)] {
        let level = level("", &set, gid);
        let layer = level.layer("Ground").unwrap();
        assert_eq!(Rules::of(layer).unwrap().saved_value(layer, Cell::new(3, 3)), value);
        let names: Vec<_> =
            level.definitions().terrains().map(|own| (own.value, own.name.unwrap())).collect();
        assert_eq!(names, [(1, "Grass"), (2, "Water")]);
    }
}

#[test]
fn corners_spread_into_empty_cells_and_erasing_leaves_a_hole() {
    let set = all_sixteen(1, [0, 1]);
    assert_eq!(borders(&level("", &wang_set("corner", &set), 0), &set, &[([5, 6], 1)]).len(), 9);
    for set in [set, all_sixteen(1, [2, 1])] {
        let shown = borders(&level("", &wang_set("corner", &set), 16), &set, &[([5, 6], 0)]);
        assert!(shown.len() == 399 && !shown.contains_key(&[5, 6]));
    }
}

#[test]
fn an_edge_joins_cells_of_one_colour() {
    for (set, gid, grass) in [(all_sixteen(0, [1, 2]), 1, 1), (all_sixteen(0, [0, 2]), 0, 0)] {
        let level = level("", &wang_set("edge", &set), gid);
        let shown = borders(&level, &set, &[([5, 5], 2), ([6, 5], 2), ([6, 6], 2)]);
        assert_eq!(shown[&[6, 5]], [grass, 0, grass, 0, 2, 0, 2, 0]);
        assert_eq!(shown.values().filter(|border| border.contains(&2)).count(), 3);
    }
    let set = all_sixteen(0, [1, 2]);
    borders(&level("", &wang_set("edge", &set), 16), &set, &random_edits(&[1, 2]));
}

#[test]
fn a_mixed_set_outlines_what_is_painted() {
    let all = |colors: [u8; 2]| {
        (0..256).map(move |bits| std::array::from_fn(|at| colors[bits >> at & 1]))
    };
    let set: Vec<Border> = all([0, 1]).collect();
    let square = [[5, 5], [6, 5], [5, 6], [6, 6]].map(|cell| (cell, 1));
    let shown = borders(&level("", &wang_set("mixed", &set), 0), &set, &square);
    assert_eq!((shown.len(), shown[&[5, 5]]), (4, [0, 0, 1, 1, 1, 0, 0, 0]));
    let set: Vec<Border> = all([1, 2]).collect();
    borders(&level("", &wang_set("mixed", &set), 1), &set, &random_edits(&[1, 2]));
}

#[test]
fn tiles_are_turned_where_the_tileset_allows_it() {
    let set = [0, 1, 3, 5, 7, 15].map(|bits| all_sixteen(1, [1, 2])[bits]);
    let tileset = format!(r#"<transformations rotate="1"/>{}"#, wang_set("corner", &set));
    borders(&level("", &tileset, 1), &set, &random_edits(&[1, 2]));
}

#[test]
fn choices_follow_the_probabilities_in_old_terrains_too() {
    let old = r#"<terraintypes><terrain name="Sand"/></terraintypes><tile id="0" terrain="0,0,0,0" probability="0"/>
<tile id="1" terrain="0,0,0,0" probability="3"/><tile id="2" terrain="0,0,0,0"/><tile id="3" terrain=",,,0"/>"#;
    let level = level("", old, 0);
    let all: Vec<_> = (0..400).map(|at| ([at % 20, at / 20], 1)).collect();
    let count = |id| tiles(&level, &all).values().filter(|tile| tile.0 == id).count();
    assert!((270..330).contains(&count(1)) && count(1) + count(2) == 400, "{}", count(1));
    assert_eq!(tiles(&level, &[([5, 5], 1)])[&Cell::new(4, 4)].0, 3);
}

#[test]
fn a_set_that_cannot_be_read_is_a_warning() {
    let set = wang_set("corner", &[[0, 7, 0, 1, 0, 1, 0, 1]]);
    map("", &set, 1).build("map.tmx", "").ok().says(&[r#"terrain set "Set""#, "[unreadable-rule]"]);
}
