//! `--edits`.

use serde_json::{Value, json};

use super::{project, rule};
use crate::support::ldtk::texel;

#[test]
fn dump_and_render_make_the_edits_of_a_file() {
    let sandbox = project(json!([rule(5, json!({}))]), [3, 1]).tile(1, [32, 0], 2).sandbox("");
    sandbox.build("world.ldtk", "").ok();
    let edit = |layer: &str, x: i32, key: &str, value: Value| json!({"level": "Room", "layer": layer, "cell": [x, 0], key: value});
    let edits = [
        edit("Walls", 0, "value", json!(1)),
        edit("Hand", 1, "tile", json!(15)),
        edit("Hand", 2, "tile", json!(null)),
    ];
    sandbox.write("edits.json", format!("\u{feff}{}", json!(edits)));

    let dump: Value =
        serde_json::from_str(&sandbox.run("dump out.lpk --edits edits.json").ok().stdout).unwrap();
    let walls = &dump["worlds"][0]["levels"][0]["layers"][2];
    assert_eq!((&walls["grid"], &walls["tiles"][0]["id"]), (&json!([1, 0, 0]), &json!(5)));
    assert_eq!(dump["tilesets"][0]["tile_count"], 16);
    assert_eq!(dump["definitions"]["layers"].as_array().unwrap().len(), 3);
    let picture = sandbox.render("--edits edits.json");
    assert_eq!(
        [0, 16, 32].map(|x| picture[(x, 0)]),
        [texel(16, 16), texel(48, 48), [0, 0, 0, 255].into()]
    );

    sandbox.write("edits.json", json!([edits[0], edit("Walls", 3, "value", json!(1))]).to_string());
    sandbox
        .run("dump out.lpk --edits edits.json")
        .fails_with(&["edits.json: edit 2: layer \"Walls\": cell (3, 0) is outside"]);
    sandbox.write("edits.json", "[\n{\"layr\": 1}]");
    sandbox.run("dump out.lpk --edits edits.json").fails_with(&["unknown field `layr`", "line 2"]);
}
