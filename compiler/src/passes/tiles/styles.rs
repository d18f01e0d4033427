//! The distinct ways in which a layer's tiles are drawn.

use levelpack::format::{Playback, StoredStyle};
use levelpack::{Color, Orientation, Quad, Rect, Vec2};
use rustc_hash::FxHashMap;

use crate::model::{Layer, Tile, rotation_axes};
use crate::passes::extent::Extent;

const UNMADE: u32 = u32::MAX;

pub(super) struct Styles {
    pub(super) stored: Vec<StoredStyle>,
    /// Where each style draws, measured from a tile's cell. The shift in the tile's code is not
    /// included.
    pub(super) extents: Vec<Extent>,
    /// For opaque tiles with no shift: by the layer's style, and then by whether they are animated.
    usual: Vec<[u32; 2]>,
    others: FxHashMap<(u16, bool, u8, [u32; 2]), u32>,
}

impl Styles {
    pub(super) fn new(layer: &Layer) -> Self {
        let usual = vec![[UNMADE; 2]; layer.styles.len()];
        Self { stored: Vec::new(), extents: Vec::new(), usual, others: FxHashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.stored.len()
    }

    /// The stored style that has been made for opaque tiles with no shift.
    #[inline]
    pub(super) fn usual(&self, style: u16, is_animated: bool) -> u32 {
        self.usual[usize::from(style)][usize::from(is_animated)]
    }

    #[inline]
    pub(super) fn of_tile(
        &mut self,
        tile: &Tile,
        is_animated: bool,
        shift: Vec2,
        layer: &Layer,
    ) -> u32 {
        let is_usual = tile.alpha == u8::MAX && shift == Vec2::ZERO;
        let known = if is_usual {
            &mut self.usual[usize::from(tile.style)][usize::from(is_animated)]
        } else {
            let key = (tile.style, is_animated, tile.alpha, [shift.x, shift.y].map(f32::to_bits));
            self.others.entry(key).or_insert(UNMADE)
        };
        if *known != UNMADE {
            return *known;
        }
        *known = self.stored.len() as u32;
        self.add_for_tile(tile, is_animated, shift, layer)
    }

    #[cold]
    fn add_for_tile(&mut self, tile: &Tile, is_animated: bool, shift: Vec2, layer: &Layer) -> u32 {
        let style = &layer.styles[usize::from(tile.style)];
        let transform = style.transform(Vec2::ZERO);
        let frame_box = style.frame_box.filter(|_| is_animated);
        let rect =
            frame_box.map_or(style.rect, |size| Rect::at(style.rect.center() - size * 0.5, size));
        let corners = rect.corners().map(|at| transform.map_or(at, |turn| turn.apply(at)));
        let stored = StoredStyle {
            shift,
            rect,
            color: layer.shade(Color::WHITE, f32::from(tile.alpha) / 255.0),
            bits: Quad::style_bits(style.orientation, tile.alpha),
            playback: Playback::new(is_animated, frame_box.is_some()) as u16,
            turn: transform.map_or(Vec2::ZERO, |_| rotation_axes(style.rotation, Vec2::ONE)[0]),
        };
        self.add(stored, Rect::around(corners).moved(shift))
    }

    /// The style of a square that fills its cell.
    pub(super) fn add_square(&mut self, color: Color, layer: &Layer) -> u32 {
        let rect = Rect::at(Vec2::ZERO, layer.lattice.cell_size());
        let bits = Quad::style_bits(Orientation::default(), 0);
        self.add(StoredStyle { rect, color: layer.shade(color, 1.0), bits, ..<_>::default() }, rect)
    }

    fn add(&mut self, style: StoredStyle, drawn: Rect) -> u32 {
        self.stored.push(style);
        self.extents.push(Extent::of(drawn));
        self.stored.len() as u32 - 1
    }
}
