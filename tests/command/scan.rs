//! Building a folder.

use serde_json::json;

use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, files_under};

fn project(layer: &str) -> String {
    Ldtk::new()
        .set("/defs/tilesets", json!([]))
        .layer(layer, "IntGrid", json!({}))
        .level("Room", [0, 0], [16, 16])
        .grid(0, 0, &["1"])
        .json
        .to_string()
}

fn outputs(sandbox: &Sandbox) -> Vec<String> {
    let relative = |file: std::path::PathBuf| {
        file.strip_prefix(sandbox.path("out")).unwrap().to_string_lossy().replace('\\', "/")
    };
    files_under(&sandbox.path("out")).into_iter().map(relative).collect()
}

#[test]
fn a_scan_goes_by_content_and_skips_what_editors_and_tools_leave() {
    let sandbox = Sandbox::new();
    for file in [
        "a.ldtk",
        "sub dir/B.LDTK",
        "sub dir/c.json",
        "a/mine/d.ldtk",
        "a/backups/x_2024-01-02_03-04-05/a.ldtk",
        "elsewhere/x_2024-01-02_03-04-05_crash/a.ldtk",
        "a/backups/old.ldtk",
        "a___2021-01-02__03-04-05.backup.ldtk",
        "a/simplified/Room/e.json",
        "a/tiled/f.json",
        "target/g.ldtk",
        ".git/h.ldtk",
        "._a.ldtk",
    ] {
        sandbox.write(format!("in/{file}"), project("Walls"));
    }
    sandbox.write("in/package.json", r#"{"name": "game", "version": "1.0.0"}"#);
    assert_eq!(sandbox.run("build in -o out").ok().stderr, "");
    assert_eq!(outputs(&sandbox), ["a/mine/d.lpk", "a.lpk", "sub dir/B.lpk", "sub dir/c.lpk"]);
}

#[test]
fn two_inputs_with_one_output_are_an_error_that_spares_the_others() {
    let sandbox = Sandbox::new();
    ["a.ldtk", "A.json", "b.ldtk"]
        .iter()
        .for_each(|file| sandbox.write(format!("in/{file}"), project("Walls")));
    sandbox.write("in/c.ldtk", "{");
    sandbox.run("build in -o out").fails_with(&["a.ldtk", "A.json", "both be written", "c.ldtk"]);
    assert_eq!(outputs(&sandbox), ["b.lpk"]);
    sandbox.run("build out").fails_with(&["holds no project"]);
}

#[test]
fn a_folder_is_built_to_a_named_pack_only_if_it_holds_one_project() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.ldtk", project("A"));
    sandbox.run("build in -o out/one.lpk").ok();
    assert!(sandbox.read("out/one.lpk") == sandbox.pack("in/a.ldtk").as_bytes());

    sandbox.write("in/b.ldtk", project("B"));
    sandbox.run("build in -o out/two.lpk").fails_with(&["in: the folder holds 2 projects"]);
    assert!(!sandbox.path("out/two.lpk").exists());
    sandbox.run("build in -o out/two.lpk/").ok();
    assert_eq!(outputs(&sandbox), ["one.lpk", "two.lpk/a.lpk", "two.lpk/b.lpk"]);
}

#[test]
fn loose_maps_are_labelled_by_their_folder() {
    let sandbox = Sandbox::new();
    for name in ["maps/a.tmx", "maps/b.tmx"] {
        sandbox.write(name, r#"<map width="1" height="1" tilewidth="8" tileheight="8"/>"#);
    }
    let printed = |line: &str| sandbox.run(line).ok().stdout;
    assert!(printed("check maps").starts_with("maps: 2 levels"));
    assert!(printed("check maps --message-format json").contains(r#""source":"maps""#));
    assert!(printed("check maps/a.tmx").starts_with("maps/a.tmx: 1 level"));
}

#[test]
fn a_name_needs_to_match_in_only_one_project_of_a_scan() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.ldtk", project("Walls"));
    sandbox.write("in/b.ldtk", project("Rocks"));
    let printed = sandbox.run("build in -o out --collision Rocks").ok().stdout;
    assert_eq!(printed.matches("1 cell merged").count(), 1, "{printed}");
    sandbox
        .run("build in -o out --collision Rocks --collision Rock")
        .fails_with(&["no layer \"Rock\""]);

    sandbox.write("in/levelpack.toml", "[collision.Walls]");
    sandbox.write("in/b.levelpack.toml", "[collision.Rocks]");
    assert!(
        ["in/a.ldtk", "in/b.ldtk"].iter().all(|file| sandbox
            .build(file, "")
            .ok()
            .stdout
            .contains("1 cell merged"))
    );
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_and_loops_end() {
    let sandbox = Sandbox::new();
    sandbox.write("real/a.ldtk", project("Walls"));
    sandbox.write("in/readme.txt", "");
    std::os::unix::fs::symlink("../real", sandbox.path("in/linked")).unwrap();
    std::os::unix::fs::symlink("../in", sandbox.path("real/back")).unwrap();
    sandbox.run("build in -o out").ok();
    assert_eq!(outputs(&sandbox), ["linked/a.lpk"]);
}

#[test]
fn settings_that_no_project_uses_get_a_warning_and_init_adds_none() {
    let sandbox = Sandbox::new();
    sandbox.write("in/sub/a.ldtk", project("Walls"));
    sandbox.write("in/sub/a.levelpack.toml", "");
    assert_eq!(sandbox.run("check in").ok().stderr, "");
    sandbox.run("init in").fails_with(&["a.levelpack.toml", "exists already"]);
    sandbox.write("in/levelpack.toml", "");
    sandbox.run("check in").ok().says(&["in/levelpack.toml", "no project uses these settings"]);
}

#[test]
fn an_export_inside_the_folder_is_not_scanned() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.ldtk", project("Walls"));
    for line in ["export in in/dist --sources", "export in in/dist --sources", "build in -o out"] {
        sandbox.run(line).ok();
    }
    assert_eq!(outputs(&sandbox), ["a.lpk"]);
}

#[test]
fn the_packs_of_a_scan_open_from_the_report_and_replace_no_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.ldtk", project("Walls"));
    sandbox.write("in/b.ldtk", project("Rocks"));
    let compiler = levelpack_compiler::Compiler::new(sandbox.path("in"));
    // The second build finds the packs unchanged.
    for report in [compiler.check(), compiler.build(None), compiler.build(None)] {
        let opened = report.packs()[1].open().unwrap();
        assert!(opened.first_level().unwrap().layer("Rocks").is_some());
        assert!(report.packs()[0].to_bytes() == sandbox.pack("in/a.ldtk").as_bytes());
    }
    assert_eq!(files_under(&sandbox.path("in")).len(), 4);

    let names_a = Ldtk::new().set("/defs/tilesets", json!([])).level("Room", [0, 0], [16, 16]);
    let field = crate::support::ldtk::field("data", "FilePath", json!("a.lpk"));
    sandbox.write(
        "in/b.ldtk",
        names_a.set("/levels/0/fieldInstances", json!([field])).json.to_string(),
    );
    sandbox.write("in/a.lpk", "the game's own");
    sandbox.run("build in").fails_with(&["a.lpk", "would replace an input"]);
    assert_eq!(sandbox.read("in/a.lpk"), b"the game's own");
}

/// Noise does not compress, so the packs are 100 MB together in any format.
#[cfg(target_os = "linux")]
#[test]
fn a_scan_needs_far_less_memory_than_its_packs_have_bytes() {
    if crate::support::skips_slow_test() {
        return;
    }
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let mut pixels = vec![0; 512 * 512 * 4];
    random.fill(&mut pixels);
    sandbox.write_image("in/noise.png", &image::RgbaImage::from_raw(512, 512, pixels).unwrap());
    let map = r#"<map width="1" height="1" tilewidth="512" tileheight="512">
        <imagelayer name="Noise"><image source="../noise.png"/></imagelayer></map>"#;
    (0..100).for_each(|number| sandbox.write(format!("in/{number}/m.tmx"), map));
    for line in ["build in -o out", "export in dist"] {
        crate::support::shell(&sandbox, &format!("ulimit -d 60000 && exec \"$0\" {line}")).ok();
    }
    let sizes =
        files_under(&sandbox.path("out")).into_iter().map(|file| file.metadata().unwrap().len());
    assert!(sizes.sum::<u64>() > 100_000_000);
}
