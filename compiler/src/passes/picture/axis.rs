//! Cuts a picture along one axis: to a clip, and to whole pixels.

/// Maps one axis of a sprite to one axis of the layer.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// The sprite's coordinate `s` is drawn at `origin + s * scale`.
    origin: f64,
    scale: f64,
    /// The coordinates of the sprite that are seen.
    seen: [f64; 2],
}

/// Whole pixels of a sprite, and where they are drawn.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) first: u16,
    pub(super) pixels: u16,
    pub(super) from: f32,
    pub(super) to: f32,
}

impl Axis {
    /// Each pair is a start and a length.
    pub(super) fn new(drawn: [f32; 2], source: [f32; 2], flipped: bool, seen: [f32; 2]) -> Self {
        let [drawn, source, seen] = [drawn, source, seen].map(|pair| pair.map(f64::from));
        let scale = drawn[1] / source[1] * if flipped { -1.0 } else { 1.0 };
        let origin = drawn[0] + if flipped { drawn[1] } else { 0.0 } - source[0] * scale;
        let [a, b] = [seen[0], seen[0] + seen[1]].map(|at| {
            let exact = (at - origin) / scale;
            // What is only rounding must not become a sliver.
            if (exact - exact.round()).abs() < 1e-3 { exact.round() } else { exact }
        });
        Self { origin, scale, seen: [a.min(b), a.max(b)] }
    }

    /// For a sprite that is `len` pixels long.
    pub(super) fn stretches(self, len: u16) -> impl Iterator<Item = Stretch> {
        let (start, end) = (self.seen[0].max(0.0), self.seen[1].min(len.into()));
        let first_whole = start.ceil().min(end);
        let last_whole = end.floor().max(first_whole);
        let parts = [[start, first_whole], [first_whole, last_whole], [last_whole, end]];
        parts.into_iter().filter(move |[from, to]| start < end && from < to).map(
            move |[from, to]| {
                let [a, b] = [from, to].map(|at| (self.origin + at * self.scale) as f32);
                let (first, pixels) = (from.floor() as u16, (to.ceil() - from.floor()) as u16);
                Stretch { first, pixels, from: a.min(b), to: a.max(b) }
            },
        )
    }
}
