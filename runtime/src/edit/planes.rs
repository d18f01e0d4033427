//! The planes of an edited layer: the saved ones, and any more that its new tiles need.

use std::vec::Vec;

use super::placed::Placed;
use crate::draw::Playback;
use crate::format::NONE;
use crate::tiles::Plane;
use crate::{Layer, Part, Rect, TextureId, Vec2};

/// No layer gets more planes than this. Tiles that would need more share the last.
pub(super) const MOST_PLANES: usize = 1 << 12;

#[derive(Clone)]
pub(super) struct Planes {
    /// The first has the squares.
    pub(super) all: Vec<Plane>,
    /// For each plane, the texture that has all its tiles, if it can be one draw.
    pub(super) textures: Vec<Option<TextureId>>,
    /// Whether tiles of different cells may overlap.
    pub(super) overlap: bool,
}

impl Planes {
    pub(super) fn new(saved: Layer) -> Self {
        let squares = Plane { part: Part::Grid as u16, ..Plane::default() };
        let added = (saved.first_plane() > 0).then_some(&squares);
        let all: Vec<_> =
            added.into_iter().chain(saved.planes()).take(MOST_PLANES).copied().collect();
        let textures = all.iter().map(|plane| saved.texture_of(plane)).collect();
        Self { overlap: all.iter().any(|plane| plane.is(Plane::OVERLAPPING)), all, textures }
    }

    /// Finds a tile the first plane that suits it, from `least` on.
    #[inline(always)]
    pub(super) fn admit(&mut self, tile: &Placed, least: u16, cell: Rect, saved: &Layer) -> u16 {
        let texture = texture_of(tile, saved);
        let flags = match tile.playback {
            Playback::Still => 0,
            _ => Plane::ANIMATED,
        };
        // Where tiles overlap, a tile joins a plane even if it is unlike the others there. A new
        // plane would push all the tiles in front of it into new planes too.
        let suits = |&number: &usize| {
            let plane = &self.all[number];
            let is_alike =
                plane.flags & Plane::ANIMATED == flags && self.textures[number] == texture;
            plane.rise == u16::from(tile.rise) && (self.overlap || is_alike)
        };
        let number = (least.into()..self.all.len()).find(suits).unwrap_or_else(|| {
            if self.all.len() < MOST_PLANES {
                let flags = if self.overlap { Plane::OVERLAPPING } else { 0 };
                self.all.push(Plane { rise: tile.rise.into(), flags, ..Plane::default() });
                self.textures.push(texture);
            }
            self.all.len() - 1
        });
        self.all[number].flags |= flags;
        self.textures[number] = self.textures[number].filter(|&own| Some(own) == texture);
        self.stretch(number as u16, tile.bounds(), cell);
        number as u16
    }

    /// Makes room in a plane for a picture in a cell.
    #[inline]
    pub(super) fn stretch(&mut self, number: u16, drawn: Rect, cell: Rect) {
        let plane = &mut self.all[usize::from(number)];
        if !plane.bounds.holds(drawn) {
            plane.bounds =
                if plane.bounds == Rect::default() { drawn } else { plane.bounds.union(drawn) };
        }
        if !cell.holds(drawn) {
            let [before, after] = plane.overhang;
            plane.overhang =
                [before.max(cell.min() - drawn.min()), after.max(drawn.max() - cell.max())];
        }
    }

    /// How far any tile sticks out of its cell's box, up-left and down-right.
    pub(super) fn overhang(&self) -> [Vec2; 2] {
        let each = self.all.iter().map(|plane| plane.overhang);
        each.fold([Vec2::ZERO; 2], |[a, b], [before, after]| [a.max(before), b.max(after)])
    }
}

/// The texture that has a tile in one piece, in every frame, if the tile can share a draw.
#[inline(always)]
fn texture_of(tile: &Placed, saved: &Layer) -> Option<TextureId> {
    let definitions = saved.scope.definitions;
    let texture = definitions.sprite(tile.number).whole().map(|piece| piece.texture);
    let texture = texture.filter(|texture| tile.turn == Vec2::ZERO && texture.0 != NONE)?;
    if tile.playback == Playback::Still {
        return Some(texture);
    }
    let mut frames = definitions.animation(tile.number)?.frames();
    frames
        .all(|(frame, _)| frame.sprite().whole().is_some_and(|own| own.texture == texture))
        .then_some(texture)
}
