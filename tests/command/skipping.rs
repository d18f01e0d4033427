//! What a scan leaves out, and how it says so.

use levelpack_compiler::{Compiler, SkipReason};
use serde_json::json;

use super::maps::{levels, map, sandbox, world, write_level};
use crate::support::Sandbox;
use crate::support::ldtk::Ldtk;

fn skipped(sandbox: &Sandbox) -> Vec<(SkipReason, String)> {
    let report = Compiler::new(sandbox.path("in")).check();
    let name = |path: &std::path::Path| {
        path.strip_prefix(sandbox.path("in")).unwrap().to_string_lossy().replace('\\', "/")
    };
    report.skipped().iter().map(|own| (own.reason(), name(own.path()))).collect()
}

#[test]
fn only_a_map_that_is_known_to_hold_rules_is_skipped_as_one() {
    let sandbox = sandbox();
    let built_in = r#"<tileset firstgid="17" source=":/automap-tiles.tsx"/>"#;
    let both = [("input_Ground", 1), ("output_Ground", 2), ("Notes", 0)];
    for (name, rest, layers) in [
        ("lists", built_in, &[("Ground", 16)][..]),
        ("pipes", "", &both),
        ("sink", "", &[("output_pipes", 1)]),
        ("rules_listed", "", &both),
        ("rules_named", "", &[("regions", 1), ("InputNot_Ground", 1), ("Output2_Ground", 2)]),
        ("rules_placing", built_in, &[("Draft", 17)]),
        ("rules_with_tiles", built_in, &both),
    ] {
        sandbox.write(format!("in/{name}.tmx"), map("sheet.png", rest, layers));
    }
    sandbox.write("in/rules.txt", "# pipes.tmx\r\n./rules_listed.tmx\r\n");
    let built = sandbox.run("build in -o out").ok();
    assert_eq!(built.stderr, "");
    assert!(
        built.stdout.contains("skipped 4 files (automapping rules): ")
            && built.stdout.contains("and 1 more")
    );
    assert_eq!(levels(&sandbox, "out/in.lpk"), ["lists", "pipes", "sink"]);
}

#[test]
fn each_skipped_file_has_its_reason() {
    let sandbox = sandbox();
    let project = Ldtk::new().set("/defs/tilesets", json!([])).json.to_string();
    for file in ["a.ldtk", "a/backups/old.ldtk", "b_2024-01-02_03-04-05/a.ldtk", "target/c.ldtk"] {
        sandbox.write(format!("in/{file}"), &project);
    }
    // Folders that only look like LDtk's hold levels.
    sandbox.write("in/data.json", "{}");
    for file in
        ["a/tiled/x.tmx", "data/tiled/y.tmx", "b_2024-01-02_03-04-05/z.tmx", "m.tmx", "m.xml"]
    {
        write_level(&sandbox, file, 1);
    }
    sandbox.write("in/vague.json", r#"{"width": 1, "height": 1, "tiles": []}"#);
    let expected = [
        (SkipReason::EditorCopy, "a/tiled"),
        (SkipReason::EditorCopy, "m.xml"),
        (SkipReason::Backup, "a/backups"),
        (SkipReason::Backup, "b_2024-01-02_03-04-05/a.ldtk"),
        (SkipReason::ToolFolder, "target"),
        (SkipReason::Doubtful, "vague.json"),
    ];
    assert_eq!(skipped(&sandbox), expected.map(|(reason, path)| (reason, path.to_owned())));
    assert!(sandbox.run("check in").ok().stdout.contains("skipped 1 file and 1 folder (backup)"));
    sandbox.run("build in -o out").ok();
    assert_eq!(levels(&sandbox, "out/data/tiled/tiled.lpk"), ["y"]);
}

#[test]
fn only_unchanged_copies_are_skipped_in_a_folder_that_received_an_export() {
    let sandbox = sandbox();
    ["a.tmx", "b.tmx"].iter().for_each(|file| write_level(&sandbox, file, 1));
    sandbox.write("in/levelpack.toml", "filter = 'smooth'");
    sandbox.run("export in in/dist --sources").ok();
    std::fs::remove_file(sandbox.path("in/b.tmx")).unwrap();
    write_level(&sandbox, "dist/mine.tmx", 2);
    let copies =
        ["dist/in/a.tmx", "dist/in/b.tmx"].map(|path| (SkipReason::Exported, path.to_owned()));
    assert_eq!(skipped(&sandbox), copies);
    assert_eq!(sandbox.run("build in -o out").ok().stderr, "");
    assert_eq!(levels(&sandbox, "out/dist/dist.lpk"), ["mine"]);

    // With its original out of sight, a copy is a level.
    sandbox.run("build in/dist -o alone").ok();
    assert_eq!(levels(&sandbox, "alone/in/in.lpk"), ["a", "b"]);
    write_level(&sandbox, "dist/in/b.tmx", 3);
    assert_eq!(skipped(&sandbox), copies[..1]);

    // Version 0.1 recorded no content, so only an equal file shows a copy.
    let old = json!({"packs": [], "files": ["in/a.tmx", "in/b.tmx"]});
    sandbox.write("in/dist/levelpack-manifest.json", old.to_string());
    assert_eq!(skipped(&sandbox), copies[..1]);
}

#[test]
fn exclude_leaves_out_files_folders_and_the_maps_of_a_world() {
    let sandbox = sandbox();
    for file in [
        "a.tmx",
        "test_1.tmx",
        "cave/Test_2.tmx",
        "cave/b.tmx",
        "cave/c.tmx",
        "cave/old/d.tmx",
        "old/e.tmx",
        "w/f.tmx",
    ] {
        write_level(&sandbox, file, 1);
    }
    sandbox.write("in/old/broken.json", "{");
    sandbox.write("in/w/land.world", world(&["f.tmx", "test_gone.tmx"]));
    sandbox.write("in/levelpack.toml", r#"exclude = ["test_*", "/old/", "absent"]"#);
    sandbox.write("in/cave/levelpack.toml", r#"exclude = ["c.tmx"]"#);
    let built = sandbox.run("build in -o out").ok();
    assert_eq!(built.stderr, "");
    assert!(built.stdout.contains("skipped 3 files and 1 folder (excluded by the settings)"));
    for (pack, level) in [("in", "a"), ("cave/cave", "b"), ("cave/old/old", "d"), ("w/land", "f")] {
        assert_eq!(levels(&sandbox, &format!("out/{pack}.lpk")), [level]);
    }
    assert!(!sandbox.path("out/old").exists());
    sandbox.build("in/test_1.tmx", "").ok();
    sandbox.run("export in copy --sources").ok();
    sandbox.run("check copy").ok();

    sandbox.write("only.toml", r#"exclude = ["cave/**", "old", "w"]"#);
    sandbox.run("build in -o named --config only.toml").ok();
    assert_eq!(levels(&sandbox, "named/in.lpk"), ["a", "test_1"]);
    assert!(!sandbox.path("named/cave").exists());
}

#[test]
fn a_wrong_glob_is_located_and_stops_the_packs_that_it_might_change() {
    let sandbox = sandbox();
    write_level(&sandbox, "cave/a.tmx", 1);
    sandbox.write("in/levelpack.toml", "\nexclude = ['[a']");
    sandbox.run("build in -o out").fails_with(&[
        "levelpack.toml, line 2",
        "not a glob",
        "\n  help: ",
    ]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn the_help_of_a_missing_file_in_a_scan_names_exclude_which_mends_it() {
    let sandbox = sandbox();
    write_level(&sandbox, "good.tmx", 1);
    sandbox.write("in/scratch.tmx", map("gone.png", "", &[("Ground", 1)]));
    sandbox.run("build in -o out").fails_with(&["gone.png", "--allow-missing", "`exclude`"]);
    sandbox.write("in/levelpack.toml", "exclude = ['scratch.tmx']");
    sandbox.run("build in -o out").ok();
    assert_eq!(levels(&sandbox, "out/in.lpk"), ["good"]);
}
