//! The least and the most of what a plane's tiles have, which make the plane's record.

use levelpack::format::{Plane, Playback, Slots};
use levelpack::{Cell, Part, Vec2};

use super::Codes;
use super::planes::{LayerPlanes, Placed};
use super::styles::Styles;
use crate::model::Layer;
use crate::passes::extent::Extent;

/// A tile's number, style, shift in x and y, and slot.
type Measures = [i32; 6];

pub(super) struct Outline {
    least: Measures,
    most: Measures,
    rise: u8,
    /// Where the tiles are drawn, from the corners of their cells.
    drawn: Extent,
    flags: u32,
    last_look: Option<(u16, [i16; 2])>,
}

impl Outline {
    pub(super) fn new(first: &Placed, styles: &Styles) -> Self {
        let (own, drawn) = (measures(first), first.extent(styles));
        Self { least: own, most: own, rise: first.rise, drawn, flags: 0, last_look: None }
    }

    /// `None` if there are no tiles.
    pub(super) fn of(tiles: &[Placed], styles: &Styles) -> Option<Self> {
        let mut outline = Self::new(tiles.first()?, styles);
        tiles.iter().for_each(|tile| outline.add(tile, styles));
        Some(outline)
    }

    #[inline]
    pub(super) fn add(&mut self, tile: &Placed, styles: &Styles) {
        self.widen(measures(tile), measures(tile));
        if self.last_look != Some((tile.style, tile.shift)) {
            self.last_look = Some((tile.style, tile.shift));
            let style = &styles.stored[tile.style as usize];
            self.flags |=
                if style.playback == Playback::Still as u16 { 0 } else { Plane::ANIMATED };
            self.flags |= if style.turn == Vec2::ZERO { 0 } else { Plane::TURNED };
            self.drawn = self.drawn.union(tile.extent(styles));
        }
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        self.widen(other.least, other.most);
        Self { drawn: self.drawn.union(other.drawn), flags: self.flags | other.flags, ..self }
    }

    #[inline]
    fn widen(&mut self, least: Measures, most: Measures) {
        self.least = std::array::from_fn(|at| self.least[at].min(least[at]));
        self.most = std::array::from_fn(|at| self.most[at].max(most[at]));
    }

    /// The first and the last slot of the block that holds the tiles.
    pub(super) fn block(&self) -> [Cell; 2] {
        [self.least, self.most].map(|[.., x, y]| Cell::new(x, y))
    }

    /// The plane's record, but for its spans.
    pub(super) fn plane(
        &self,
        part: Part,
        all: &LayerPlanes,
        layer: &Layer,
        codes: Codes,
    ) -> Plane {
        let Self { mut least, most, drawn, mut flags, .. } = *self;
        // Styles count from 0.
        least[1] = 0;
        let mut widths: [u8; 4] =
            std::array::from_fn(|field| 32 - (most[field] - least[field]).leading_zeros() as u8);
        let width: u8 = widths.iter().sum();
        if codes == Codes::WholeBytes && width <= 48 {
            widths[usize::from(widths[0] > 8)] += width.next_multiple_of(8) - width;
        }
        let mut plane = Plane {
            part: part as u16,
            rise: self.rise.into(),
            widths,
            least_number: least[0] as u32,
            least_shift: [least[2] as i16, least[3] as i16],
            overhang: [Vec2::ZERO - drawn.min, drawn.max - layer.lattice.cell_size()]
                .map(|beyond| beyond.max(Vec2::ZERO)),
            ..Plane::default()
        };
        plane.bounds =
            plane.drawn_around(Slots::new(&layer.lattice, all.reversed).around(self.block()));
        if layer.clip.is_some_and(|clip| !Extent::of(clip).holds(Extent::of(plane.bounds))) {
            flags |= Plane::CLIPPED;
        }
        Plane { flags: flags | if all.overlaps { Plane::OVERLAPPING } else { 0 }, ..plane }
    }
}

#[inline]
fn measures(tile: &Placed) -> Measures {
    let [right, down] = tile.shift;
    [tile.number.0 as i32, tile.style.into(), right.into(), down.into(), tile.slot.x, tile.slot.y]
}
