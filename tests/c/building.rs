//! The header of constants, and depfiles. runtime/c/tests/package.sh covers CMake.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{STRICT, include_folder};
use crate::support::*;

/// Compiles and runs `body` as the inside of `main`.
fn run_c(sandbox: &Sandbox, body: &str) {
    let start = "#include \"check.h\"\n#include \"made.h\"\n#include \"made.h\"";
    sandbox.write("main.c", format!("{start}\nint main(void) {{ {body} }}\n"));
    let mut cc = Command::new("cc");
    cc.current_dir(sandbox.path("")).args(["-std=c99", "main.c"]).args(STRICT.split(' '));
    cc.arg("-I").arg(include_folder()).arg("-I").arg(repository().join("tests/c"));
    Output::of(super::link(&mut cc)).ok();
    Output::of(Command::new(sandbox.path("a.out")).current_dir(sandbox.path(""))).ok();
}

#[test]
fn the_constants_name_what_the_pack_has() {
    let sandbox = Sandbox::with_example();
    sandbox.run("build world.ldtk --header made.h").ok();
    run_c(
        &sandbox,
        r#"lp_pack *pack; lp_level *level; lp_level_info info; lp_layer layer; size_t count;
        lp_grid_value values[16]; lp_enum_value items[16]; lp_entity chest; lp_field loot;
        OK(lp_pack_map("world.lpk", &pack));
        OK(lp_level_open_id(pack, WORLD_LEVEL_VAULT, &level));
        OK(lp_level_describe(level, &info));
        CHECK(lp_text_is(info.name, "Vault"));
        OK(lp_fields_find(&info.fields, WORLD_FIELD_LEVEL_TITLE, &loot));
        OK(lp_level_layer(level, WORLD_LAYER_COLLISIONS, &layer));
        OK(lp_layer_legend(level, layer.index, values, 16, &count));
        CHECK(lp_text_is(values[1].name, "stone") && values[1].value == WORLD_VALUE_COLLISIONS_STONE);
        OK(lp_enum_values(pack, WORLD_ENUM_ITEM, items, 16, &count));
        CHECK(strcmp(WORLD_ENUM_ITEM_KEY, "Key") == 0);
        lp_level_entities(level, WORLD_ENTITY_CHEST, &chest, 1, &count);
        CHECK(count > 0);
        OK(lp_fields_find(&chest.fields, WORLD_FIELD_CHEST_LOOT, &loot));"#,
    );
}

#[test]
fn any_name_makes_a_constant_with_its_own_bytes() {
    let sandbox = Sandbox::new();
    let names = ["a\"b\\", "??/ */", "Café 1", "cafe_1", "line\n2", "***"];
    let layers = (1..).zip(names).map(|(id, name)| {
        json!({"type": "objectgroup", "id": id, "name": name, "objects": [], "opacity": 1, "visible": true})
    });
    let map = json!({
        "type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8,
        "tileheight": 8, "tilesets": [], "layers": Vec::from_iter(layers),
    });
    sandbox.write("2nd map.tmj", map.to_string());
    sandbox.run_with(["build", "2nd map.tmj", "-o", "out.lpk", "--header", "made.h"]).ok();
    let constants = ["_A_B", "", "_CAFE_1", "_CAFE_1_2", "_LINE_2", "_2"];
    let finds = constants.iter().map(|end| {
        format!(
            "OK(lp_level_layer(level, PACK_2ND_MAP_LAYER{end}, &layer)); seen |= 1 << layer.index;"
        )
    });
    let open = r#"lp_pack *pack; lp_level *level; lp_layer layer; int seen = 0;
        OK(lp_pack_map("out.lpk", &pack)); OK(lp_level_open(pack, NULL, &level));"#;
    run_c(&sandbox, &format!("{open} {} CHECK(seen == 63);", String::from_iter(finds)));
}

#[test]
fn a_header_or_a_depfile_replaces_nothing_else() {
    let sandbox = Sandbox::with_example();
    sandbox.write("game.h", "int score;");
    sandbox.run("build world.ldtk --header game.h").fails_with(&["did not write"]);
    sandbox.run("build world.ldtk --depfile game.h").fails_with(&["not a .d"]);
    assert_eq!(sandbox.read("game.h"), b"int score;");
    assert_eq!(sandbox.run("deps world.ldtk --depfile world.d").status, 2);
}

#[test]
fn make_builds_again_just_when_an_input_changes_appears_or_goes() {
    if !can_run(Command::new("make").arg("--version")) {
        return;
    }
    let (sandbox, folder) = (Sandbox::new(), "my $levels #1");
    sandbox.copy_folder(example_world().parent().unwrap(), folder);
    let settings = sandbox.path(folder).join("levelpack.toml");
    fs::remove_file(&settings).unwrap();
    let command =
        format!("'{BINARY}' build 'my $$levels #1/world.ldtk' -o $@ --depfile out/world.d");
    sandbox.write("Makefile", format!("out/world.lpk:\n\t{command}\n-include out/world.d\n"));
    let builds = || {
        let printed = Output::of(Command::new("make").current_dir(sandbox.path(""))).ok().stdout;
        printed.contains("5 levels")
    };
    // All files get one old date, so that a later change is newer however coarse the clock is.
    let age = || {
        let long_ago = SystemTime::now() - Duration::from_secs(60);
        for path in files_under(&sandbox.path("")).into_iter().chain([sandbox.path(folder)]) {
            File::open(path).unwrap().set_modified(long_ago).unwrap();
        }
    };
    assert!(builds() && !builds());

    let level = format!("{folder}/world/Cave.ldtkl");
    age();
    sandbox.write(&level, sandbox.read(&level));
    assert!(builds() && !builds(), "a level is saved as it was");
    age();
    fs::write(&settings, "").unwrap();
    assert!(builds() && !builds(), "settings appear");
    age();
    fs::remove_file(&settings).unwrap();
    assert!(builds() && !builds(), "settings go");

    let project = format!("{folder}/world.ldtk");
    sandbox.run_with(["deps", &project, "-o", "out/world.lpk", "--depfile", "deps.d"]).ok();
    assert_eq!(sandbox.read("deps.d"), sandbox.read("out/world.d"));
}
