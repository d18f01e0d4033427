//! Puts one straight-alpha pixel over another.

/// The product of two fractions of 255.
pub(crate) fn scale(value: u8, fraction: u8) -> u8 {
    ((u32::from(value) * u32::from(fraction) + 127) / 255) as u8
}

pub(crate) fn over(under: [u8; 4], top: [u8; 4]) -> [u8; 4] {
    if top[3] == 0 {
        return under;
    }
    let alpha = top[3] + (under[3] - scale(under[3], top[3]));
    let mix = |at: usize| {
        let (from, to) = (i32::from(under[at]), i32::from(top[at]));
        (from + (to - from) * i32::from(top[3]) / i32::from(alpha)) as u8
    };
    [mix(0), mix(1), mix(2), alpha]
}
