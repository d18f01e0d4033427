//! Random maps in every layout, against Tiled's `tmxrasterizer`.

use std::fmt::Write;
use std::path::Path;

use super::comparison::compare;
use super::{has_program, sandbox};
use crate::support::{Sandbox, coordinates_image};

/// Gids 1 to 16 fill a cell, 17 to 20 are larger and shifted, and 21 and 24 are of a collection.
const TILESETS: &str = r#"
<tileset firstgid="1" name="cells" tilewidth="16" tileheight="12" spacing="2" margin="1">
 <image source="cells.png" width="72" height="56" trans="0505c8"/>
</tileset>
<tileset firstgid="17" name="large" tilewidth="20" tileheight="26">
 <tileoffset x="-3" y="2"/><image source="large.png" width="40" height="52"/>
</tileset>
<tileset firstgid="21" name="collection" tilewidth="22" tileheight="18" columns="0">
 <tile id="0"><image source="wide.png" width="22" height="8"/></tile>
 <tile id="3"><image source="tall.png" width="6" height="18"/></tile>
</tileset>"#;

fn sandbox_with_art() -> Sandbox {
    let sandbox = sandbox();
    let art =
        [("cells", 72, 56, 200), ("large", 40, 52, 150), ("wide", 22, 8, 100), ("tall", 6, 18, 50)];
    for (name, width, height, blue) in art {
        let mut image = coordinates_image(width, height);
        image.pixels_mut().for_each(|pixel| pixel[2] = blue);
        sandbox.write_image(&format!("{name}.png"), &image);
    }
    sandbox
}

/// Random tiles, a third of the cells empty, with any of the bits of `flags`.
fn random_cells(random: &mut fastrand::Rng, count: usize, flags: u32) -> String {
    let mut cell = |_| match random.choice([1, 6, 11, 16, 17, 20, 21, 24, 0, 0, 0, 0]).unwrap() {
        0 => "0".to_owned(),
        gid => (gid | random.u32(..) & flags).to_string(),
    };
    (0..count).map(&mut cell).collect::<Vec<_>>().join(",")
}

/// The attributes of each way to lay out and order cells, and the flags that keep pixels whole.
fn layouts() -> Vec<(String, u32)> {
    let orders = ["right-down", "right-up", "left-down", "left-up"];
    let mut all = orders
        .map(|order| (format!(r#"orientation="orthogonal" renderorder="{order}""#), 7 << 29))
        .to_vec();
    all.push((r#"orientation="isometric""#.into(), 7 << 29));
    for (orientation, flags) in [("staggered", 7 << 29), ("hexagonal", 3 << 30)] {
        for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
            let stagger =
                format!(r#"staggeraxis="{axis}" staggerindex="{index}" hexsidelength="6""#);
            all.push((format!(r#"orientation="{orientation}" {stagger}"#), flags));
        }
    }
    all
}

fn matches(sandbox: &Sandbox, map: &str, tolerance: u8) -> Result<(), String> {
    sandbox.write("map.tmx", map);
    compare(sandbox, Path::new("map.tmx"), Path::new("map.tmx"), tolerance)
}

/// `layers` is given a source of randomness, and the flags that it may use.
fn every_layout_matches(
    attributes: &str,
    tolerance: u8,
    layers: impl Fn(&mut fastrand::Rng, u32) -> String,
) {
    if !has_program("tmxrasterizer") {
        return;
    }
    let (sandbox, mut random, mut wrong) =
        (sandbox_with_art(), fastrand::Rng::with_seed(1), Vec::new());
    for (layout, flags) in layouts() {
        let layers = layers(&mut random, flags);
        let map = format!(
            r#"<map {layout} {attributes} width="9" tilewidth="16" tileheight="12">{TILESETS}{layers}</map>"#
        );
        wrong
            .extend(matches(&sandbox, &map, tolerance).err().map(|why| format!("{layout}: {why}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn random_layer(random: &mut fastrand::Rng, flags: u32, attributes: &str) -> String {
    let cells = random_cells(random, 63, flags);
    format!(
        r#"<layer width="9" height="7" {attributes}><data encoding="csv">{cells}</data></layer>"#
    )
}

#[test]
fn flipped_and_overlapping_tiles_match_in_every_layout() {
    every_layout_matches(r#"height="7""#, 0, |random, flags| {
        random_layer(random, flags, "")
            + &random_layer(random, flags, r#"offsetx="5" offsety="-3""#)
    });
}

#[test]
fn infinite_maps_match_in_every_layout() {
    if crate::support::skips_slow_test() {
        return;
    }
    // `tmxrasterizer` cuts off an isometric map, unless its height is its first row plus its last.
    every_layout_matches(r#"infinite="1" height="16""#, 0, |random, flags| {
        let mut chunks = String::new();
        for (x, y) in [(0, -16), (-16, -16), (-16, 16)] {
            let cells = random_cells(random, 256, flags);
            write!(chunks, r#"<chunk x="{x}" y="{y}" width="16" height="16">{cells}</chunk>"#)
                .unwrap();
        }
        format!(
            r#"<layer width="9" height="7"><data encoding="csv">{chunks}</data></layer>
            <imagelayer><image source="large.png"/></imagelayer>
            <objectgroup><object id="1" gid="18" x="-48" y="24"/></objectgroup>"#
        )
    });
}

#[test]
fn tinted_and_translucent_groups_match_in_every_layout() {
    every_layout_matches(r#"height="7""#, 2, |random, flags| {
        let ground =
            r#"<imagelayer repeatx="1" repeaty="1"><image source="large.png"/></imagelayer>"#;
        let inner =
            random_layer(random, flags, r##"opacity="0.8" tintcolor="#ff80c0" offsetx="-2""##);
        let hidden = random_layer(random, flags, "");
        format!(
            r##"{ground}<group opacity="0.75" tintcolor="#c0ffe0" offsetx="6" offsety="4">{inner}</group>
            <group visible="0">{hidden}</group>"##
        )
    });
}

#[test]
fn tile_objects_match_in_every_layout() {
    every_layout_matches(r#"height="7""#, 0, |random, _| {
        let mut objects = String::new();
        for id in 1..30 {
            let gid = random.choice([2, 17, 21, 24]).unwrap() | random.u32(..) & 3 << 30;
            let (x, y, rotation) =
                (random.u32(..16) * 6, random.u32(..16) * 6, random.u32(..4) * 90);
            write!(
                objects,
                r#"<object id="{id}" gid="{gid}" x="{x}" y="{y}" rotation="{rotation}"/>"#
            )
            .unwrap();
        }
        format!(r#"<objectgroup offsetx="3">{objects}</objectgroup>"#)
    });
}

#[test]
fn rotated_and_scaled_objects_match_in_every_alignment() {
    if !has_program("tmxrasterizer") {
        return;
    }
    let (sandbox, mut wrong) = (sandbox_with_art(), Vec::new());
    let alignments =
        "unspecified topleft top topright left center right bottomleft bottom bottomright";
    for (alignment, step) in alignments.split(' ').zip(0_u32..) {
        let orientation = if step % 2 == 0 { "isometric" } else { "orthogonal" };
        let (gid, rotation) = (2 | step << 30, 37 * step);
        let map = format!(
            r#"<map orientation="{orientation}" width="20" height="20" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="large" tilewidth="20" tileheight="26" objectalignment="{alignment}">
             <tileoffset x="-3" y="2"/><image source="large.png" width="40" height="52"/>
            </tileset>
            <objectgroup><object id="1" gid="{gid}" x="160" y="160" width="100" height="78" rotation="{rotation}"/></objectgroup>
            </map>"#
        );
        wrong.extend(matches(&sandbox, &map, 0).err().map(|why| format!("{alignment}: {why}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn hexagons_turned_by_sixths_match() {
    if !has_program("tmxrasterizer") {
        return;
    }
    let sandbox = sandbox();
    sandbox.write_image("hex.png", &coordinates_image(60, 60));
    let cells: Vec<_> = (0..16_u32).map(|flags| (flags << 28 | 1).to_string()).collect();
    let map = format!(
        r#"<map orientation="hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="30" width="4" height="4" tilewidth="60" tileheight="60">
        <tileset firstgid="1" name="hex" tilewidth="60" tileheight="60"><image source="hex.png"/></tileset>
        <layer width="4" height="4"><data encoding="csv">{}</data></layer></map>"#,
        cells.join(",")
    );
    matches(&sandbox, &map, 0).unwrap();
}
