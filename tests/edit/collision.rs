//! Any edits give the collision that the compiler makes of the same cells.

use std::collections::BTreeMap;

use fastrand::Rng;
use levelpack::edit::{Edit, GroupKey, NewTile};
use levelpack::format::sections;
use levelpack::{Cell, Group, Level, Orientation, Pack, Rect, Segment, Shape, Vec2};
use serde_json::{Value, json};

use crate::support::ldtk::Ldtk;
use crate::support::reseal::reseal;
use crate::support::{Sandbox, coordinates_image, is_thorough};

const SIDE: i32 = 19;
const ALL: [Cell; 2] = [Cell::new(0, 0), Cell::new(SIDE, SIDE)];
const ROLES: &str = r#"
    [collision.Layer]
    one_way = ["platform", "roof_right"]
    areas = ["water", "roof_right"]
    separate = ["crate"]
    slopes = { up = "bottom_right", down = "bottom_left", roof_left = [[0, 0.5], [1, 0], [1, 1], [0, 1]] }
"#;

/// All that a group holds, with each list sorted.
fn contents(group: Group) -> String {
    let sorted = |mut all: Vec<String>| {
        all.sort();
        all
    };
    let shapes =
        sorted(group.shapes().map(|shape| format!("{:?}", (shape.form(), shape.cell()))).collect());
    let outlines = sorted(group.outlines().map(|outline| format!("{outline:?}")).collect());
    let chains = sorted(group.chains().map(|chain| format!("{chain:?}")).collect());
    let facts = (group.name(), group.kind(), group.value(), group.is_separate(), group.body());
    format!("{facts:?}\n{shapes:?}\n{outlines:?}\n{chains:?}")
}

fn groups(level: &Level) -> Vec<(GroupKey, String)> {
    level.collision().groups().map(|group| (group.key(), contents(group))).collect()
}

/// Compares the groups, and what some random queries find.
#[track_caller]
fn assert_same(level: &Level, expected: &Level, random: &mut Rng, what: &str) {
    let [own, theirs] = [level, expected].map(groups);
    assert_eq!(own.len(), theirs.len(), "{what}");
    own.iter()
        .zip(&theirs)
        .for_each(|(own, theirs)| assert!(own == theirs, "{what}\n{}\n\n{}", own.1, theirs.1));
    let both = [level, expected].map(|level| level.collision());
    for _ in 0..150 {
        // Half of the points lie on the lines between cells, where buckets end too.
        let is_on_lines = random.bool();
        let mut along = |length: f32| {
            let at = random.f32() * (length + 40.0) - 20.0;
            if is_on_lines { (at / 8.0).round() * 8.0 } else { at }
        };
        let point = Vec2::new(along(level.size().x), along(level.size().y));
        let area = Rect::at(point, Vec2::new(along(0.0).abs(), along(0.0).abs()));
        let motion = Vec2::new(random.f32() - 0.5, random.f32() - 0.5) * 300.0;
        let [own, theirs] = both.map(|collision| {
            let keys = |shapes: &mut dyn Iterator<Item = Shape>| {
                let all = Vec::from_iter(shapes);
                assert!(
                    (1..all.len()).all(|at| !all[..at].contains(&all[at])),
                    "{what}: twice in {area:?}"
                );
                std::collections::BTreeSet::from_iter(
                    all.iter()
                        .map(|own| (own.group().key(), own.cell().map(|cell| (cell.x, cell.y)))),
                )
            };
            // On a slope's edge, a point is in a polygon and yet not in the box that may replace it.
            let under = keys(&mut collision.at(point + Vec2::new(0.3, 0.1), |_| true));
            let touched = keys(&mut collision.touching(area, |_| true));
            let is_free = collision.touching(area, Shape::blocks).next().is_none();
            let hit = collision.cast_box(area, motion, Shape::blocks).filter(|_| is_free);
            (under, touched, hit.map_or(2.0, |hit| hit.fraction))
        });
        assert_eq!((own.0, own.1), (theirs.0, theirs.1), "{what}: {area:?}");
        assert!(
            (own.2 - theirs.2).abs() < 1e-3,
            "{what}: {area:?} by {motion:?}: {} {}",
            own.2,
            theirs.2
        );
    }
}

/// What an engine holds that makes only the reported groups again.
struct Bodies(BTreeMap<GroupKey, String>);

impl Bodies {
    fn of(level: &Level) -> Self {
        Self(groups(level).into_iter().collect())
    }

    /// Says whether any change was at the border.
    #[track_caller]
    fn follow(&mut self, level: &mut Level) -> bool {
        let (changes, now) = (level.take_changes().collision, Self::of(level).0);
        for change in &changes {
            self.0.remove(&change.group);
            self.0.extend(now.get(&change.group).map(|own| (change.group, own.clone())));
        }
        assert!(self.0 == now, "a changed group was not reported");
        changes.iter().any(|change| change.is_at_border)
    }
}

/// Three rooms: one to the right of the first, and one under both.
fn rooms(values: &[Vec<u32>; 3], offset: i64) -> Pack<'static> {
    let side = i64::from(SIDE) * 16;
    let project = Ldtk::new().layer("Layer", "IntGrid", json!({"pxOffsetX": offset})).layer(
        "Fixed",
        "IntGrid",
        json!({}),
    );
    let places = [("A", [0, 0]), ("B", [side, 0]), ("C", [side - 64, side])];
    let project = places.iter().zip(values).enumerate().fold(
        project,
        |project, (at, ((name, place), values))| {
            let fixed = Vec::from_iter(
                (0..SIDE * SIDE).map(|cell| u32::from(cell / SIDE == 9 || cell % 37 == 0)),
            );
            let project = project.level(name, *place, [side; 2]);
            let project =
                project.set(&format!("/levels/{at}/layerInstances/0/intGridCsv"), json!(values));
            project.set(&format!("/levels/{at}/layerInstances/1/intGridCsv"), json!(fixed))
        },
    );
    project.pack(&format!("{ROLES}\n[collision.Fixed]"))
}

#[test]
fn edited_rooms_collide_as_compiled_ones_do_and_can_be_undone() {
    for seed in 0..if is_thorough() { 40 } else { 2 } {
        let random = &mut Rng::with_seed(seed);
        // Some rooms start with walls alone, and so gain groups.
        let kinds: &[u32] = &[0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8];
        let first = [5, 15, 13]
            .map(|count| Vec::from_iter((0..SIDE * SIDE).map(|_| kinds[random.usize(..count)])));
        let (offset, mut values) = (seed as i64 % 2 * 5, first.clone());
        let open = |pack: Pack<'static>| ["A", "B", "C"].map(|name| pack.level(name).unwrap());
        let originals = open(rooms(&first, offset));
        let (mut levels, mut bodies) = (originals.clone(), originals.each_ref().map(Bodies::of));
        let mut follow = |levels: &mut [Level<'static>; 3]| {
            for room in 0..3 {
                if bodies[room].follow(&mut levels[room]) {
                    let edited = levels[room].clone();
                    (0..3)
                        .filter(|&other| other != room)
                        .for_each(|other| levels[other].meet(&edited));
                }
            }
            bodies.iter_mut().zip(levels).for_each(|(bodies, level)| _ = bodies.follow(level));
        };
        for round in 0..3 {
            for _ in 0..[2, 10, 60][round] {
                let mut along = || [0, SIDE - 1, 7, 8, random.i32(0..SIDE)][random.usize(..5)];
                let (corner, room) = (Cell::new(along(), along()), random.usize(..2 + round / 2));
                let (reach, value) =
                    ([0, 0, 0, 2, 9][random.usize(..5)], kinds[random.usize(..15)]);
                let paint = |cell: Cell| {
                    values[room][(cell.y * SIDE + cell.x) as usize] = value;
                    Edit::Value(value)
                };
                levels[room]
                    .fill("Layer", [corner, Cell::new(corner.x + reach, corner.y + reach)], paint)
                    .unwrap();
                // This fills the buckets, which the next edit must then drop.
                levels[room]
                    .collision()
                    .touching(Rect::new(0.0, 0.0, 400.0, 400.0), |_| true)
                    .count();
            }
            follow(&mut levels);
            for (level, expected) in levels.iter().zip(open(rooms(&values, offset))) {
                assert_same(
                    level,
                    &expected,
                    random,
                    &format!("seed {seed}, round {round}, {level:?}"),
                );
            }
        }

        let mut blank = originals[0].blank("Blank", originals[0].size()).unwrap();
        for (name, grid) in
            ["Layer", "Fixed"].map(|name| (name, levels[0].layer(name).unwrap().grid().unwrap()))
        {
            blank.fill(name, ALL, |cell| Edit::Value(grid.get(cell))).unwrap();
        }
        let alone =
            rooms(&[values[0].clone(), vec![0; 361], vec![0; 361]], offset).level("A").unwrap();
        // The fixed layer of a blank level has no neighbour to join, so its chains differ.
        assert!(groups(&blank)[1..] == groups(&alone)[1..], "seed {seed}, from blank");

        levels.iter_mut().for_each(Level::undo_all);
        follow(&mut levels);
        for (level, original) in levels.iter().zip(&originals) {
            assert_same(level, original, random, &format!("seed {seed}, undone"));
            let shapes = |level: &'_ Level| {
                Vec::from_iter(
                    level.collision().touching(level.rect(), |_| true).map(Shape::bounds),
                )
            };
            assert_eq!(shapes(level), shapes(original));
        }
    }
}

fn tiled(gids: &[u32], orientation: &str) -> Level<'static> {
    let sandbox = Sandbox::new();
    sandbox.write_image("sheet.png", &coordinates_image(64, 64));
    let shaped = |id: u32, class: &str, shapes: &str| {
        format!(r#"<tile id="{id}" type="{class}"><objectgroup>{shapes}</objectgroup></tile>"#)
    };
    let tiles = [
        shaped(0, "", r#"<object width="16" height="16"/>"#),
        shaped(1, "", r#"<object x="-3" y="2" width="21" height="7"/>"#),
        shaped(2, "", r#"<object x="1" y="3" width="13" height="10"><ellipse/></object>"#),
        shaped(
            3,
            "Ledge",
            r#"<object width="16" height="5"/><object y="9"><polyline points="0,0 16,4"/></object>"#,
        ),
        r#"<tile id="4" type="Water"/><tile id="5" type="Ramp"/>"#.into(),
    ];
    let large = r#"<tileset firstgid="17" name="large" tilewidth="32" tileheight="32"><image source="sheet.png"/><tile id="0" type="Water"/></tileset>"#;
    let csv = Vec::from_iter(gids.iter().map(u32::to_string)).join(",");
    sandbox.write("map.tmx", format!(
        r#"<map orientation="{orientation}" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16"><image source="sheet.png"/>{}</tileset>{large}
        <layer name="Tiles"><data encoding="csv">{csv}</data></layer></map>"#,
        tiles.concat()
    ));
    sandbox.write(
        "levelpack.toml",
        "[collision.Tiles]\none_way = ['Ledge']\nareas = ['Water']\nslopes = { Ramp = 'top_left' }",
    );
    sandbox.pack("map.tmx").first_level().unwrap()
}

#[test]
fn edited_tiles_collide_as_compiled_ones_do() {
    for seed in 0..if is_thorough() { 30 } else { 3 } {
        let (random, orientation) = (
            &mut Rng::with_seed(seed),
            ["orthogonal", "orthogonal", "isometric"][seed as usize % 3],
        );
        let mut gids =
            Vec::from_iter((0..SIDE * SIDE).map(|_| random.u32(0..28).saturating_sub(21)));
        let original = tiled(&gids, orientation);
        let (mut level, mut bodies) = (original.clone(), Bodies::of(&original));
        for _ in 0..40 {
            let mut along = || [7, 8, 15, random.i32(0..SIDE)][random.usize(..4)];
            let (cell, flip_x) = (Cell::new(along(), along()), random.bool());
            let gid = [0, 0, 1, 2, 3, 4, 5, 6, 7, 17][random.usize(..10)];
            let (tileset, id) = if gid == 17 { ("large", 0) } else { ("sheet", gid.max(1) - 1) };
            let tile =
                NewTile::from(original.definitions().tileset(tileset).unwrap().tile(id).unwrap());
            let edit = Edit::Tile(tile.oriented(Orientation { flip_x, ..Orientation::default() }));
            level.edit("Tiles", cell, if gid == 0 { Edit::Hide } else { edit }).unwrap();
            gids[(cell.y * SIDE + cell.x) as usize] = gid | u32::from(flip_x && gid > 0) << 31;
            let around =
                level.layer("Tiles").unwrap().lattice().cell_rect(cell).center() - Vec2::ONE * 20.0;
            level.collision().touching(Rect::at(around, Vec2::ONE * 40.0), |_| true).count();
        }
        bodies.follow(&mut level);
        assert_same(&level, &tiled(&gids, orientation), random, &format!("seed {seed}"));
        level.undo_all();
        bodies.follow(&mut level);
        assert_same(&level, &original, random, &format!("seed {seed}, undone"));
    }
}

#[test]
fn an_edit_reports_only_the_groups_and_the_area_that_it_changes() {
    let mut level =
        Ldtk::from_grid(&["19..", "...."]).first_level("[collision.Layer]\nareas = ['water']");
    let mut changes = |cell: Cell, value: u32| {
        level.edit("Layer", cell, Edit::Value(value)).unwrap();
        let named = |level: &Level, key| {
            level
                .collision()
                .groups()
                .find(|group| group.key() == key)
                .map(|group| group.name().to_owned())
        };
        let changes = level.take_changes().collision;
        Vec::from_iter(
            changes
                .iter()
                .map(|own| (named(&level, own.group).unwrap(), own.area, own.is_at_border)),
        )
    };
    assert_eq!(changes(Cell::new(0, 0), 9), [], "one solid value is as good as another");
    assert_eq!(
        changes(Cell::new(2, 1), 3),
        [("water".into(), Rect::new(32.0, 16.0, 16.0, 16.0), false)]
    );
}

#[test]
fn shapes_that_belong_to_no_cell_outlast_an_edit() {
    let sandbox = Sandbox::new();
    let wall = json!({"id": "a", "definition": "InvisibleWall", "x": 1});
    let room =
        json!({"id": "room", "width": 4, "height": 1, "foreground": [{}], "objects": [wall]});
    sandbox.write(
        "a.map.json",
        json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": [room]}).to_string(),
    );
    let mut level = sandbox.pack("a.map.json").first_level().unwrap();
    let layer = level.collision().groups().next().unwrap().layer().unwrap().name().to_owned();
    level.edit(&*layer, Cell::new(2, 0), Edit::Value(1)).unwrap();
    let whole = [Rect::new(0.0, 0.0, 48.0, 16.0)];
    assert_eq!(Vec::from_iter(level.collision().groups().flat_map(Group::rects)), whole);
    assert_eq!(
        Vec::from_iter(level.collision().at(Vec2::new(20.0, 5.0), |_| true).map(Shape::bounds)),
        whole
    );
}

#[test]
fn the_command_joins_a_room_with_its_edited_neighbour() {
    let project = Ldtk::new()
        .layer("Layer", "IntGrid", json!({}))
        .level("A", [0, 0], [16, 16])
        .level("B", [16, 0], [16, 16]);
    let sandbox = project.grid(0, 0, &["1"]).grid(1, 0, &["1"]).sandbox("[collision.Layer]");
    sandbox.build("world.ldtk", "").ok();
    sandbox.write(
        "edits.json",
        json!([{"level": "B", "layer": "Layer", "cell": [0, 0], "value": 0}]).to_string(),
    );
    let dump: Value =
        serde_json::from_str(&sandbox.run("dump out.lpk --edits edits.json").ok().stdout).unwrap();
    let [a, b] = [0, 1].map(|level| &dump["worlds"][0]["levels"][level]["collision"]);
    assert_eq!(
        (&a[0]["chains"][0]["points"], b),
        (&json!([[0, 0], [16, 0], [16, 16], [0, 16], [0, 0]]), &json!([]))
    );
}

#[test]
fn damaged_shapes_and_rules_with_good_checksums_cause_no_panic() {
    let random = &mut Rng::with_seed(1);
    let values = [(); 3]
        .map(|()| Vec::from_iter((0..SIDE * SIDE).map(|_| random.u32(0..36).saturating_sub(27))));
    let (pack, mut opened) = (rooms(&values, 0), 0);
    let mut words = Vec::new();
    for segment in [Segment::Definitions, Segment::Level(0)] {
        let start = pack.directory().entry(segment).unwrap().offset as usize;
        let listed = pack.with_segment(segment, |bytes| sections(bytes).unwrap().to_vec()).unwrap();
        let own = listed.iter().filter(|own| [b"SHAP", b"CCTX", b"CRUL"].contains(&&own.tag));
        words.extend(own.map(|own| (start + own.offset as usize, own.len as usize / 4)));
    }
    assert_eq!(words.len(), 3);
    for _ in 0..if is_thorough() { 1500 } else { 60 } {
        let mut bytes = pack.as_bytes().to_vec();
        for _ in 0..random.usize(1..12) {
            let (start, count) = words[random.usize(..3)];
            let float = [f32::NAN, f32::INFINITY, -1e9, 2e6, 1e-30, -3.0][random.usize(..6)];
            let word = [random.u32(..9), u32::MAX, float.to_bits()][random.usize(..3)];
            bytes[start + random.usize(..count) * 4..][..4].copy_from_slice(&word.to_le_bytes());
        }
        reseal(&mut bytes);
        let Ok(mut level) = Pack::copy_from(&bytes).and_then(|pack| pack.level("A")) else {
            continue;
        };
        let mut neighbour = pack.level("B").unwrap();
        neighbour.edit("Layer", Cell::new(0, 3), Edit::Value(1)).unwrap();
        for value in [None, Some(random.u32(0..9))] {
            if let Some(value) = value {
                level.edit("Layer", Cell::new(SIDE - 1, 3), Edit::Value(value)).unwrap();
                level.meet(&neighbour);
            }
            std::hint::black_box(groups(&level));
            level.collision().touching(level.rect(), Shape::blocks).count();
            level.collision().cast_ray(Vec2::ZERO, level.size(), Shape::blocks);
        }
        opened += 1;
    }
    assert!(opened > 15, "only {opened} levels got past validation");
}
