//! Compares a render with that of Tiled's `tmxrasterizer`.

use std::path::Path;

use levelpack::{Camera, Level, Pack, Rect, Vec2};

use super::program;
use crate::support::{Output, Sandbox};

/// Pixels must be equal, but for `tolerance` in each channel, and 0.5% of those of each picture
/// that is rotated or scaled. Tiled draws `reference`, which should look like `map`.
pub fn compare(
    sandbox: &Sandbox,
    map: &Path,
    reference: &Path,
    tolerance: u8,
) -> Result<(), String> {
    Output::of(
        program("tmxrasterizer", sandbox).arg("--no-smoothing").arg(reference).arg("tiled.png"),
    )
    .ok();
    let theirs = image::open(sandbox.path("tiled.png")).unwrap().into_rgba8();
    sandbox.build(map, "").ok();
    let ours = sandbox.render("--parts image,tiles,entities");
    let level = Pack::read(sandbox.path("out.lpk")).unwrap().first_level().unwrap();
    assert!(theirs.iter().any(|&channel| channel > 0), "{reference:?} is blank");

    // Tiled grows its picture by the offsets of the layers.
    let offsets = || level.layers().map(|layer| layer.offset());
    let before = offsets().fold(Vec2::ZERO, |most, offset| most.max(-offset));
    let after = offsets().fold(Vec2::ZERO, Vec2::max);
    let [left, top, right, bottom] =
        [before.x, before.y, after.x, after.y].map(|at| at.ceil() as u32);
    assert_eq!(
        theirs.dimensions(),
        (left + ours.width() + right, top + ours.height() + bottom),
        "{map:?}"
    );

    let (mut allowances, mut wrong) = (allowances(&level), Vec::new());
    let width = ours.width() as usize;
    let their_rows = theirs.chunks(4 * theirs.width() as usize).skip(top as usize);
    for (y, (our_row, their_row)) in ours.chunks(4 * width).zip(their_rows).enumerate() {
        let their_row = &their_row[4 * left as usize..][..4 * width];
        for x in (0..width).take_while(|_| our_row != their_row) {
            let (own, other) = (&our_row[4 * x..4 * x + 4], &their_row[4 * x..4 * x + 4]);
            if own == other || distance(own, other) <= tolerance {
                continue;
            }
            let pixel = Rect::new(x as f32, y as f32, 1.0, 1.0);
            match allowances.iter_mut().find(|(bounds, left)| *left > 0 && bounds.touches(pixel)) {
                Some((_, left)) => *left -= 1,
                None => wrong.push((x, y)),
            }
        }
    }
    wrong
        .first()
        .map_or(Ok(()), |first| Err(format!("{} pixels differ, from {first:?}", wrong.len())))
}

/// Tiled draws with premultiplied alpha, which keeps little of a faint pixel's own colour.
fn distance(a: &[u8], b: &[u8]) -> u8 {
    let [a, b] = [a, b].map(|pixel| {
        let times_alpha =
            |channel: u8| (f32::from(channel) * f32::from(pixel[3]) / 255.0 + 0.5) as u8;
        [times_alpha(pixel[0]), times_alpha(pixel[1]), times_alpha(pixel[2]), pixel[3]]
    });
    (0..4).map(|at| a[at].abs_diff(b[at])).max().unwrap()
}

/// The bounds of each quad that is scaled or slanted, and how many of its pixels may differ.
fn allowances(level: &Level) -> Vec<(Rect, u32)> {
    let camera = Camera::over(Rect::at(Vec2::ZERO, level.size())).without_parallax();
    let mut all = Vec::new();
    for layer in level.layers() {
        for draw in layer.draws(&camera).filter(|draw| draw.texture().is_some()) {
            let (axis, area) = (draw.transform().x_axis, |rect: Rect| rect.width * rect.height);
            for quad in draw.quads() {
                if axis.x * axis.y != 0.0 || area(quad.rect) != area(quad.source.into()) {
                    let bounds = Rect::around(draw.vertices(quad).map(|vertex| vertex.position));
                    all.push((bounds, area(quad.rect) as u32 / 200));
                }
            }
        }
    }
    all
}
