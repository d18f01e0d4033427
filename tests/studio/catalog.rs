//! Finding the catalog, and drawing from it.

use serde_json::{Value, json};

use super::{first_level, layer, one_room};
use crate::support::{Sandbox, coordinates_image};

const MAP: &str = "ws/Maps/caves/a.map.json";

fn sprite(x: u32, y: u32, shape: u8, mask: u8) -> Value {
    json!({"asset": "Textures/rock.png", "x": x, "y": y, "width": 16, "height": 16, "shape": shape, "mask": mask})
}

fn catalog() -> Value {
    let sprites =
        [sprite(0, 0, 0, 0), sprite(16, 32, 0, 4), sprite(32, 0, 0, 4), sprite(32, 16, 2, 9)];
    json!({
        "camera": {"ppu": 8, "referenceWidth": 20000, "referenceHeight": 100},
        "materials": [
            {"id": "terrain", "color": "#0f0", "sprites": sprites},
            {"id": "paint", "color": "#00f", "sprites": []},
        ],
        "objects": [
            {"id": "Lamp", "color": "#fff", "sprite": sprite(48, 16, 0, 0)},
            {"id": "Box", "color": "#f00", "sprite": {"asset": "", "x": 0, "y": 0, "width": 0, "height": 0}},
        ],
    })
}

fn room() -> Value {
    let cells = json!([{"x": 1, "y": 1}, {"x": 2, "y": 1}, {"x": 3, "y": 2, "shape": 2}, {"material": "paint"}]);
    let objects = json!([
        {"id": "a", "definition": "lamp", "y": 2, "scaleX": -1},
        {"id": "b", "definition": "box", "x": 3},
    ]);
    one_room(json!({"foreground": cells, "objects": objects}))
}

fn workspace(catalog_path: &str, textures: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(MAP, room().to_string());
    sandbox.write(catalog_path, catalog().to_string());
    sandbox.write_image(&format!("{textures}/rock.png"), &coordinates_image(64, 48));
    sandbox
}

fn usual() -> Sandbox {
    workspace("ws/.studio/catalog.json", "ws/Textures")
}

#[track_caller]
fn draws_sprites(sandbox: &Sandbox, map: &str) {
    sandbox.build(map, "--deny-warnings").ok();
    let picture = sandbox.render("");
    // A sprite's top row is 48 - y - 16. Mask 4 has two entries, and the first wins.
    assert_eq!(picture[(16 + 3, 16 + 5)].0, [16 + 3, 5, 200, 255]);
    // Mask 64 has none, and falls back on mask 0.
    assert_eq!(picture[(32 + 3, 16 + 5)].0, [3, 32 + 5, 200, 255]);
    // The slope has only an entry with another mask.
    assert_eq!(picture[(48 + 3, 5)].0, [32 + 3, 16 + 5, 200, 255]);
    assert_eq!(picture[(3, 5)].0, [48 + 12, 16 + 5, 200, 255]);
    assert_eq!([picture[(8, 40)].0, picture[(56, 40)].0], [[0, 0, 255, 255], [255, 0, 0, 255]]);
}

#[test]
fn the_workspace_gives_sprites_colours_names_and_a_camera() {
    let sandbox = usual();
    draws_sprites(&sandbox, MAP);
    let dump = sandbox.dump(MAP, "");
    for (key, value) in [("ppu", 8), ("width", 16_384), ("height", 100)] {
        assert_eq!(dump["worlds"][0]["fields"][format!("metroidvaniaStudio.camera.{key}")], value);
    }
    assert_eq!(layer(&first_level(dump), "Entities")["entities"][0]["name"], "Lamp");
    let listed = sandbox.run(&format!("deps {MAP}")).ok().stdout;
    assert_eq!(listed, "../../.studio/catalog.json\n../../Textures/rock.png\n");
    sandbox.run(&format!("export {MAP} copy --sources")).ok();
    draws_sprites(&sandbox, "copy/Maps/caves/a.map.json");
}

#[test]
fn other_places_for_the_catalog() {
    draws_sprites(&workspace("ws/catalog.json", "ws/textures"), MAP);

    let moved = workspace("ws/data/c.json", "ws/art");
    moved.write(
        "ws/.studio/workspace.json",
        r#"{"CatalogPath": "data\\c.json", "texturesRoot": "art"}"#,
    );
    moved.write("ws/levels/a.map.json", room().to_string());
    moved.write("ws/levels/catalog.json", r#"{"potions": 3}"#);
    draws_sprites(&moved, "ws/levels/a.map.json");

    let named = workspace("c.json", "art");
    let settings = "[metroidvania_studio]\ncatalog = '../../../c.json'\ntextures = '../../../art'";
    named.write("ws/Maps/caves/levelpack.toml", settings);
    draws_sprites(&named, MAP);
    std::fs::remove_file(named.path("c.json")).unwrap();
    named.build(MAP, "").fails_with(&["c.json: the catalog is missing"]);
    named.build(MAP, "--allow-missing").ok().says(&["the catalog is missing", "flat colours"]);
}

#[test]
fn the_search_stops_at_a_repository() {
    let sandbox = usual();
    sandbox.write("ws/Maps/.git/HEAD", "");
    assert_eq!(sandbox.run(&format!("deps {MAP}")).ok().stdout, "");
}

#[test]
fn painting_does_not_move_the_atlas() {
    let sandbox = usual();
    sandbox.write("ws/Maps/empty.map.json", one_room(json!({})).to_string());
    let [painted, empty] = [MAP, "ws/Maps/empty.map.json"].map(|map| {
        let pack = sandbox.pack(map);
        pack.texture(pack.textures().next().unwrap()).unwrap().pixels().unwrap().to_vec()
    });
    assert!(painted == empty);
}

#[test]
fn what_the_catalog_lacks_is_a_warning() {
    let sandbox = usual();
    let cells = json!([{"shape": 3}, {"x": 1, "material": "terain"}]);
    sandbox.write(MAP, one_room(json!({"foreground": cells})).to_string());
    sandbox.build(MAP, "").ok().says(&[
        r#"cell (0, 0): material "terrain" has no sprite for shape 3"#,
        r#"cell (1, 0): the catalog has no material "terain""#,
        r#"did you mean "terrain"?"#,
    ]);
    assert_eq!(sandbox.render("")[(2, 34)].0, [0, 255, 0, 255]);
}

#[test]
fn a_missing_image_needs_leave() {
    let sandbox = workspace("ws/.studio/catalog.json", "elsewhere");
    sandbox.build(MAP, "").fails_with(&[r#"material "terrain""#, "rock.png\" is missing"]);
    sandbox.build(MAP, "--allow-missing").ok();
    assert_eq!(sandbox.render("")[(17, 17)].0, [255, 0, 255, 255]);
}

#[test]
fn a_sprite_that_leaves_its_image_is_a_flat_colour() {
    let sandbox = usual();
    for (pointer, value, phrase) in [
        ("/materials/0/sprites/0/y", json!(33), "at (0, 33) leaves image"),
        ("/objects/0/sprite/x", json!(u32::MAX), r#"definition "Lamp": its sprite"#),
    ] {
        let mut stale = catalog();
        *stale.pointer_mut(pointer).unwrap() = value;
        sandbox.write("ws/.studio/catalog.json", stale.to_string());
        sandbox.build(MAP, "").ok().says(&["warning", "catalog.json", phrase]);
    }
}

#[test]
fn a_broken_catalog_is_refused() {
    let sandbox = usual();
    for (pointer, value, phrase) in [
        ("/materials/0/sprites/0/asset", json!("Textures/../../x.png"), "is not under `Textures/`"),
        ("/materials/0/sprites/0/shape", json!(5), "`shape` is 5"),
        ("/materials/0/color", json!("green"), "is not a colour"),
        ("/objects/1/id", json!("LAMP"), r#"definition "LAMP": its id is blank or repeated"#),
    ] {
        let mut broken = catalog();
        *broken.pointer_mut(pointer).unwrap() = value;
        sandbox.write("ws/.studio/catalog.json", broken.to_string());
        sandbox.build(MAP, "").fails_with(&["catalog.json", phrase]);
    }
}

#[test]
fn a_catalog_with_too_many_entries_in_all_is_refused() {
    let (sandbox, sprites) = (usual(), vec![sprite(0, 0, 0, 0); 1023]);
    let materials: Value =
        (0..64).map(|id| json!({"id": id.to_string(), "sprites": sprites})).collect();
    let catalog = json!({"materials": materials, "objects": [{"id": "Lamp"}]});
    sandbox.write("ws/.studio/catalog.json", catalog.to_string());
    sandbox.build(MAP, "").fails_with(&["catalog.json", "materials, sprites and definitions"]);
}
