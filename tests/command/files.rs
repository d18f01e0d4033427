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

#[test]
fn a_name_in_another_normal_form_is_found() {
    let (composed, decomposed) =
        ("caf\u{e9}/\u{d55c}.png", "cafe\u{301}/\u{1112}\u{1161}\u{11ab}.png");
    for (written, on_disk) in [(composed, decomposed), (decomposed, composed)] {
        let project = Ldtk::single("Tiles", [16, 16]).tile(0, [0, 0], 1);
        let sandbox = project.set("/defs/tilesets/0/relPath", json!(written)).sandbox("");
        sandbox.write(on_disk, sandbox.read("tiles.png"));
        assert_eq!(sandbox.run("deps world.ldtk").ok().stdout, format!("{on_disk}\n"));
    }
}

#[test]
fn a_file_that_is_no_project_is_told_what_it_is() {
    let sandbox = Sandbox::new();
    for image in ["a.png", "a.gif", "a.webp"] {
        sandbox.write_image(image, &crate::support::coordinates_image(4, 4));
        sandbox.build(image, "").fails_with(&["is an image, not a project", "help: build the"]);
    }
    for (file, content) in [("notes.md", &b"# Notes"[..]), ("song.ogg", b"OggS\xff\xfe\xfd")] {
        sandbox.write(file, content);
        sandbox.build(file, "").fails_with(&["not a project or map of a known editor"]);
    }
    let map = json!({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": []});
    sandbox.write("m.json", map.to_string());
    sandbox.build("m.json", "").fails_with(&["looks like a Tiled map with no `orientation`"]);
}

#[test]
fn the_help_of_a_missing_file_names_the_option_that_lifts_it() {
    for file in ["art/terrain.png", "world/Cave.ldtkl"] {
        let sandbox = Sandbox::with_example();
        std::fs::remove_file(sandbox.path(file)).unwrap();
        let refused = sandbox.build("world.ldtk", "").fails_with(&[file, "--allow-missing"]);
        assert!(!refused.stderr.contains("exclude"));
    }
    let refused = Sandbox::new().build("gone.ldtk", "").fails_with(&["is missing"]);
    assert!(!refused.stderr.contains("--allow-missing"));
}

#[test]
fn many_like_warnings_fold_into_one_with_a_count() {
    let sandbox = |songs: usize| {
        let song = |at| field(&format!("song{at}"), "FilePath", json!(format!("\"{at}\".ogg")));
        let other = field("far", "FilePath", json!("/far.ogg"));
        let fields = (0..songs).map(song).chain([other]).collect();
        Ldtk::single("Tiles", [16, 16]).set("/levels/0/fieldInstances", fields).sandbox("")
    };
    let lines = |printed: &str| printed.matches("is missing").count();
    assert_eq!(lines(&sandbox(4).build("world.ldtk", "").ok().stderr), 4);

    let many = sandbox(40);
    let folded = many.build("world.ldtk", "").ok();
    let folded = folded.says(&["song0", "39 more like it", "absolute path", "--all-warnings"]);
    assert_eq!(lines(&folded.stderr), 1);
    assert_eq!(lines(&many.build("world.ldtk", "--all-warnings").ok().stderr), 40);
    let denied = many.build("world.ldtk", "--deny-warnings").fails_with(&["41 errors"]);
    assert_eq!(lines(&denied.stderr), 1);
}
