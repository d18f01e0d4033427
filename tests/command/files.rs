//! Files as people have them, in every format.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::ldtk::{Ldtk, field};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[test]
fn encodings_and_line_ends_give_the_same_pack() {
    let clean = Sandbox::with_example().pack("world.ldtk");
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for form in forms {
        let sandbox = Sandbox::with_example();
        for file in ["world.ldtk", "world/Lake.ldtkl", "levelpack.toml"] {
            sandbox.write(file, form(&String::from_utf8(sandbox.read(file)).unwrap()));
        }
        assert!(sandbox.pack("world.ldtk").as_bytes() == clean.as_bytes());
    }

    // Minified, and with the keys in the order of the alphabet.
    let sandbox = Sandbox::with_example();
    for file in ["world.ldtk", "world/Lake.ldtkl"] {
        sandbox.write(
            file,
            serde_json::from_slice::<serde_json::Value>(&sandbox.read(file)).unwrap().to_string(),
        );
    }
    assert!(sandbox.pack("world.ldtk").as_bytes() == clean.as_bytes());
}

#[test]
fn a_path_in_any_spelling_gives_the_same_pack() {
    let pack = |image: &str, sound: &str| {
        let project = Ldtk::single("Tiles", [16, 16])
            .tile(0, [0, 0], 1)
            .set("/defs/tilesets/0/relPath", json!(image));
        let sandbox = project
            .set("/levels/0/fieldInstances", json!([field("song", "FilePath", json!(sound))]))
            .sandbox("textures = 'external'");
        sandbox.write("My Art/Été (1).png", sandbox.read("tiles.png"));
        sandbox.write("My Art/song.ogg", "");
        assert_eq!(sandbox.build("world.ldtk", "").ok().stderr, "");
        sandbox.read("out.lpk")
    };
    let clean = pack("My Art/Été (1).png", "My Art/song.ogg");
    assert!(pack(r"My Art\Été (1).png", r".\My Art\song.ogg") == clean);
    assert!(pack("my art/éTÉ (1).PNG", "gone/../MY ART//Song.ogg") == clean);
}

#[cfg(target_os = "linux")]
#[test]
fn a_case_that_matches_two_files_matches_neither() {
    let sandbox = Ldtk::single("Tiles", [16, 16])
        .tile(0, [0, 0], 1)
        .set("/defs/tilesets/0/relPath", json!("Tiles.png"))
        .sandbox("");
    sandbox.write("TILES.png", sandbox.read("tiles.png"));
    sandbox.build("world.ldtk", "").fails_with(&["\"Tiles.png\" is missing"]);
}

#[test]
fn each_usual_mishap_is_named() {
    const POINTER: &str =
        "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let with = |file: &str, change: &dyn Fn(Vec<u8>) -> Vec<u8>| {
        let sandbox = Sandbox::with_example();
        sandbox.write(file, change(sandbox.read(file)));
        sandbox.build("world.ldtk", "")
    };
    let halved = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let conflicted = |bytes: Vec<u8>| {
        String::from_utf8(bytes)
            .unwrap()
            .replacen('\n', "\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n", 1)
            .into()
    };
    for file in ["world.ldtk", "world/Cave.ldtkl", "art/terrain.png"] {
        with(file, &|_| POINTER.into()).fails_with(&[file, "Git LFS pointer"]);
        with(file, &|_| Vec::new()).fails_with(&[file, "is empty"]);
        with(file, &halved).fails_with(&[file, "half-written"]);
    }
    for file in ["world.ldtk", "world/Cave.ldtkl", "levelpack.toml"] {
        with(file, &conflicted).fails_with(&[&format!("{file}, line 2"), "merge conflict"]);
    }
    with("world.ldtk", &|bytes| [b"{\"a\": \"caf\xe9\",", &bytes[1..]].concat())
        .fails_with(&["line 1, column 11", "not valid UTF-8"]);

    let sandbox = Sandbox::with_example();
    sandbox.write("renamed.ldtk", sandbox.read("world/Cave.ldtkl"));
    for file in ["world/Cave.ldtkl", "renamed.ldtk"] {
        sandbox.build(file, "").fails_with(&["a level of an LDtk project, not the project"]);
    }
    for path in ["R:/art/tiles.png", "/Users/someone/art/tiles.png"] {
        Ldtk::single("Tiles", [16, 16])
            .tile(0, [0, 0], 1)
            .set("/defs/tilesets/0/relPath", json!(path))
            .build("")
            .fails_with(&[path, "absolute path"]);
    }
}
