//! Format 2: a pack with every section must open as it was first written, in every release.

use std::path::PathBuf;

use levelpack::format::LevelSection;
use levelpack::format::{SectionEntry, StoredLayer, checksum, read_section, sections};
use levelpack::{Error, LayerKind, Pack, Rect, Segment};
use serde_json::json;

use super::format::tags;
use crate::support::ldtk::{Ldtk, field};
use crate::support::reseal::reseal;
use crate::support::{
    Sandbox, coordinates_image, edits, example_pack, is_thorough, repository, visit,
};

/// Each fixture's name, project and settings, and a level and a layer to edit.
const FIXTURES: [[&str; 5]; 4] = [
    ["ldtk", "world.ldtk", SETTINGS, "West", "Walls"],
    ["tiled", "yard.tmx", "", "yard", "Ground"],
    ["studio", "a.map.json", "", "Hall", "ForegroundTiles"],
    ["compressed", "world.ldtk", "compress = true", "West", "Walls"],
];

const SETTINGS: &str = r#"
    [collision.Walls]
    one_way = [2]
    [sprites.hero]
    file = "tiles.png"
    frame_size = [8, 8]
    clips.walk = [0, 1]
"#;

fn path_of(name: &str) -> PathBuf {
    repository().join(format!("tests/fixtures/version-2-{name}.lpk"))
}

fn fixture(name: &str) -> Pack<'static> {
    Pack::read(path_of(name)).unwrap()
}

const MAP: &str = r##"<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="sheet" tilewidth="8" tileheight="8"><image source="tiles.png" width="16" height="16"/>
<tile id="3" type="Door"><objectgroup><object id="1" x="0" y="4" width="8" height="4"/></objectgroup></tile>
<wangsets><wangset name="Set" type="corner"><wangcolor name="Grass" color="#00ff00"/>
<wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>
<layer id="1" name="Ground"><data encoding="csv">1,0,2,1,1,4</data></layer>
<objectgroup id="2" name="Things"><object id="1" gid="4" x="8" y="8" width="8" height="8">
<properties><property name="locked" type="bool" value="true"/></properties></object></objectgroup></map>"##;

/// What the fixtures were made from.
fn source(file: &str, settings: &str) -> Pack<'static> {
    let rule = json!({"uid": 7, "active": true, "size": 1, "pattern": [1], "tileRectsIds": [[0]], "chance": 1});
    let walls = json!({"tilesetDefUid": 1, "autoRuleGroups": [{"uid": 5, "active": true, "rules": [rule]}]});
    let project = Ldtk::new()
        .set("/defs/tilesets/0/pxWid", json!(16))
        .set("/defs/tilesets/0/pxHei", json!(16))
        .layer("Walls", "IntGrid", walls)
        .level("West", [0, 0], [48, 32])
        .level("East", [48, 0], [32, 32])
        .level("Far", [160, 0], [16, 16])
        .set("/levels/0/fieldInstances", json!([field("title", "String", json!("Où"))]))
        .set("/levels/0/layerInstances/0/seed", json!(12))
        .grid(0, 0, &["2..", "..1"])
        .grid(1, 0, &["..", "1."])
        .tile(0, [32, 16], 0);
    let sandbox = Sandbox::new();
    sandbox.write_image("tiles.png", &coordinates_image(16, 16));
    project.save(&sandbox);
    sandbox.write("yard.tmx", MAP);
    let cells = json!([{"x": 0, "y": 0, "material": "rock", "shape": 0}]);
    let room = json!({"id": "r", "name": "Hall", "width": 2, "height": 2, "foreground": cells});
    sandbox.write(
        "a.map.json",
        json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": [room]}).to_string(),
    );
    let door = json!({"id": 1, "name": "Door", "type": "class", "useAs": ["object"], "members": [{"name": "locked", "type": "bool", "value": false}]});
    sandbox.write("game.tiled-project", json!({"propertyTypes": [door]}).to_string());
    sandbox.write(".git", "");
    sandbox.write("levelpack.toml", settings);
    sandbox.pack(file)
}

#[test]
#[ignore = "writes the fixtures, which must never change once the format is released"]
fn write_fixtures() {
    for [name, file, settings, ..] in FIXTURES {
        std::fs::write(path_of(name), source(file, settings).as_bytes()).unwrap();
    }
}

#[test]
fn packs_of_version_2_have_the_content_and_the_pictures_of_a_new_one() {
    let (sandbox, mut all_tags) = (Sandbox::new(), std::collections::BTreeSet::new());
    for [name, file, settings, level, layer] in FIXTURES {
        let edit = json!([{"level": level, "layer": layer, "cell": [1, 0], "value": 1}]);
        sandbox.write("edits.json", edit.to_string());
        let content = |pack: Pack| {
            sandbox.write("out.lpk", pack.as_bytes());
            let dump = |edits| sandbox.run(&format!("dump out.lpk {edits}")).ok().stdout;
            let dumps = ["", "--edits edits.json"].map(dump);
            assert_ne!(dumps[0], dumps[1]);
            (dumps, sandbox.render(&format!("--level {level} --edits edits.json")))
        };
        assert!(content(fixture(name)) == content(source(file, settings)), "{name}");
        all_tags.extend(tags(&fixture(name)).split(' ').map(String::from));
    }
    assert_eq!(
        Vec::from_iter(all_tags).join(" "),
        "ATLS BUCK CCTX CLSS CRUL DEFS DRAW ENTS FEET FLDS INDX INST LEVL LIKE MASK OPEN OWNS PAGE PIXL RULE SEED SHAP SHET SPRT TERR TEXT TILE TSET"
    );
}

/// The same input must give the same bytes on every machine. Change this when the format or the
/// example changes.
#[test]
fn the_example_world_has_these_very_bytes() {
    assert_eq!(format!("{:016x}", checksum(example_pack().as_bytes())), "210b5e309438c3a8");
}

/// The plain fixture, with some bytes of its first level changed.
fn changed(
    find: impl FnOnce(&[u8]) -> &[u8],
    to: &[u8],
) -> Result<levelpack::Level<'static>, Error> {
    let pack = fixture("ldtk");
    let mut bytes = pack.as_bytes().to_vec();
    let offset = |segment: &[u8]| find(segment).as_ptr().addr() - pack.as_bytes().as_ptr().addr();
    let at = pack.with_segment(Segment::Level(0), offset)?;
    bytes[at..][..to.len()].copy_from_slice(to);
    reseal(&mut bytes);
    Pack::copy_from(&bytes)?.first_level()
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let renamed = |tag: &'static [u8; 4]| {
        changed(
            |segment| {
                &sections(segment)
                    .unwrap()
                    .iter()
                    .find(|own: &&SectionEntry| own.tag == *tag)
                    .unwrap()
                    .tag
            },
            b"NEWS",
        )
    };
    assert_eq!(renamed(b"TILE").err(), Some(Error::UnknownSection(*b"NEWS")));
    assert_eq!(renamed(b"TEXT").unwrap().name(), "");
}

#[test]
fn an_unknown_code_is_not_the_first_variant() {
    let level = changed(
        |segment| {
            let layer: &StoredLayer = &read_section::<LevelSection>(segment).unwrap().layers[1];
            levelpack::format::bytes_of(std::slice::from_ref(&layer.kind))
        },
        &[99],
    );
    assert_eq!(level.unwrap().layers().next().unwrap().kind(), LayerKind::Unknown);
}

#[test]
fn packing_the_atlas_anew_changes_no_level() {
    let sandbox = Sandbox::with_example();
    let [roomy, cramped] = ["", "atlas_size = 64"].map(|settings| {
        sandbox.write("levelpack.toml", settings);
        sandbox.pack("world.ldtk")
    });
    assert!(roomy.textures().len() < cramped.textures().len());
    for level in (0..roomy.levels().len() as u32).map(Segment::Level) {
        let checksums =
            [&roomy, &cramped].map(|pack| pack.directory().entry(level).unwrap().checksum);
        assert_eq!(checksums[0], checksums[1]);
    }
}

#[test]
fn hostile_contents_cause_no_panic_when_they_are_read_or_edited() {
    let mut random = fastrand::Rng::with_seed(2);
    let floats = [f32::NAN, f32::INFINITY, f32::MIN, 1e-30, 3e6].map(f32::to_bits);
    let words =
        [&[0, 1, 2, u32::MAX, u32::MAX - 1, 1 << 31, 1 << 30, 1 << 16][..], &floats].concat();
    let (packs, mut opened) = (["ldtk", "tiled", "studio"].map(fixture), 0);
    for pack in packs.iter().cycle().take(if is_thorough() { 1500 } else { 150 }) {
        let word_of = |segment| pack.directory().entry(segment).unwrap().offset as usize / 4;
        let [start, end] = [Segment::Definitions, Segment::Texture(0)].map(word_of);
        let mut bytes = pack.as_bytes().to_vec();
        for _ in 0..random.usize(1..40) {
            let word = words
                .get(random.usize(..words.len() + 4))
                .copied()
                .unwrap_or_else(|| random.u32(..64));
            bytes[random.usize(start..end) * 4..][..4].copy_from_slice(&word.to_le_bytes());
        }
        reseal(&mut bytes);
        let Ok(pack) = Pack::copy_from(&bytes) else { continue };
        opened += visit::everything(&pack, Rect::new(8.0, 8.0, 40.0, 30.0));
        let script: Vec<_> = std::iter::repeat_with(|| random.u8(..)).take(40).collect();
        pack.levels().take(4).flatten().for_each(|level| drop(edits::follow(level, &script)));
    }
    assert!(opened > 50, "only {opened} levels got past validation");
}
