//! Each save is a new file of the same document.

use levelpack::Pack;
use serde_json::{Value, json};

use super::{compact, level, with};
use crate::support::{Sandbox, files_under};

fn versioning(document: &str, revision: u32) -> Value {
    let save = |at: u32| {
        let parent = (at > 1).then(|| format!("save{}", at - 1));
        json!({"revision": at, "id": format!("save{at}"), "parentId": parent, "savedAt": "2026-07-22T18:00:00.000Z"})
    };
    json!({"documentId": document, "revision": revision, "history": (1..=revision).map(save).collect::<Value>()})
}

fn saved(document: &str, revision: u32) -> String {
    with(compact(), json!({"versioning": versioning(document, revision)})).to_string()
}

#[test]
fn the_id_revision_and_history_are_kept() {
    let level = level(&with(compact(), json!({"versioning": versioning("doc", 2)})));
    assert_eq!((&level["id"], &level["fields"]), (&json!("doc"), &versioning("doc", 2)));
}

#[test]
fn a_scan_takes_the_newest_revision_of_each_document() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/field.v0001.json", saved("one", 1));
    sandbox.write("maps/meadow.v0010.json", saved("one", 10));
    sandbox.write("maps/backup/meadow.v0010.json", saved("one", 10));
    sandbox.write("maps/meadow.v0009.json", &saved("one", 9)[..400]);
    sandbox.write("maps/town.v2.v0003.json", saved("two", 3));
    sandbox.run("build maps -o out").ok();
    let packs = ["out/meadow.lpk", "out/town.v2.lpk"].map(|path| sandbox.path(path));
    assert_eq!(files_under(&sandbox.path("out")), packs);
    let level = Pack::read(&packs[0]).unwrap().first_level().unwrap();
    assert_eq!(level.fields().get("revision"), Some(10));

    sandbox.write("maps/meadow.v0011.json", &saved("one", 11)[..400]);
    sandbox.write("maps/fork.v0003.json", saved("two", 3).replace("save3", "other"));
    sandbox.run("check maps").fails_with(&[
        "v0011.json",
        "half-written",
        "different saves of revision 3",
    ]);
}

#[test]
fn ids_outlast_a_save_with_no_versioning() {
    let (sandbox, mut map) = (Sandbox::new(), compact());
    sandbox.write("maps/field.v0001.json", map.to_string());
    map["monsterSpawns"].as_array_mut().unwrap().splice(0..0, vec![json!({"x": 0, "y": 1}); 2]);
    map["counts"]["monsterSpawns"] = 3.into();
    sandbox.write("maps/field.v0002.json", map.to_string());
    let [old, new] =
        ["maps/field.v0001.json", "maps"].map(|path| sandbox.pack(path).first_level().unwrap());
    assert_eq!((old.id(), new.entities().len()), (new.id(), 4));
    for entity in old.entities() {
        assert_eq!(new.entity(entity.id()).unwrap().position(), entity.position());
    }
    sandbox.run("build maps/field.v0001.json").ok();
    assert!(sandbox.path("maps/field.lpk").exists());
}

#[test]
fn a_second_download_of_a_save_does_not_rename_the_pack() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/town.v0002.json", saved("one", 2));
    sandbox.write("maps/town.v0002 (1).json", saved("one", 2));
    sandbox.run("build maps -o out").ok();
    assert_eq!(files_under(&sandbox.path("out")), [sandbox.path("out/town.lpk")]);
}
