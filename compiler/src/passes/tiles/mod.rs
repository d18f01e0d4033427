//! Stores a level's tiles and coloured squares in the planes that the runtime's `tiles` module
//! describes. The result names tiles by their numbers, so it does not depend on the atlas.

mod encode;
mod outline;
mod planes;
mod styles;
mod tall;

use levelpack::format::{
    Band, Brush, NONE, Plane, Span, StoredStyle, StoredTileLayer, TileChunk, TileSection,
};
use rustc_hash::FxHashMap;

use super::tile_index::TileIndex;
use crate::diagnostic::Diagnostic;
use crate::model::{Definitions, Layer, TileBox};
use crate::validate::ValidLevel;
use crate::{limits, parallel};
use planes::LayerPlanes;

/// A level with more tiles than this has its layers sorted into planes on several threads.
const MANY_TILES: usize = 1 << 15;

/// How wide the codes of tiles are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Codes {
    /// As few bits as they need.
    #[default]
    Tight,
    /// Whole bytes, in which a compressor can find repeats.
    WholeBytes,
}

#[derive(Default)]
pub(crate) struct LevelTiles {
    /// The first is the background's.
    layers: Vec<StoredTileLayer>,
    brushes: Vec<Brush>,
    planes: Vec<Plane>,
    styles: Vec<StoredStyle>,
    tilesets: Vec<u32>,
    bands: Vec<Band>,
    chunks: Vec<TileChunk>,
    codes: Vec<u8>,
}

impl LevelTiles {
    pub(crate) fn new(
        level: &ValidLevel,
        definitions: &Definitions,
        index: &TileIndex,
        codes: Codes,
    ) -> Result<Self, Diagnostic> {
        let count: usize = level.layers.iter().map(|layer| layer.tiles.len()).sum();
        limits::LEVEL_QUADS.check(count as u64, &level.head.place)?;
        let encoded = |layer| {
            let sorted = LayerPlanes::new(layer, definitions, index);
            let name = &definitions.layer(layer.definition).name;
            let place = || level.head.place.named("layer", name);
            if !limits::TILE_STYLES.allows(sorted.styles.len() as u64) {
                return Err(limits::TILE_STYLES.refusal(sorted.styles.len() as u64, &place()));
            }
            Ok(Self::of_layer(&sorted, layer, index, codes))
        };
        let layers: Vec<_> = if count > MANY_TILES {
            parallel::map(&level.layers, encoded)
        } else {
            level.layers.iter().map(encoded).collect()
        };

        let background = StoredTileLayer { brush: NONE, ..<_>::default() };
        let mut all = Self { layers: vec![background], ..Self::default() };
        for (own, layer) in layers.into_iter().zip(&level.layers) {
            all.append(own?, brush_of(layer, definitions));
        }
        if !all.planes.is_empty() {
            all.codes.extend([0; 8]);
        }
        Ok(all)
    }

    /// Adds the tables of one layer, whose rows count from 0.
    fn append(&mut self, own: Self, brush: Brush) {
        let known = self.brushes.iter().position(|known| *known == brush);
        let row = known.unwrap_or(self.brushes.len()) as u32;
        self.brushes.extend(known.is_none().then_some(brush));
        let after = |span: Span, rows: usize| Span { start: span.start + rows as u32, ..span };
        let Some(layer) = own.layers.first().filter(|_| !own.planes.is_empty()) else {
            return self.layers.push(StoredTileLayer { brush: row, ..<_>::default() });
        };
        let same_styles =
            |known: &Span| self.styles[known.start as usize..][..known.len as usize] == *own.styles;
        let styles = self.layers.iter().map(|other| other.styles).find(same_styles);
        let styles = styles.unwrap_or_else(|| {
            self.styles.extend(&own.styles);
            after(layer.styles, self.styles.len() - own.styles.len())
        });
        let planes = after(layer.planes, self.planes.len());
        self.layers.push(StoredTileLayer { planes, styles, brush: row, ..*layer });
        self.planes.extend(own.planes.iter().map(|plane| Plane {
            tilesets: after(plane.tilesets, self.tilesets.len()),
            bands: after(plane.bands, self.bands.len()),
            ..*plane
        }));
        self.tilesets.extend(own.tilesets);
        let (chunks, codes) = (self.chunks.len() as u32, self.codes.len() as u32);
        self.bands.extend(
            own.bands.iter().map(|band| Band { first_chunk: band.first_chunk + chunks, ..*band }),
        );
        self.chunks.extend(
            own.chunks.iter().map(|chunk| TileChunk { codes: chunk.codes + codes, ..*chunk }),
        );
        self.codes.extend(own.codes);
    }

    /// Whether the level's layer of this index has any tile or square.
    pub(crate) fn has_any(&self, layer: usize) -> bool {
        self.layers.get(layer + 1).is_some_and(|layer| layer.planes.len > 0)
    }

    pub(crate) fn section(&self) -> TileSection<'_> {
        let Self { layers, brushes, planes, styles, tilesets, bands, chunks, codes } = self;
        TileSection { layers, brushes, planes, styles, tilesets, bands, chunks, codes }
    }
}

fn brush_of(layer: &Layer, definitions: &Definitions) -> Brush {
    let (stands, rect, flip_shift) = match layer.tile_box {
        TileBox::Fixed { rect, flip_shift } => (false, rect, flip_shift),
        TileBox::Standing(rect) => (true, rect, <_>::default()),
    };
    let flags = [
        (stands, Brush::STANDING),
        (layer.clip.is_some(), Brush::CLIPS),
        (layer.shows_grid && !definitions.layer(layer.definition).undrawn, Brush::SHOWS_GRID),
        (layer.is_y_sorted(definitions), Brush::Y_SORTED),
    ];
    let flags = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).sum();
    Brush { flags, rect, flip_shift, tint: layer.tint, clip: layer.clip.unwrap_or_default() }
}

/// Where the codes of earlier chunks start, by their hash.
type KnownCodes = FxHashMap<u64, u32>;
