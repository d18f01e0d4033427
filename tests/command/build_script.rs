//! Games, built by Cargo outside the repository.

use serde_json::json;

use crate::support::cargo::{cargo, target, write_manifest};
use crate::support::ldtk::{Ldtk, field, field_def};
use crate::support::{Output, Sandbox, example_world, files_under, repository, shared};

const DEPENDENCIES: &str = r#"
    [dependencies]
    levelpack = { {runtime}, features = ["reload"] }
    [build-dependencies]
    levelpack-compiler = { {compiler} }
    [profile.dev]
    debug = false"#;

pub(super) fn game(name: &str, build: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_manifest(&sandbox, name, DEPENDENCIES);
    sandbox.write(
        "game/build.rs",
        format!("fn main() -> Result<(), levelpack_compiler::Error> {{ {build} }}"),
    );
    sandbox
}

pub(super) fn run(sandbox: &Sandbox) -> Output {
    Output::of(&mut cargo(sandbox, "run"))
}

pub(super) fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = String::from_utf8(sandbox.read(file)).unwrap();
    assert!(text.contains(old), "{old} is not in {file}");
    sandbox.write(file, text.replace(old, new));
}

/// The fenced blocks of a page that are marked with this file's name.
fn manual(file: &str) -> String {
    let page = std::fs::read_to_string(repository().join("docs/getting-started.md")).unwrap();
    let start = format!("```rust\n// {file}\n");
    page.split(&start).skip(1).map(|block| block.split("```").next().unwrap()).collect()
}

#[test]
fn the_game_of_the_manual_builds_rests_and_follows_the_editor() {
    if crate::support::skips_slow_test() {
        return;
    }
    let sandbox = game("manual", "");
    sandbox.write("game/build.rs", manual("build.rs"));
    sandbox.write("game/src/main.rs", manual("src/main.rs"));
    sandbox.copy_folder(example_world().parent().unwrap(), "game/levels");
    std::fs::rename(sandbox.path("game/levels/levelpack.toml"), sandbox.path("settings")).unwrap();
    let first = run(&sandbox).ok();
    assert!(
        first.stdout.contains("23 coins")
            && first.stdout.contains("leads to Vault")
            && first.stdout.contains("no floor"),
        "{}",
        first.stdout
    );
    assert!(!first.stderr.contains("warning"), "{}", first.stderr);

    // Nothing that the build does not read may cause another, not even the pack that `watch` writes.
    sandbox.run("build game/levels/world.ldtk").ok();
    assert!(!run(&sandbox).ok().stderr.contains("Compiling manual"));

    sandbox.write("game/levels/levelpack.toml", sandbox.read("settings"));
    assert!(run(&sandbox).ok().stdout.contains("the floor is at y = 288"));
    edit(&sandbox, "game/levels/world/Vault.ldtkl", "\"Vault\"", "\"Crypt\"");
    assert!(run(&sandbox).ok().stdout.contains("leads to Crypt"));
    assert!(!run(&sandbox).ok().stderr.contains("Compiling manual"));

    edit(&sandbox, "game/levels/world.ldtk", "\"loot\"", "\"contents\"");
    run(&sandbox).says(&["no method named `loot`"]);
    std::fs::remove_file(sandbox.path("game/levels/art/terrain.png")).unwrap();
    run(&sandbox).says(&["error: manual@0.0.0: levels/world.ldtk, tileset \"Terrain\": image \"art/terrain.png\" is missing"]);
}

#[test]
fn a_folder_is_followed_and_every_way_gives_the_same_bytes() {
    if crate::support::skips_slow_test() {
        return;
    }
    let sandbox = game(
        "folder",
        r#"levelpack_compiler::BuildScript::new("levels").beside_executable().build()"#,
    );
    sandbox.copy_folder(example_world().parent().unwrap(), "game/levels/one");
    let main = r#"
        levelpack::include_levels!(levels);
        fn main() {
            let pack = levels::one_world::open().unwrap();
            print!("{}", levelpack::Pack::read(levels::one_world::WATCHED).unwrap().as_bytes() == pack.as_bytes());
        }"#;
    sandbox.write("game/src/main.rs", main);
    // `build` and `watch` share their default output, and the tests of `watch` compare it with a build's.
    sandbox.run("build game/levels").ok();
    assert_eq!(run(&sandbox).ok().stdout, "true");
    sandbox.run("export game/levels dist").ok();
    assert!(
        sandbox.read("dist/one/world.lpk")
            == std::fs::read(target().join("debug/one/world.lpk")).unwrap()
    );

    let added = target().join("debug/added.lpk");
    let project = Ldtk::single("Entities", [16, 16])
        .set("/defs/tilesets/0/relPath", json!("a\ncargo::rustc-cfg=b.png"));
    sandbox.write("game/levels/added.ldtk", project.json.to_string());
    run(&sandbox).ok().says(&["warning: folder@0.0.0: levels/added.ldtk, tileset \"Tiles\": image \"a\\ncargo::rustc-cfg=b.png\" is missing"]);
    assert!(added.exists());
    std::fs::remove_file(sandbox.path("game/levels/added.ldtk")).unwrap();
    run(&sandbox).ok();
    assert!(!added.exists());

    assert!(!run(&sandbox).ok().stderr.contains("Compiling folder"));
    std::fs::remove_file(target().join("debug/one/world.lpk")).unwrap();
    assert_eq!(run(&sandbox).ok().stdout, "true");
    assert!(!run(&sandbox).ok().stderr.contains("Compiling folder"));
}

#[test]
fn two_inputs_with_one_module_name_are_refused() {
    let both =
        r#"levelpack_compiler::build("a/world.ldtk")?; levelpack_compiler::build("b/world.ldtk")"#;
    let sandbox = game("clash", both);
    sandbox.write("game/src/main.rs", "fn main() {}");
    for folder in ["game/a", "game/b"] {
        sandbox.copy_folder(example_world().parent().unwrap(), folder);
    }
    run(&sandbox).says(&["b/world.ldtk", "would both be the module `world`"]);
}

/// A project whose names are as awkward as can be, and whose values are those of a careless designer.
fn awkward() -> Ldtk {
    let names = [
        "type",
        "Type",
        "self",
        "2nd floor",
        "",
        "*/ \"x\" \\ {}\n\u{202e}",
        "new",
        "Option",
        "Other",
        "Unknown",
        "é",
        "len",
        "next",
        "is_open",
        "to_string",
        "gen",
    ];
    let values: Vec<_> = names.iter().map(|name| json!({"id": name})).collect();
    let mut project = Ldtk::new().layer("Things", "Entities", json!({}));
    project = project.set(
        "/defs/enums",
        names
            .iter()
            .zip(200..)
            .map(|(name, uid)| json!({"identifier": name, "uid": uid, "values": values}))
            .collect(),
    );
    project = project
        .set("/defs/levelFields", names.iter().map(|name| field_def(name, "Int", true)).collect());
    for (name, x) in names.iter().zip(0..) {
        let defs: Vec<_> = names
            .iter()
            .map(|field| field_def(field, &format!("LocalEnum.{name}"), false))
            .collect();
        project =
            project.layer(name, "IntGrid", json!({})).entity_def(name, json!({"fieldDefs": defs}));
        project = project.level(&format!("{name} "), [x * 16, 0], [16, 16]);
    }
    let defs = [
        field_def("hp", "Int", false),
        field_def("age", "Int", false),
        field_def("kind", "LocalEnum.Option", false),
        field_def("bag", "Array<LocalEnum.Option>", false),
    ];
    let fields = [
        field("hp", "Int", json!(3)),
        field("age", "Int", json!(null)),
        field("kind", "LocalEnum.Option", json!(null)),
        field("bag", "Array<LocalEnum.Option>", json!(["len", "lost", null])),
    ];
    project
        .entity_def("Mob", json!({"fieldDefs": defs}))
        .entity(0, "Mob", "mob", [0, 0], json!({"fieldInstances": fields}))
        .set("/defs/tilesets", json!([]))
}

#[test]
fn typed_views_survive_awkward_names_and_check_later_packs() {
    if crate::support::skips_slow_test() {
        return;
    }
    let sandbox = game("typed", r#"levelpack_compiler::build("Odd World.ldtk")"#);
    sandbox.write("game/Odd World.ldtk", awkward().json.to_string());
    let main = r#"
        levelpack::include_levels!(odd_world);
        fn main() {
            let level = odd_world::open().unwrap().level_by_id(odd_world::levels::TYPE).unwrap();
            let odd_world::Entity::Mob(mob) = level.entities().next().unwrap().into() else { panic!() };
            let hp: i64 = mob.hp();
            println!("{hp} {:?} {:?} {:?} {}", mob.age(), mob.kind(), mob.bag().collect::<Vec<_>>(), odd_world::layers::_2ND_FLOOR);
            for path in std::env::args().skip(1) {
                println!("{:?}", odd_world::check(&levelpack::Pack::read(path).unwrap()));
            }
        }"#;
    sandbox.write("game/src/main.rs", main);
    let mob = "/defs/entities/16/fieldDefs/0";
    let later = [
        awkward()
            .entity_def("Added", json!({}))
            .level("Added", [0, 99], [16, 16])
            .set("/levels/0/layerInstances/0/entityInstances/0/px", json!([5, 5])),
        awkward().set(&format!("{mob}/identifier"), json!("health")),
        awkward().set(&format!("{mob}/__type"), json!("Float")),
        awkward().set(
            "/levels/0/layerInstances/0/entityInstances/0/fieldInstances/0/__value",
            json!(null),
        ),
    ];
    let mut command = cargo(&sandbox, "run --");
    for (number, project) in later.iter().enumerate() {
        sandbox.write(format!("{number}.lpk"), project.pack("").as_bytes());
        command.arg(sandbox.path(format!("{number}.lpk")));
    }
    let refusal = "Err(the pack's definitions no longer fit the game's code: field \"hp\" of \"Mob\" was removed, renamed or changed; rebuild the game)\n";
    assert_eq!(
        Output::of(&mut command).ok().stdout,
        format!("3 None Unknown [Len, Unknown] 2nd floor\nOk(())\n{}", refusal.repeat(3))
    );
}

#[test]
fn the_generated_code_of_every_project_is_no_std_and_free_of_clippy_warnings() {
    if crate::support::skips_slow_test() {
        return;
    }
    let Some(corpus) = shared("corpus") else { return };
    let sandbox = game(
        "corpus",
        r#"levelpack_compiler::BuildScript::new("levels").settings("lenient.toml").build()"#,
    );
    sandbox.write("game/lenient.toml", "allow_missing = true");
    sandbox.copy_folder(&corpus, "game/levels");
    // Their own editors refuse these.
    for file in
        ["ldtk/editor-tests/demos/stamps.json", "metroidvania-studio/traversal-no-layergroups.json"]
    {
        std::fs::remove_file(sandbox.path("game/levels").join(file)).unwrap();
    }
    sandbox.write("game/levels/awkward.ldtk", awkward().json.to_string());
    sandbox.write("game/levels/classes/m.tmx", super::typed_tiled::MAP);
    sandbox.write("game/levels/classes/p.tiled-project", super::typed_tiled::project().to_string());
    sandbox.write(
        "game/src/lib.rs",
        "//! All.\n#![no_std]\n#![deny(missing_docs)]\nlevelpack::include_levels!(pub levels);",
    );
    Output::of(&mut cargo(&sandbox, "clippy -- -D warnings")).ok();

    let is_ours = |file: &std::path::PathBuf| {
        file.ends_with("levels/generated.rs") && file.to_string_lossy().contains("corpus-")
    };
    let generated = files_under(&target().join("debug/build"))
        .into_iter()
        .filter(is_ours)
        .max_by_key(|file| file.metadata().unwrap().modified().unwrap());
    let code = std::fs::read_to_string(generated.unwrap()).unwrap();
    assert!(
        code.matches("pub fn open()").count() > 55 && code.contains("\n    pub mod entities {\n")
    );
}

#[test]
fn a_pack_is_beside_the_executable_under_a_build_dir_and_follows_a_new_tiled_project() {
    if crate::support::skips_slow_test() {
        return;
    }
    let sandbox = game(
        "apart",
        r#"levelpack_compiler::BuildScript::new("maps/m.tmx").beside_executable().build()"#,
    );
    sandbox.write(".git", "");
    sandbox.write("game/maps/m.tmx", r#"<map width="1" height="1" tilewidth="8" tileheight="8"/>"#);
    let main = r#"
        levelpack::include_levels!(m);
        fn main() {
            let pack = m::open().unwrap();
            print!("{}", pack.index().unwrap().worlds().next().unwrap().fields().iter().count());
        }
        #[test]
        fn opens() { main() }"#;
    sandbox.write("game/src/main.rs", main);
    let apart = |arguments: &str| {
        let mut command = cargo(&sandbox, arguments);
        command
            .env("CARGO_BUILD_BUILD_DIR", target())
            .env("CARGO_TARGET_DIR", sandbox.path("programs"));
        Output::of(&mut command).ok()
    };
    assert_eq!(apart("run").stdout, "0");
    assert!(!apart("run").stderr.contains("Compiling apart"));

    let project = r#"{"properties": [{"name": "gravity", "type": "int", "value": 9}]}"#;
    sandbox.write("game/maps/Any Name.tiled-project", project);
    // A check runs the script too, but is not told where programs go.
    apart("check");
    assert_eq!(apart("run").stdout, "1");
    apart("test");
}
