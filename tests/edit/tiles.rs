//! Each kind of edit.

use std::collections::HashSet;

use levelpack::edit::{Edit, EditError, NewTile};
use levelpack::{ByFeet, Camera, Cell, Level, Orientation, Pack, Vec2};
use serde_json::json;

use super::{Meshes, ids_at, picture, project, rule};
use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, coordinates_image};

const AT: Cell = Cell::new(1, 0);

#[test]
fn a_tile_is_set_swapped_hidden_and_restored() {
    let stacked = Ldtk::single("Tiles", [48, 16]).tile(0, [16, 0], 1).tile_with(
        0,
        0,
        [16, 0],
        2,
        json!({"f": 1}),
    );
    let mut level = stacked.first_level("");
    let mut after = |edit| {
        level.edit("Layer", AT, edit).unwrap();
        let tiles = level.layer("Layer").unwrap().tiles_at(AT);
        tiles.map(|tile| (tile.id(), tile.orientation().flip_x)).collect::<Vec<_>>()
    };
    assert_eq!(after(Edit::Swap(7.into())), [(1, false), (7, true)]);
    assert_eq!(after(Edit::Hide), []);
    assert_eq!(after(Edit::Tile(5.into())), [(5, false)]);
    assert_eq!(after(Edit::Swap(6.into())), [(6, false)]);
    assert_eq!(after(Edit::Restore), [(1, false), (2, true)]);
    assert!(!level.is_edited());
}

#[test]
fn a_backdrop_does_not_limit_the_size_of_a_blank_level() {
    let meadow = crate::support::example_pack().level("Meadow").unwrap();
    // This has more pixels than a layer may have cells.
    let blank = meadow.blank("Wide", Vec2::new(8208.0, 8192.0)).unwrap();
    assert_eq!(blank.layer("Clouds").unwrap().cells(), [0, 0]);
}

#[test]
fn a_blank_level_draws_its_backdrops_as_a_saved_level_of_its_size_does() {
    let settings = "[[backdrops]]\nname = 'Sky'\nimage = 'tiles.png'\nparallax = [0.5, 0.25]";
    let level = |corner, size| {
        let project = Ldtk::new().layer("Layer", "Tiles", json!({}));
        project.level("Room", corner, size).first_level(settings)
    };
    let blank = level([160, 32], [32, 32]).blank("Blank", Vec2::new(640.0, 96.0)).unwrap();
    let saved = level([0, 0], [640, 96]);
    let drawn = |level: &Level| {
        let draws = level.draws(&Camera::over(level.rect()));
        Vec::from_iter(draws.flat_map(|draw| draw.quads().map(move |quad| draw.vertices(quad))))
    };
    assert!(drawn(&saved).len() > 2 && drawn(&blank) == drawn(&saved));
    assert_eq!(blank.textures().len(), 1);
}

#[test]
fn no_two_edited_tiles_share_an_index() {
    let mut level = project(json!([rule(2, json!({}))]), [4100, 1]).first_level("");
    for cell in [AT, Cell::new(AT.x + 4096, 0)] {
        level.edit("Walls", Cell::new(cell.x + 1, 0), Edit::Value(1)).unwrap();
        level.edit("Marks", cell, Edit::Value(1)).unwrap();
        level.edit("Walls", cell, Edit::Tile(4.into())).unwrap();
        level.edit("Hand", cell, Edit::Tile(5.into())).unwrap();
    }
    let dropped = Vec::from_iter(level.layer("Hand").unwrap().quads_at(AT));
    let mut indexes = Vec::new();
    let mut keep = |index| {
        indexes.push(index);
        !dropped.contains(&index)
    };
    let mut left = 0;
    for draw in level.layers().flat_map(|layer| layer.draws(&Camera::over(level.rect()))) {
        left += draw.retain(&mut keep).flat_map(|draw| draw.quads()).count();
    }
    assert_eq!((left, HashSet::<u32>::from_iter(indexes).len()), (7, 8));
}

#[test]
fn any_value_can_be_set_and_undone() {
    let mut level = project(json!([]), [3, 1]).first_level("");
    for value in [254, 255, 256, 7, u32::MAX, 0] {
        level.edit("Marks", AT, Edit::Value(value)).unwrap();
        assert_eq!(level.layer("Marks").unwrap().grid().unwrap().get(AT), value);
    }
    assert!(!level.is_edited());
}

#[test]
fn a_wrong_edit_is_named_and_changes_nothing() {
    let mut level = project(json!([]), [3, 1]).first_level("");
    let (good, outside) = ((AT, Edit::Tile(1.into())), Cell::new(3, 0));
    assert_eq!(level.edit("Wall", AT, Edit::Hide), Err(EditError::NoSuchLayer));
    assert_eq!(level.edit("Hand", AT, Edit::Value(1)), Err(EditError::NoValues));
    assert_eq!(
        level.edit_cells("Hand", [good, (outside, Edit::Hide)]),
        Err(EditError::OutsideLayer(outside))
    );
    assert_eq!(
        level.edit_cells("Hand", [good, (AT, Edit::Tile(16.into()))]),
        Err(EditError::NoSuchTile(16))
    );
    assert!(!level.is_edited());
    assert_eq!(level.blank("Huge", Vec2::ONE * 1e6).err(), Some(EditError::WrongSize));

    let old = Pack::copy_from(include_bytes!("../fixtures/version-1.lpk")).unwrap();
    assert_eq!(old.level("West").unwrap().edit("Floor", AT, Edit::Hide), Err(EditError::OldPack));
}

#[test]
fn cells_out_of_reach_keep_their_saved_tiles_and_so_do_those_that_are_back_as_saved() {
    // The saved tiles are not those that the rule gives.
    let beside_a_gap = rule(2, json!({"size": 3, "pattern": [0, 0, 0, -1, 1, 0, 0, 0, 0]}));
    let walls =
        project(json!([beside_a_gap, rule(3, json!({}))]), [40, 1]).grid(0, 0, &[&"1".repeat(40)]);
    let mut level =
        (0..40).fold(walls, |project, x| project.tile(0, [x * 16, 0], 9)).first_level("");
    let row = |level: &Level| [0, 1, 2, 3].map(|x| ids_at(level, "Walls", [x, 0]));
    let mut meshes = Meshes::of(&level);

    level.edit("Walls", AT, Edit::Value(0)).unwrap();
    assert_eq!(row(&level), [vec![9], vec![], vec![2], vec![9]]);
    assert_eq!(level.clone().take_changes().cells, [(2, AT), (2, Cell::new(2, 0))]);
    assert_eq!((meshes.0.len(), meshes.follow(&mut level)), (3, 1));
    level.edit("Walls", AT, Edit::Value(1)).unwrap();
    assert_eq!(row(&level), [[9]; 4]);
    level.edit("Hand", AT, Edit::Tile(0.into())).unwrap();
    assert_eq!(row(&level), [vec![9], vec![], vec![9], vec![9]]);
}

#[test]
fn a_new_tile_is_drawn_as_the_editor_would_draw_it() {
    let def = json!({"gridSize": 8, "tilePivotX": 0.5, "tilePivotY": 1, "displayOpacity": 0.6, "pxOffsetX": 3});
    let bare = || Ldtk::new().layer("Layer", "Tiles", def.clone()).level("Room", [0, 0], [32, 32]);
    let (mut level, mut saved) = (bare().first_level(""), bare());
    for (bits, cell) in [[0, 0], [1, 0], [0, 1], [3, 3]].into_iter().enumerate() {
        let orientation =
            Orientation { flip_x: bits & 1 != 0, flip_y: bits & 2 != 0, transpose: false };
        level
            .edit(
                "Layer",
                Cell::new(cell[0], cell[1]),
                Edit::Tile(NewTile::new(5).oriented(orientation)),
            )
            .unwrap();
        saved = saved.tile_with(0, 0, cell.map(|at| i64::from(at) * 8), 5, json!({"f": bits}));
    }
    assert!(
        picture(level.layer("Layer").unwrap())
            == picture(saved.first_level("").layer("Layer").unwrap())
    );
    assert_eq!(level.textures().len(), 1);
}

#[test]
fn tall_tiles_are_drawn_as_tiled_would_in_every_layout() {
    let layouts = [
        r#"orientation="orthogonal""#,
        r#"orientation="isometric""#,
        r#"orientation="staggered" staggeraxis="x" staggerindex="odd""#,
        r#"orientation="hexagonal" staggeraxis="y" staggerindex="even" hexsidelength="4""#,
    ];
    let sandbox = Sandbox::new();
    sandbox.write_image("sheet.png", &coordinates_image(48, 48));
    for layout in layouts {
        let level = |gids: &[u32]| {
            let cells = Vec::from_iter(gids.iter().map(u32::to_string)).join(",");
            sandbox.write("map.tmx", format!(
                r##"<map {layout} width="6" height="6" tilewidth="16" tileheight="8">
<tileset firstgid="1" name="sheet" tilewidth="24" tileheight="24"><tileoffset x="-4" y="2"/><image source="sheet.png" width="48" height="48"/></tileset>
<layer name="Ground" tintcolor="#ff8040"><data encoding="csv">{cells}</data></layer></map>"##
            ));
            sandbox.pack("map.tmx").first_level().unwrap()
        };
        let mut random = fastrand::Rng::with_seed(3);
        let mut gids: Vec<_> = (0..36).map(|_| random.u32(0..3)).collect();
        let mut edited = level(&gids);
        let mut blank = edited.blank("Blank", Vec2::new(96.0, 48.0)).unwrap();
        for _ in 0..25 {
            let (at, gid) = (random.i32(0..36), random.u32(0..5));
            gids[at as usize] = gid;
            let edit = gid.checked_sub(1).map_or(Edit::Hide, |id| Edit::Tile(id.into()));
            edited.edit("Ground", Cell::new(at % 6, at / 6), edit).unwrap();
        }
        let of_gid = |cell: Cell| {
            gids[(cell.y * 6 + cell.x) as usize]
                .checked_sub(1)
                .map_or(Edit::Undo, |id| Edit::Tile(id.into()))
        };
        blank.fill("Ground", [Cell::new(0, 0), Cell::new(5, 5)], of_gid).unwrap();
        let expected = level(&gids);
        assert_eq!(blank.size(), expected.size(), "{layout}");
        for level in [edited, blank] {
            assert!(
                picture(level.layer("Ground").unwrap())
                    == picture(expected.layer("Ground").unwrap()),
                "{level:?}, {layout}"
            );
        }
    }
}

#[test]
fn a_planted_tree_sorts_by_its_base() {
    let mut level = Ldtk::single("Tiles", [16, 64])
        .tile(0, [0, 48], 9)
        .first_level("[layers.Layer]\ny_sort = true");
    let (crown, trunk) = (Edit::Tile(NewTile::new(0).above_base(1)), Edit::Tile(4.into()));
    level.edit_cells("Layer", [(Cell::new(0, 0), crown), (Cell::new(0, 1), trunk)]).unwrap();
    let runs = ByFeet::new([level.layer("Layer").unwrap()], &Camera::over(level.rect()));
    assert_eq!(Vec::from_iter(runs.map(|run| run.foot)), [32.0, 32.0, 64.0]);
}
