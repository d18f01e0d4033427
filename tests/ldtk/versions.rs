//! Files from before LDtk 1.0.

use levelpack::{Cell, TileFit};
use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, field};
use crate::support::{Sandbox, shared};

fn without_ids(project: Ldtk) -> Ldtk {
    project.set("/jsonVersion", json!("0.7.2")).set("/levels/0/iid", Value::Null)
}

#[test]
fn a_sparse_grid_counts_from_zero() {
    for csv in [Value::Null, json!([-1, -1, 2, -1])] {
        let project = without_ids(Ldtk::from_grid(&["..", ".."]))
            .set("/levels/0/layerInstances/0/intGridCsv", csv);
        let level = project
            .set("/levels/0/layerInstances/0/intGrid", json!([{"coordId": 2, "v": 0}]))
            .first_level("");
        let grid = level.layer("Layer").unwrap().grid().unwrap();
        assert_eq!(
            (grid.values().collect::<Vec<_>>(), grid.get(Cell::new(0, 1))),
            (vec![0, 0, 1, 0], 1)
        );
    }
}

#[test]
fn derived_ids_are_distinct_and_survive_other_edits() {
    let ids = |places: &[i64]| {
        let add = |project: Ldtk, &x| project.entity(0, "Coin", "", [x, 0], json!({"iid": null}));
        let level = without_ids(places.iter().fold(Ldtk::single("Entities", [64, 16]), add))
            .first_level("");
        level.entities().map(|entity| entity.id()).collect::<Vec<_>>()
    };
    let before = ids(&[16, 16, 32]);
    assert_ne!(before[0], before[1]);
    assert_eq!(ids(&[0, 16, 16, 32])[1..], before);
}

#[test]
fn old_spellings_of_tiles_and_opacities_are_read() {
    let def = json!({"tileOpacity": null, "renderMode": "Tile", "fillOpacity": 0.5, "tileRenderMode": "Crop", "tilesetId": 1, "tileId": 6});
    let entity = json!({"__tile": {"tilesetUid": 1, "srcRect": [16, 0, 16, 32]}, "fieldInstances": [field("text", "String", json!(2.5))]});
    let level = without_ids(Ldtk::single("Entities", [64, 64]).entity_def("Old", def).entity(
        0,
        "Old",
        "old",
        [0, 0],
        entity,
    ))
    .first_level("");
    let (old, def) = (level.entities().next().unwrap(), level.definitions().entity("Old").unwrap());
    assert_eq!(
        (def.tile_fit(), def.tile_opacity(), def.marker().fill_opacity, def.marker().line_opacity),
        (TileFit::Cover, 0.5, 0.08, 0.0)
    );
    assert_eq!(
        (def.tile().unwrap().rect.x, def.tile().unwrap().rect.y, old.tile().unwrap().rect.height),
        (32, 16, 32)
    );
    assert_eq!(old.fields().get("text"), Some("2.5"));
}

#[test]
fn a_tile_without_an_id_goes_by_its_source() {
    let level = Ldtk::single("Tiles", [16, 16])
        .tile_with(0, 0, [0, 0], 7, json!({"t": null}))
        .first_level("");
    assert_eq!(level.layer("Layer").unwrap().tiles().next().unwrap().id(), 7);
}

#[test]
fn a_file_that_is_too_old_is_to_be_saved_again() {
    let Some(file) = shared("corpus/ldtk/editor-tests/demos/stamps.json") else { return };
    Sandbox::new().build(file, "").fails_with(&["LDtk 0.3.2", "re-save"]);
}
