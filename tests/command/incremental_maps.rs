//! Rebuilds of the editors whose maps or rooms are files. Each must give what a cold build does.

use fastrand::Rng;
use levelpack_compiler::Compiler;
use serde_json::json;

use crate::support::{Sandbox, coordinates_image};

const MAPS: usize = 36;

/// Rebuilds the folder `in`, compares with a cold build, and returns how many segments were reused.
#[track_caller]
fn rebuild(sandbox: &Sandbox) -> usize {
    let compiler = Compiler::new(sandbox.path("in")).allow_missing(true);
    let warm = compiler.build(Some(&sandbox.path("out"))).into_result().unwrap();
    let (cold, [pack]) = (compiler.check(), warm.packs()) else { panic!("one pack is expected") };
    assert!(std::fs::read(pack.output().unwrap()).unwrap() == cold.packs()[0].to_bytes());
    assert_eq!(warm.diagnostics(), cold.diagnostics());
    assert_eq!((warm.dependencies(), warm.inputs()), (cold.dependencies(), cold.inputs()));
    pack.summary().reused
}

/// All that the files of a Tiled world are written from.
#[derive(Default)]
struct World {
    /// For each map: a tile, an object's class, a layer's name, and how many cells wide its tiles are.
    maps: Vec<(u32, u8, u8, usize)>,
    wall_height: u8,
    template_hp: u8,
    template_tileset: u8,
    class_speed: u8,
    gap: usize,
}

impl World {
    fn new() -> Self {
        Self { maps: vec![(2, 0, 0, 2); MAPS], wall_height: 8, ..Self::default() }
    }

    /// The maps take turns at having a tileset inside, a template, a picture, and no edges.
    fn map(&self, number: usize) -> String {
        let (tile, class, layer, width) = self.maps[number];
        let cells = format!(
            "{tile}{}",
            (1..4).map(|x| if x < width { ",1" } else { ",0" }).collect::<String>()
        );
        let (mut tileset, mut data) = (r#"<tileset firstgid="1" source="0.tsx"/>"#, cells.clone());
        let mut rest = "";
        match number % 4 {
            0 => {
                tileset = r#"<tileset firstgid="1" name="own" tilewidth="8" tileheight="8"><image source="own.png"/></tileset>"#
            }
            1 => {
                rest =
                    r#"<objectgroup name="Made"><object id="9" template="crate.tx"/></objectgroup>"#
            }
            2 => rest = r#"<imagelayer name="Sky"><image source="Sky.png"/></imagelayer>"#,
            _ => data = format!(r#"<chunk x="0" y="0" width="4" height="1">{cells}</chunk>"#),
        }
        let infinite = u8::from(number % 4 == 3);
        format!(
            r#"<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8" infinite="{infinite}">
            {tileset}<layer name="L{layer}"><data encoding="csv">{data}</data></layer>
            <objectgroup name="Things"><object id="1" type="C{class}"/></objectgroup>{rest}</map>"#
        )
    }

    fn save(&self, sandbox: &Sandbox) {
        let Self { wall_height, template_hp, template_tileset, class_speed, .. } = self;
        let member = |number: usize| {
            sandbox.write(format!("in/m{number}.tmx"), self.map(number));
            json!({"fileName": format!("m{number}.tmx"), "x": number * (24 + self.gap), "y": 0})
        };
        sandbox.write(
            "in/w.world",
            json!({"maps": Vec::from_iter((0..MAPS).map(member))}).to_string(),
        );
        for name in 0..3 {
            let wall = format!(
                r#"<tile id="0"><objectgroup><object width="8" height="{wall_height}"/></objectgroup></tile>"#
            );
            let text = format!(
                r#"<tileset name="s{name}" tilewidth="8" tileheight="8"><image source="sheet.png"/>{wall}</tileset>"#
            );
            sandbox.write(format!("in/{name}.tsx"), text);
        }
        let template = format!(
            r#"<template><tileset firstgid="1" source="{template_tileset}.tsx"/><object gid="2">
            <properties><property name="hp" type="int" value="{template_hp}"/></properties></object></template>"#
        );
        sandbox.write("in/crate.tx", template);
        let members = json!([{"name": "speed", "type": "int", "value": class_speed}]);
        let class = json!({"type": "class", "name": "C0", "useAs": ["object"], "members": members});
        sandbox.write("in/p.tiled-project", json!({"propertyTypes": [class]}).to_string());
    }

    fn saved(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        for (name, side) in [("sheet", 32), ("own", 24), ("sky", 8)] {
            sandbox.write_image(&format!("in/{name}.png"), &coordinates_image(side, side));
        }
        self.save(&sandbox);
        assert_eq!(rebuild(&sandbox), 0);
        sandbox
    }
}

#[test]
fn a_tiled_edit_makes_only_what_it_reaches() {
    let mut world = World::new();
    let sandbox = world.saved();
    assert_eq!(rebuild(&sandbox), MAPS + 1);
    for map in 4..8 {
        world.maps[map].0 = 3;
        world.save(&sandbox);
        assert_eq!(rebuild(&sandbox), MAPS);
    }
    world.template_hp = 1;
    world.save(&sandbox);
    assert_eq!(rebuild(&sandbox), MAPS - MAPS / 4 + 1);
    sandbox.write_image("in/sheet.png", &image::RgbaImage::new(32, 32));
    assert_eq!(rebuild(&sandbox), MAPS);
}

#[test]
fn random_edits_of_a_tiled_world_always_give_a_cold_build() {
    if crate::support::skips_slow_test() {
        return;
    }
    let (mut world, mut random, mut reused) = (World::new(), Rng::with_seed(1), 0);
    let sandbox = world.saved();
    for step in 0..72 {
        let map = &mut world.maps[random.usize(..MAPS)];
        match step % 12 {
            // Some of these are past the end of their tileset.
            0 | 1 => map.0 = random.u32(..20),
            2 => map.1 = random.u8(..3),
            3 => map.2 = random.u8(..3),
            4 => world.maps[3 + 4 * random.usize(..8)].3 = random.usize(1..5),
            5 => world.wall_height = random.u8(6..9),
            6 => world.template_tileset = random.u8(..4),
            7 => world.class_speed = random.u8(..2),
            8 => world.gap = random.usize(..2) * 8,
            9 => sandbox.write_image("in/own.png", &coordinates_image(24, random.u32(2..4) * 8)),
            // On a disk that tells cases apart, the exact name now wins over the other.
            10 => sandbox.write_image("in/Sky.png", &coordinates_image(random.u32(4..6), 4)),
            _ => {}
        }
        world.save(&sandbox);
        reused += rebuild(&sandbox);
    }
    assert!(reused > 72 * MAPS / 3, "{reused}");
}

#[test]
fn exported_studio_rooms_are_reused() {
    let sandbox = Sandbox::new();
    let save = |number: usize, material: &str, cell: u8| {
        let cells = json!([{"x": 1, "y": cell, "shape": 0, "material": material}]);
        let room = json!({"id": format!("r{number}"), "name": "Room", "x": number * 9, "y": 0, "width": 4, "height": 4, "foreground": cells});
        let map = json!({"formatVersion": 2, "tileSize": 16, "name": "Map", "layerGroups": [], "rooms": [room]});
        sandbox.write(format!("in/r{number:02}.json"), map.to_string());
    };
    (0..MAPS).for_each(|number| save(number, "rock", 1));
    assert_eq!([rebuild(&sandbox), rebuild(&sandbox)], [0, MAPS + 1]);
    save(0, "rock", 2);
    assert_eq!(rebuild(&sandbox), MAPS);
    save(5, "ice", 2);
    rebuild(&sandbox);
}

#[test]
fn tile_maps_in_one_pack_are_reused() {
    let sandbox = Sandbox::new();
    sandbox.write("in/levelpack.toml", "one_pack = true");
    let save = |number: usize, mark: u8| {
        let grids = json!({"ground": [1], "objects": [0], "marks": [mark], "walkable": [1 - mark]});
        let map = json!({"format": "tile-map", "version": 4, "size": {"width": 1, "height": 1}, "grids": grids});
        sandbox.write(format!("in/m{number}.json"), map.to_string());
    };
    (0..MAPS).for_each(|number| save(number, 0));
    let [first, second] = [rebuild(&sandbox), rebuild(&sandbox)];
    assert!(first == 0 && second >= MAPS, "{first} {second}");
    save(7, 1);
    assert_eq!(rebuild(&sandbox), second - 1);
}
