//! The views that Tiled's classes generate, in games that Cargo builds.

use serde_json::{Value, json};

use super::build_script::{edit, game, run};
use crate::support::cargo::cargo;
use crate::support::{Output, Sandbox, coordinates_image};

pub(super) const MAP: &str = r##"<map class="Dungeon" width="2" height="1" tilewidth="8" tileheight="8">
<properties><property name="depth" type="int" value="4"/><property name="class" value="B"/></properties>
<tileset firstgid="1" name="sheet" class="Biome" tilewidth="8" tileheight="8">
 <image source="sheet.png" width="16" height="8"/>
 <tile id="1" type="Water"><properties><property name="drag" type="float" value="0.25"/></properties></tile>
</tileset>
<group class="Floor"><layer name="A"><data encoding="csv">1,2</data></layer></group>
<objectgroup name="Things" draworder="index">
 <object id="1" type="Chest"><properties>
  <property name="gold" type="int" value="7"/>
  <property name="guard" type="object" value="2"/>
  <property name="needs" type="string" propertytype="Keys" value="Red,Blue"/>
  <property name="best" type="class" propertytype="Drop"><properties>
   <property name="count" type="int" value="9"/>
  </properties></property>
 </properties></object>
 <object id="2" type="Bat"><properties>
  <property name="speed" type="int" value="2"/><property name="mood" type="bool" value="true"/>
 </properties></object>
 <object id="3" type="Bat"><properties>
  <property name="speed" type="float" value="1.5"/><property name="mood" value="sour"/>
 </properties></object>
 <object id="4" type="Bat"/>
</objectgroup>
</map>"##;

pub(super) fn project() -> Value {
    let class = |name: &str, usage: &str, members: Value| json!({"type": "class", "name": name, "useAs": [usage], "members": members});
    let member = |name: &str, kind: &str, custom: &str, value: Value| json!({"name": name, "type": kind, "propertyType": custom, "value": value});
    let drop = |value: Value| json!({"type": "class", "propertyType": "Drop", "value": value});
    json!({"propertyTypes": [
        {"type": "enum", "name": "Item", "values": ["Gem", "Rope"]},
        {"type": "enum", "name": "Keys", "values": ["Red", "Green", "Blue"], "valuesAsFlags": true},
        class("Drop", "property", json!([
            member("count", "int", "", json!(3)),
            member("item", "string", "Item", json!("Rope")),
        ])),
        class("Chest", "object", json!([
            member("best", "class", "Drop", json!({})),
            member("gold", "int", "", json!(0)),
            member("guard", "object", "", json!(0)),
            member("loot", "list", "", json!([drop(json!({})), drop(json!({"item": "Gem"}))])),
            member("needs", "string", "Keys", json!("")),
            member("odds", "list", "", json!([{"type": "bool", "value": true}, {"type": "int", "value": 5}])),
            member("tint", "color", "", json!("")),
        ])),
        class("Unplaced", "object", json!([member("type", "bool", "", json!(true))])),
        class("Water", "tile", json!([member("drag", "float", "", json!(1)), member("at", "int", "", json!(6))])),
        class("Floor", "layer", json!([member("sound", "string", "", json!("stone"))])),
        class("A", "layer", json!([])),
        class("Dungeon", "map", json!([member("depth", "int", "", json!(1))])),
        class("Biome", "tileset", json!([member("cold", "bool", "", json!(true))])),
    ]})
}

fn tiled_game(name: &str, main: &str) -> Sandbox {
    let sandbox = game(name, r#"levelpack_compiler::build("maps/m.tmx")"#);
    sandbox.write(".git", "");
    sandbox.write("game/maps/m.tmx", MAP);
    sandbox.write_image("game/maps/sheet.png", &coordinates_image(16, 8));
    sandbox.write("game/src/main.rs", format!("levelpack::include_levels!(m);\n{main}"));
    sandbox
}

#[test]
fn classes_give_views_that_check_later_packs_and_a_renamed_member_breaks_the_compile() {
    if crate::support::skips_slow_test() {
        return;
    }
    let main = r#"
        use levelpack::Cell;
        fn main() {
            let level = m::open().unwrap().level_by_id(m::levels::M).unwrap();
            let chest = m::entities::Chest::all(&level).next().unwrap();
            let (gold, best): (i64, m::classes::Drop) = (chest.gold(), chest.best());
            println!("{gold} {} {:?} {:?} {}", best.count(), best.item(), chest.tint(), chest.guard().unwrap().name());
            println!("{:?}", Vec::from_iter(chest.loot().map(|drop| (drop.count(), drop.item()))));
            println!("{:?} {:?}", Vec::from_iter(chest.needs()), Vec::from_iter(chest.odds()));
            let floor = m::layers::Floor::all(&level).next().unwrap();
            let water = [0, 1].map(|x| m::tiles::Water::at(*floor, Cell::new(x, 0)));
            println!("{} {:?}", floor.sound(), water.map(|water| water.map(|water| (water.drag(), water.at_2()))));
            let biome = m::tilesets::Biome::new(water[1].unwrap().tileset()).unwrap();
            let depth: i64 = m::levels::Dungeon::new(level.fields()).unwrap().depth();
            let unplaced = m::entities::Unplaced::all(&level).any(|own| own.type_());
            println!("{depth} {} {unplaced} {}", biome.cold(), m::layers::A::all(&level).count());
            for path in std::env::args().skip(1) {
                match m::check(&levelpack::Pack::read(path).unwrap()) {
                    Err(levelpack::Error::DefinitionChanged(what)) => println!("{what}"),
                    other => println!("{other:?}"),
                }
            }
        }"#;
    let (sandbox, project) = (tiled_game("classes", main), project().to_string());
    sandbox.write("game/maps/p.tiled-project", &project);

    // An edit of the map or the project, and what `check` then misses.
    let later = [
        (r#"name="A">"#, r#"name="Renamed">"#, "Ok(())"),
        (r#"type="Chest""#, r#"type="Bat""#, "Ok(())"),
        (r#""name":"count""#, r#""name":"many""#, r#"member "count" of class "Drop""#),
        (r#""name":"drag""#, r#""name":"pull""#, r#"member "drag" of class "Water""#),
        (r#""name":"Floor""#, r#""name":"Ground""#, r#"class "Floor""#),
        (r#""Green","#, "", r#""Green" of enum "Keys""#),
        (
            r#""valuesAsFlags":true"#,
            r#""valuesAsFlags":false"#,
            r#"member "needs" of class "Chest""#,
        ),
        (
            r#"type="int" value="4""#,
            r#"type="bool" value="true""#,
            r#"member "depth" of class "Dungeon""#,
        ),
        (
            r#""propertyType":"Drop","type":"class","value":{"item":"Gem"}"#,
            r#""type":"int","value":1"#,
            r#"member "loot" of class "Chest""#,
        ),
    ];
    let mut expected =
        "7 9 Rope None Bat\n[(3, Rope), (3, Gem)]\n[Red, Blue] [Bool(true), Int(5)]\n\
        stone [None, Some((0.25, 6))]\n4 true false 0\n"
            .to_owned();
    let mut command = cargo(&sandbox, "run --");
    sandbox.copy_folder(&sandbox.path("game/maps"), "later");
    for (number, (old, new, missed)) in later.into_iter().enumerate() {
        assert!(MAP.contains(old) || project.contains(old), "{old}");
        sandbox.write("later/m.tmx", MAP.replace(old, new));
        sandbox.write("later/p.tiled-project", project.replace(old, new));
        sandbox.run(&format!("build later/m.tmx -o {number}.lpk")).ok();
        command.arg(sandbox.path(format!("{number}.lpk")));
        expected += &format!("{missed}\n");
    }
    let output = Output::of(&mut command).ok();
    assert_eq!(output.stdout, expected);
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);

    // The map keeps the old names, as it does when members are renamed in Tiled.
    edit(&sandbox, "game/maps/p.tiled-project", "\"guard\"", "\"keeper\"");
    edit(&sandbox, "game/maps/p.tiled-project", "\"depth\"", "\"floor\"");
    run(&sandbox).says(&["no method named `guard`", "no method named `depth`"]);
}

#[test]
fn without_a_project_a_property_of_one_type_gives_an_option() {
    if crate::support::skips_slow_test() {
        return;
    }
    let main = r#"
        fn main() {
            let level = m::open().unwrap().level_by_id(m::levels::M).unwrap();
            let speeds: Vec<Option<f32>> = m::entities::Bat::all(&level).map(|bat| bat.speed()).collect();
            let chest = m::entities::Chest::all(&level).next().unwrap();
            print!("{speeds:?} {:?} {:?}", chest.best().and_then(|best| best.count()), chest.needs());
        }"#;
    let sandbox = tiled_game("inferred", main);
    assert_eq!(
        run(&sandbox).ok().stdout,
        r#"[Some(2.0), Some(1.5), None] Some(9) Some("Red,Blue")"#
    );
    edit(&sandbox, "game/src/main.rs", "bat.speed()", "bat.mood()");
    run(&sandbox).says(&["no method named `mood`"]);
}
