//! Random numbers and noise that depend only on a seed and a cell.

use crate::Cell;

/// A number below `count`, or 0 if that is 0.
#[inline]
pub(super) fn roll(seed: i32, cell: Cell, count: u32) -> u32 {
    let x = cell.x.wrapping_mul(374_761_393);
    let mixed = seed.wrapping_add(x).wrapping_add(cell.y.wrapping_mul(668_265_263));
    // The editor multiplies as floats, and the rounding decides which tiles it picks.
    let mixed = (f64::from(mixed ^ mixed >> 13) * 1_274_126_177.0) as i64 as i32;
    (mixed ^ mixed >> 16).cast_unsigned().checked_rem(count).unwrap_or(0)
}

/// Gradient noise around 0. Each octave has half the weight and twice the frequency of the last.
pub(super) fn noise(seed: i32, cell: Cell, scale: f32, octaves: u8) -> f32 {
    let (mut sum, mut weight, mut point) = (0.0, 1.0, [cell.x, cell.y].map(|at| at as f32 * scale));
    for octave in 0..octaves {
        sum += weight * octave_at(seed.wrapping_add(octave.into()), point);
        (weight, point) = (weight * 0.5, point.map(|at| at * 2.0));
    }
    sum
}

fn octave_at(seed: i32, point: [f32; 2]) -> f32 {
    let [left, top] = point.map(crate::math::floor);
    let [x, y] = [point[0] - left as f32, point[1] - top as f32];
    let slope = |right: i32, down: i32| {
        let corner = Cell::new(left.wrapping_add(right), top.wrapping_add(down));
        let [along_x, along_y] = gradient(seed, corner);
        along_x * (x - right as f32) + along_y * (y - down as f32)
    };
    let blend =
        |from: f32, to: f32, t: f32| from + t * t * t * (t * (t * 6.0 - 15.0) + 10.0) * (to - from);
    blend(blend(slope(0, 0), slope(1, 0), x), blend(slope(0, 1), slope(1, 1), x), y)
}

/// Each component is from -1 to 1.
fn gradient(seed: i32, corner: Cell) -> [f32; 2] {
    let [x, y] = [corner.x, corner.y].map(i32::cast_unsigned);
    let mixed = seed.cast_unsigned() ^ x.wrapping_mul(0x85eb_ca6b) ^ y.wrapping_mul(0xc2b2_ae35);
    let [.., x, y] = (mixed ^ mixed >> 15).wrapping_mul(0x9e37_79b1).to_le_bytes();
    [x, y].map(|byte| f32::from(byte) * (1.0 / 127.5) - 1.0)
}
