//! Draws as a GPU does: a pixel is covered if its centre is, and is blended in 8-bit sRGB.

use image::{Rgba, RgbaImage};
use levelpack::{Color, Filter, Vec2, Vertex};

/// Settles a sample that falls just on the line between two pixels, whatever the rounding.
/// With this sign, a picture that starts at half a pixel is drawn where Tiled draws it.
const NUDGE: f64 = -1.0 / 1024.0;

type Point = [f64; 2];

pub(super) struct Sampler {
    pub(super) image: RgbaImage,
    pub(super) filter: Filter,
}

impl Sampler {
    fn sample(&self, [u, v]: Point) -> [f32; 4] {
        let (width, height) = self.image.dimensions();
        let texel = |x: f64, y: f64| {
            self.image[((x as u32).min(width - 1), (y as u32).min(height - 1))].0.map(f32::from)
        };
        let (x, y) = (u * f64::from(width), v * f64::from(height));
        if self.filter == Filter::Nearest {
            return texel(x, y);
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let mix = |a: [f32; 4], b: [f32; 4], part: f64| {
            std::array::from_fn(|at| a[at] + (b[at] - a[at]) * part as f32)
        };
        let row = |y: f64| mix(texel(left, y), texel(left + 1.0, y), x - 0.5 - left);
        mix(row(top), row(top + 1.0), y - 0.5 - top)
    }
}

/// A picture, and the camera that it is seen through.
pub(super) struct Target {
    pub(super) image: RgbaImage,
    center: Vec2,
    /// The sine and cosine of the camera's angle, times the zoom.
    turn: Point,
}

impl Target {
    pub(super) fn new(image: RgbaImage, center: Vec2, zoom: f32, (sin, cos): (f32, f32)) -> Self {
        Self { image, center, turn: [sin, cos].map(|value| f64::from(value * zoom)) }
    }

    pub(super) fn clear(&mut self, color: Color) {
        self.image.pixels_mut().for_each(|pixel| *pixel = Rgba(color.into()));
    }

    fn on_screen(&self, point: Vec2) -> Point {
        let (x, y) = (
            f64::from(point.x) - f64::from(self.center.x),
            f64::from(point.y) - f64::from(self.center.y),
        );
        let ([sin, cos], (width, height)) = (self.turn, self.image.dimensions());
        [x * cos + y * sin + f64::from(width) / 2.0, y * cos - x * sin + f64::from(height) / 2.0]
    }

    /// Calls `shade` with the centre of each pixel in the box around `corners`, and blends in the
    /// colour that it gives.
    fn cover(&mut self, corners: &[Point], shade: impl Fn(Point) -> Option<[f32; 4]>) {
        let range = |axis: usize, limit: u32| {
            let along = corners.iter().map(|corner| corner[axis]);
            along.clone().fold(f64::MAX, f64::min) as u32
                ..(along.fold(0.0, f64::max).ceil() as u32).min(limit)
        };
        for y in range(1, self.image.height()) {
            for x in range(0, self.image.width()) {
                if let Some(color) = shade([f64::from(x) + 0.5 + NUDGE, f64::from(y) + 0.5 + NUDGE])
                {
                    blend(&mut self.image[(x, y)], color);
                }
            }
        }
    }

    pub(super) fn quad(&mut self, vertices: [Vertex; 4], sampler: Option<&Sampler>) {
        let corners = vertices.map(|vertex| self.on_screen(vertex.position));
        let [origin, right, _, down] = corners;
        let (across, along) = (minus(right, origin), minus(down, origin));
        let area = cross(across, along);
        let [uv, uv_right, _, uv_down] =
            vertices.map(|vertex| [vertex.uv.x, vertex.uv.y].map(f64::from));
        let tint = <[u8; 4]>::from(vertices[0].color).map(|channel| f32::from(channel) / 255.0);
        self.cover(&corners, |pixel| {
            let from_origin = minus(pixel, origin);
            let (s, t) = (cross(from_origin, along) / area, cross(across, from_origin) / area);
            ((0.0..1.0).contains(&s) && (0.0..1.0).contains(&t)).then(|| {
                let at = [0, 1].map(|axis| {
                    uv[axis] + (uv_right[axis] - uv[axis]) * s + (uv_down[axis] - uv[axis]) * t
                });
                let texel = sampler.map_or([255.0; 4], |sampler| sampler.sample(at));
                std::array::from_fn(|channel| texel[channel] * tint[channel])
            })
        });
    }

    pub(super) fn polygon(&mut self, points: &[Vec2], color: Color) {
        let corners: Vec<_> = points.iter().map(|&point| self.on_screen(point)).collect();
        self.fill(&corners, color);
    }

    /// A line that is `width` pixels of the picture wide, lying to the right of its direction.
    pub(super) fn line(&mut self, [from, to]: [Vec2; 2], width: f64, color: Color) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        let [x, y] = minus(to, from);
        let left = [y, -x].map(|along| along * width / x.hypot(y));
        self.fill(&[from, to, minus(to, left), minus(from, left)], color);
    }

    fn fill(&mut self, corners: &[Point], color: Color) {
        self.cover(corners, |[x, y]| {
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let crossed = edges.filter(|(a, b)| {
                (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
            });
            (crossed.count() % 2 == 1).then(|| <[u8; 4]>::from(color).map(f32::from))
        });
    }
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// Source over, with straight alpha. Channels are from 0 to 255.
fn blend(under: &mut Rgba<u8>, over: [f32; 4]) {
    let own = over[3] / 255.0;
    let kept = f32::from(under[3]) / 255.0 * (1.0 - own);
    if own > 0.0 {
        for channel in 0..3 {
            under[channel] = ((over[channel] * own + f32::from(under[channel]) * kept)
                / (own + kept)
                + 0.5) as u8;
        }
        under[3] = ((own + kept) * 255.0 + 0.5) as u8;
    }
}
