//! Aseprite's blend modes. Its own arithmetic rounds more often, so a channel may differ by one.

use aseprite_loader::binary::blend_mode::BlendMode;

use crate::images::blend::{over, scale};

/// Channels from 0 to 1.
type Rgb = [f32; 3];

pub(super) fn blend(under: [u8; 4], top: [u8; 4], mode: BlendMode) -> [u8; 4] {
    let normal = over(under, top);
    if mode == BlendMode::Normal || under[3] == 0 {
        return normal;
    }
    let fractions = |[r, g, b, _]: [u8; 4]| [r, g, b].map(|channel| f32::from(channel) / 255.0);
    let [r, g, b] =
        mix(fractions(under), fractions(top), mode).map(|own| (own * 255.0 + 0.5) as u8);
    let full = over(under, [r, g, b, top[3]]);
    // The mode fades to normal where there is little under it.
    let toward_full = |from: [u8; 4], part: u8| {
        std::array::from_fn(|at| {
            let step = scale(from[at].abs_diff(full[at]), part);
            if full[at] > from[at] { from[at] + step } else { from[at] - step }
        })
    };
    toward_full(toward_full(normal, under[3]), scale(under[3], top[3]))
}

fn mix(under: Rgb, top: Rgb, mode: BlendMode) -> Rgb {
    match mode {
        BlendMode::Hue => with_luminosity(with_saturation(top, under), under),
        BlendMode::Saturation => with_luminosity(with_saturation(under, top), under),
        BlendMode::Color => with_luminosity(top, under),
        BlendMode::Luminosity => with_luminosity(under, top),
        _ => std::array::from_fn(|at| mix_channel(under[at], top[at], mode)),
    }
}

fn mix_channel(under: f32, top: f32, mode: BlendMode) -> f32 {
    let ratio = |part: f32, whole: f32| if part == 0.0 { 0.0 } else { (part / whole).min(1.0) };
    match mode {
        BlendMode::Multiply => under * top,
        BlendMode::Screen => under + top - under * top,
        BlendMode::Overlay => mix_channel(top, under, BlendMode::HardLight),
        BlendMode::Darken => under.min(top),
        BlendMode::Lighten => under.max(top),
        BlendMode::ColorDodge => ratio(under, 1.0 - top),
        BlendMode::ColorBurn => 1.0 - ratio(1.0 - under, top),
        BlendMode::HardLight if top < 0.5 => under * 2.0 * top,
        BlendMode::HardLight => mix_channel(under, 2.0 * top - 1.0, BlendMode::Screen),
        BlendMode::SoftLight if top <= 0.5 => under - (1.0 - 2.0 * top) * under * (1.0 - under),
        BlendMode::SoftLight => {
            let lifted = if under <= 0.25 {
                ((16.0 * under - 12.0) * under + 4.0) * under
            } else {
                under.sqrt()
            };
            under + (2.0 * top - 1.0) * (lifted - under)
        }
        BlendMode::Difference => (under - top).abs(),
        BlendMode::Exclusion => under + top - 2.0 * under * top,
        BlendMode::Addition => (under + top).min(1.0),
        BlendMode::Subtract => (under - top).max(0.0),
        BlendMode::Divide => ratio(under, top),
        _ => top,
    }
}

fn luminosity([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((least, most), (low, high)) = (extremes(color), extremes(model));
    color.map(|own| if most > least { (own - least) * (high - low) / (most - least) } else { 0.0 })
}

fn with_luminosity(color: Rgb, model: Rgb) -> Rgb {
    let wanted = luminosity(model);
    let moved = color.map(|own| own + wanted - luminosity(color));
    // A colour that has left the range is pulled towards its grey.
    let kept = match extremes(moved) {
        (least, _) if least < 0.0 => wanted / (wanted - least),
        (_, most) if most > 1.0 => (1.0 - wanted) / (most - wanted),
        _ => 1.0,
    };
    moved.map(|own| wanted + (own - wanted) * kept)
}
