//! `[sprites]`. The orders of frames are those of Aseprite's own playback.

use levelpack::reload::Changes;
use levelpack::{Clip, Frame, Pack, Rect, Vec2};

use crate::support::aseprite::{aseprite, cel, words};
use crate::support::{Sandbox, coordinates_image};

const SHEET: &str = "[sprites.slime]\nfile = 'slime.png'\nframe_size = [8, 4]\n";

fn sandbox(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.tmx", r#"<map width="1" height="1" tilewidth="8" tileheight="8"/>"#);
    sandbox.write("levelpack.toml", settings);
    sandbox.write_image("slime.png", &coordinates_image(28, 11));
    sandbox
}

fn text(name: &str) -> Vec<u8> {
    [words(&[name.len() as u16]), name.into()].concat()
}

/// Each has a name, its first and last frame, a direction and a repeat count.
fn tags(all: &[(&str, [u16; 2], u8, u16)]) -> (u16, Vec<u8>) {
    let each = all.iter().flat_map(|&(name, frames, direction, repeat)| {
        [words(&frames), vec![direction], words(&[repeat]), vec![0; 10], text(name)].concat()
    });
    (0x2018, [words(&[all.len() as u16, 0, 0, 0, 0]), each.collect()].concat())
}

/// Each key has a frame, a rectangle, and perhaps a pivot.
fn slice(name: &str, keys: &[&[i32]]) -> (u16, Vec<u8>) {
    let longs = |values: &[i32]| values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let head = [keys.len() as i32, if keys[0].len() == 7 { 2 } else { 0 }, 0];
    (0x2022, [longs(&head), text(name), longs(&keys.concat())].concat())
}

fn layer(opacity: u16) -> (u16, Vec<u8>) {
    (0x2004, words(&[1, 0, 0, 0, 0, 0, opacity, 0, 0]))
}

fn pixel(layer: u16, x: u16, color: [u8; 4]) -> (u16, Vec<u8>) {
    cel(layer, x, 0, &[words(&[1, 1]), color.into()].concat())
}

/// A sprite of four frames that last 100, 200, 300 and 400 ms.
fn hero(more: Vec<(u16, Vec<u8>)>) -> Vec<u8> {
    let first = [vec![layer(255), layer(51), pixel(0, 0, [200, 0, 0, 255])], more].concat();
    let linked = vec![cel(0, 0, 1, &words(&[0])), pixel(1, 0, [0, 0, 250, 255])];
    let mut bytes = aseprite(32, &[first, linked, vec![], vec![pixel(0, 1, [0, 9, 0, 255])]]);
    let mut at = 128;
    for duration in [100, 200, 300, 400] {
        bytes[at + 8..][..2].copy_from_slice(&words(&[duration]));
        at += u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    }
    bytes
}

fn hero_pack(more: Vec<(u16, Vec<u8>)>) -> Pack<'static> {
    let sandbox = sandbox("sprites.hero = 'hero.aseprite'");
    sandbox.write("hero.aseprite", hero(more));
    sandbox.pack("m.tmx")
}

/// The colour that a frame's draw call puts at a point, going by its vertices alone.
fn color_at(pack: &Pack, frame: Frame, point: [f32; 2]) -> [u8; 4] {
    let (draw, point) = (frame.draw(), Vec2::from(point));
    let Some(quad) = draw.quads().find(|quad| quad.rect.contains(point)) else { return [0; 4] };
    let ([from, _, to, _], inside) = (draw.vertices(quad), point - quad.rect.min());
    let along = Vec2::new(inside.x / quad.rect.width, inside.y / quad.rect.height);
    let (uv, texture) =
        (from.uv + (to.uv - from.uv) * along, pack.texture(draw.texture().unwrap()).unwrap());
    let [width, height] = texture.size().map(|side| side as f32);
    let at = (uv.y * height) as usize * width as usize + (uv.x * width) as usize;
    texture.pixels().unwrap().as_chunks().0[at]
}

/// The frames that show in the first three seconds, without repeats.
fn played(clip: Clip) -> Vec<u32> {
    let mut frames: Vec<_> =
        (0..300).map(|at| clip.frame_at(f64::from(at) / 100.0).number()).collect();
    frames.dedup();
    frames
}

#[test]
fn aseprite_frames_are_blended_and_linked_cels_are_followed() {
    let pack = hero_pack(vec![]);
    let sheet = pack.definitions().sprite_sheet("hero").unwrap();
    let top_left = |frame| color_at(&pack, frame, [-0.5, -1.5]);
    // A fifth of the blue lies over the red.
    assert_eq!(
        Vec::from_iter(sheet.frames().map(top_left)),
        [[200, 0, 0, 255], [160, 0, 50, 255], [0; 4], [0; 4]]
    );
    assert_eq!(top_left(sheet.frame(3).unwrap().flip_x(true)), [0, 9, 0, 255]);
    assert!(sheet.frame(2).unwrap().quad().is_none() && sheet.frame(4).is_none());

    let all = sheet.clip("all").unwrap();
    assert_eq!(
        [0.0, 0.099, 0.1, 0.3, 0.999, 1.0, -0.1].map(|time| all.frame_at(time).number()),
        [0, 0, 1, 2, 3, 0, 3]
    );
}

#[test]
fn tags_play_in_their_direction_as_often_as_they_say() {
    let cases: [(_, _, _, &[u32], _); 8] = [
        ([2, 3], 0, 0, &[2, 3, 2, 3, 2, 3, 2, 3, 2], None),
        ([0, 1], 0, 2, &[0, 1, 0, 1], Some(0.6)),
        ([0, 2], 1, 1, &[2, 1, 0], Some(0.6)),
        ([0, 3], 2, 0, &[0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1], None),
        ([0, 2], 2, 1, &[0, 1, 2], Some(0.6)),
        ([0, 2], 2, 3, &[0, 1, 2, 1, 0, 1, 2], Some(1.4)),
        ([0, 2], 3, 2, &[2, 1, 0, 1, 2], Some(1.1)),
        ([3, 9], 2, 1, &[3], Some(0.4)),
    ];
    for (frames, direction, repeat, order, seconds) in cases {
        let pack = hero_pack(vec![tags(&[("z", [0, 0], 0, 0), ("go", frames, direction, repeat)])]);
        let clip =
            pack.definitions().clip(levelpack::ClipName { sheet: "hero", clip: "go" }).unwrap();
        assert_eq!((&*played(clip), clip.seconds()), (order, seconds));
        let end = seconds.unwrap_or(1e9);
        assert_eq!([clip.is_over(end - 0.001), clip.is_over(end)], [false, seconds.is_some()]);
    }
}

#[test]
fn slices_follow_their_keys_and_give_the_pivot() {
    let pack = hero_pack(vec![
        slice("hand", &[&[0, 0, 0, 1, 1, 1, 1]]),
        slice("sword", &[&[1, 1, -1, 5, 2], &[3, 0, 0, 0, 0]]),
        slice("pivot", &[&[0, 0, 1, 2, 1, 0, 1], &[2, 1, 1, 1, 1, 1, 0]]),
    ]);
    let frames = pack.definitions().sprite_sheet("hero").unwrap().frames();
    let pivots: Vec<[f32; 2]> = frames.clone().map(|frame| frame.pivot().into()).collect();
    assert_eq!(pivots, [[0.0, 2.0], [0.0, 2.0], [2.0, 1.0], [2.0, 1.0]]);
    let placed = frames.map(|frame| frame.at(Vec2::new(10.0, 20.0)).flip_x(frame.number() == 1));
    let swords = placed.clone().map(|frame| Some(frame.slice("sword")?.rect));
    let shown = [Rect::new(4.0, 17.0, 5.0, 2.0), Rect::new(9.0, 18.0, 5.0, 2.0)];
    assert_eq!(Vec::from_iter(swords), [None, Some(shown[0]), Some(shown[1]), None]);
    let hand = placed.clone().nth(1).unwrap().slice("hand").unwrap();
    assert_eq!(hand.pivot, Some(Vec2::new(9.0, 19.0)));
}

#[test]
fn a_sheet_is_cut_row_by_row_and_its_clips_are_listed() {
    let rest = "spacing = 1\nmargin = 2\nduration = 500\npivot = [0, 0]\nslices.body = [1, 1, 2, 2]
        [sprites.slime.clips]\nidle = [5, 0]
        hop = { frames = [1, 2, 4], durations = [10, 20, 30], direction = 'ping_pong', repeat = 2 }";
    for top in ["", "tiles = 'placed'\ntextures = 'external'"] {
        let pack = sandbox(&format!("{top}\n{SHEET}{rest}")).pack("m.tmx");
        let sheet = pack.definitions().sprite_sheet("slime").unwrap();
        let sources = sheet.frames().map(|frame| color_at(&pack, frame, [7.5, 0.5])[..2].to_vec());
        assert_eq!(Vec::from_iter(sources), [[9, 2], [18, 2], [27, 2], [9, 7], [18, 7], [27, 7]]);
        let [hop, idle] = ["hop", "idle"].map(|name| sheet.clip(name).unwrap());
        assert_eq!((played(hop), hop.seconds()), (vec![1, 2, 4, 2, 1], Some(0.09)));
        assert_eq!(played(idle), [5, 0, 5, 0, 5, 0]);
        assert_eq!(idle.frame_at(0.0).slice("body").unwrap().rect, Rect::new(1.0, 1.0, 2.0, 2.0));
    }
}

#[test]
fn a_frame_is_stored_without_its_margin_and_is_drawn_in_its_place() {
    let sandbox = sandbox("sprites.dot = 'dot.png'");
    let mut image = image::RgbaImage::new(3000, 40);
    image[(1507, 30)].0 = [1, 2, 3, 255];
    sandbox.write_image("dot.png", &image);
    let pack = sandbox.pack("m.tmx");
    let frame = pack.definitions().sprite_sheet("dot").unwrap().frame(0).unwrap();
    assert_eq!(frame.quad().unwrap().1.rect, Rect::new(6.0, -11.0, 3.0, 3.0));
    assert_eq!(color_at(&pack, frame, [7.5, -9.5]), [1, 2, 3, 255]);
}

#[test]
fn a_sprite_is_a_dependency_and_an_edit_reaches_a_running_game() {
    let sandbox = sandbox(SHEET);
    assert_eq!(sandbox.run("deps m.tmx").ok().stdout, "slime.png\n");
    sandbox.run("export m.tmx copy --sources").ok();
    let before = sandbox.pack("m.tmx");
    assert!(sandbox.pack("copy/m.tmx").as_bytes() == before.as_bytes());

    sandbox.write_image("slime.png", &image::RgbaImage::from_pixel(28, 11, image::Rgba([9; 4])));
    let changes = Changes::between(&before, &sandbox.pack("m.tmx")).unwrap();
    assert_eq!(changes.textures, Vec::from_iter(before.textures()));

    let dumped = &sandbox.dump("m.tmx", "")["sprites"][0];
    assert_eq!(dumped["clips"][0]["frames"][5], serde_json::json!([5, 100]));
    assert_eq!(dumped["frames"][0]["pivot"], serde_json::json!([4, 4]));
}

#[test]
fn mistakes_are_located_and_explained() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "clips.a = [6]",
            &["levelpack.toml, line 4", "frame 6 is not in \"slime.png\", whose last is 5"],
        ),
        ("clips.a = []", &["there are no frames"]),
        ("clips.a = { frames = [0, 1], durations = [5] }", &["each of the 2 frames"]),
        ("clips.a = { frames = [0, 1], durations = 4000000000 }", &["milliseconds in a round"]),
        (
            "clips.a = { frames = [0], direction = 'pingpong' }",
            &["levelpack.toml, line 4", "ping_pong"],
        ),
        ("margin = 30", &["levelpack.toml, line 3", "no frame of this size fits \"slime.png\""]),
        ("pivots = [1, 1]", &["levelpack.toml, line 4", "unknown key \"pivots\""]),
    ];
    for (line, phrases) in cases {
        sandbox(&format!("{SHEET}{line}")).run("check m.tmx").fails_with(phrases);
    }

    let sandbox = sandbox("atlas_size = 64\nsprites = { big = 'big.png', hero = 'hero.aseprite' }");
    sandbox.write_image("big.png", &coordinates_image(63, 1));
    sandbox.write("hero.aseprite", hero(vec![tags(&[("a", [0, 0], 0, 0); 2])]));
    sandbox
        .run("check m.tmx")
        .fails_with(&["larger than an atlas page", "several tags named \"a\""]);
}

#[test]
fn a_missing_sheet_is_an_error_or_else_a_placeholder_with_its_clips() {
    let sandbox = sandbox(&format!("{SHEET}clips.a = [3]").replace("slime.png", "lost.png"));
    sandbox.run("check m.tmx").fails_with(&["sprite \"lost.png\" is missing", "--allow-missing"]);
    sandbox.build("m.tmx", "--allow-missing").ok();
    let pack = Pack::read(sandbox.path("out.lpk")).unwrap();
    let frame = pack.definitions().sprite_sheet("slime").unwrap().clip("a").unwrap().frame_at(0.0);
    assert_eq!(color_at(&pack, frame, [-3.5, -3.5]), [255, 0, 255, 255]);
}

#[test]
fn no_damage_to_an_aseprite_file_makes_the_compiler_panic() {
    let sandbox = sandbox("sprites.hero = 'hero.aseprite'");
    let whole =
        hero(vec![tags(&[("go", [0, 3], 2, 3)]), slice("pivot", &[&[0, 0, 1, 2, 1, 0, 1]])]);
    let mut refused = 0;
    for at in 128..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 0xff;
        sandbox.write("hero.aseprite", bytes);
        refused += usize::from(
            levelpack_compiler::Compiler::new(sandbox.path("m.tmx")).compile().is_err(),
        );
    }
    assert!(refused > 40, "{refused}");
}
