//! Exporting into a folder that has had an export.

use serde_json::{Value, json};

use crate::support::ldtk::{Ldtk, field};
use crate::support::{Sandbox, files_under};

/// Writes a project whose level names these files, each of which holds its own path.
fn save(sandbox: &Sandbox, project: &str, songs: &[&str]) {
    let named = |song: &&str| field(song, "FilePath", json!(song));
    let level = Ldtk::new().set("/defs/tilesets", json!([])).level(project, [0, 0], [16, 16]);
    let level = level.set("/levels/0/fieldInstances", songs.iter().map(named).collect());
    sandbox.write(project, level.json.to_string());
    for song in songs {
        let path = std::path::Path::new(project).with_file_name(song);
        sandbox.write(&path, path.to_str().unwrap().replace('\\', "/"));
    }
}

fn contents(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    files_under(&sandbox.path("dist")).iter().map(|file| sandbox.read(file)).collect()
}

fn listed(sandbox: &Sandbox, key: &str) -> Value {
    serde_json::from_slice::<Value>(&sandbox.read("dist/levelpack-manifest.json")).unwrap()[key]
        .take()
}

#[test]
fn an_edited_file_is_neither_replaced_nor_removed_without_force() {
    for option in ["", "--sources"] {
        let (sandbox, line) = (Sandbox::new(), format!("export in/a.ldtk dist {option}"));
        save(&sandbox, "in/a.ldtk", &["kept.ogg", "dropped.ogg", "plain.ogg"]);
        sandbox.run(&line).ok();
        sandbox.write("dist/kept.ogg", "mine");
        sandbox.write("dist/dropped.ogg", "mine too");
        save(&sandbox, "in/a.ldtk", &["kept.ogg"]);
        let before = contents(&sandbox);
        sandbox.run(&line).fails_with(&[
            "kept.ogg: the file has been edited",
            "dropped.ogg: the file would be removed",
            "--force",
        ]);
        assert!(contents(&sandbox) == before);

        let forced = sandbox.run(&format!("{line} --force")).ok().stdout.replace('\\', "/");
        assert!(forced.ends_with("removed dist/dropped.ogg\nremoved dist/plain.ogg\n"), "{forced}");
        assert_eq!(sandbox.read("dist/kept.ogg"), b"in/kept.ogg");
        assert!(!sandbox.run(&line).ok().stdout.contains("removed"));
    }
}

#[test]
fn projects_share_a_folder_and_a_file_goes_when_the_last_is_done_with_it() {
    let sandbox = Sandbox::new();
    let export = |project: &str, songs: &[&str]| {
        save(&sandbox, project, songs);
        sandbox.run(&format!("export {project} dist"))
    };
    export("in/a.ldtk", &["shared.ogg"]).ok();
    export("in/b.ldtk", &["shared.ogg"]).ok();
    assert_eq!(listed(&sandbox, "packs"), json!(["a.lpk", "b.lpk"]));
    sandbox.write("in/shared.ogg", "remixed");
    sandbox.run("export in/a.ldtk dist").ok();
    assert!(!export("in/a.ldtk", &[]).ok().stdout.contains("removed"));
    assert_eq!(sandbox.read("dist/shared.ogg"), b"remixed");

    let before = contents(&sandbox);
    export("other/a.ldtk", &["shared.ogg"]).fails_with(&[
        "a.lpk",
        "shared.ogg",
        "another project",
        "../in/b.ldtk",
    ]);
    assert!(contents(&sandbox) == before);
    assert!(export("in/b.ldtk", &[]).ok().stdout.contains("removed"));
    assert_eq!(listed(&sandbox, "files"), json!(["a.lpk", "b.lpk"]));
    assert_eq!(contents(&sandbox).len(), 3);

    // A project that has moved is not a rival to itself.
    std::fs::rename(sandbox.path("in"), sandbox.path("moved")).unwrap();
    export("moved/a.ldtk", &[]).ok();
}

#[test]
fn the_export_of_a_scan_removes_the_pack_of_a_deleted_project() {
    let sandbox = Sandbox::new();
    ["in/a.ldtk", "in/b.ldtk", "in/sub/c.ldtk"].iter().for_each(|file| save(&sandbox, file, &[]));
    sandbox.run("export in dist").ok();
    std::fs::remove_file(sandbox.path("in/sub/c.ldtk")).unwrap();
    let report =
        levelpack_compiler::Compiler::new(sandbox.path("in")).export(&sandbox.path("dist"));
    assert_eq!(report.removed(), [sandbox.path("dist/sub/c.lpk")]);
    assert!(!sandbox.path("dist/sub").exists());
    assert!(report.packs()[1].to_bytes() == sandbox.pack("in/b.ldtk").as_bytes());
}

#[test]
fn the_files_of_a_manifest_from_0_1_are_taken_as_possibly_edited() {
    let sandbox = Sandbox::new();
    save(&sandbox, "in/a.ldtk", &["same.ogg", "other.ogg"]);
    for (file, content) in [("same.ogg", "in/same.ogg"), ("other.ogg", "mine"), ("b.lpk", "b")] {
        sandbox.write(format!("dist/{file}"), content);
    }
    let old = json!({"packs": ["b.lpk"], "files": ["b.lpk", "other.ogg", "same.ogg"]});
    sandbox.write("dist/levelpack-manifest.json", old.to_string());
    let refused = sandbox
        .run("export in/a.ldtk dist")
        .fails_with(&["other.ogg: the file may have been edited"]);
    assert!(!refused.stderr.contains("same.ogg") && sandbox.read("dist/other.ogg") == b"mine");

    sandbox.run("export in/a.ldtk dist --force").ok().says(&["warning", "b.lpk"]);
    assert_eq!(listed(&sandbox, "packs"), json!(["a.lpk", "b.lpk"]));
    save(&sandbox, "in/a.ldtk", &[]);
    sandbox.run("export in/a.ldtk dist").ok();
    assert!(!sandbox.path("dist/same.ogg").exists() && sandbox.read("dist/b.lpk") == b"b");
}
