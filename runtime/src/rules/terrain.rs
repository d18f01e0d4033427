//! Rules for tiles whose corners and edges have colours.
//!
//! A cell's value is the colour of its saved tile. Changing the value paints the borders of that
//! cell. Every other border keeps its saved colour, so new tiles always meet the saved ones.

use alloc::vec::Vec;

use super::borders::{Border, Laid, Seen, Set, turned};
use super::random::roll;
use super::window::{Area, Window, stepped};
use super::{Changes, Job, RuleTile, saved_tile};
use crate::format::rules::{DIRECTIONS, TerrainKind, TerrainSection};
use crate::format::{Span, read_section, row};
use crate::{Arrangement, Cell, Definitions, GridValue, Layer, LayerKind};

impl<'a> Definitions<'a> {
    /// The value of a cell whose tile shows more than one terrain.
    pub const MIXED_TERRAIN: u32 = 0xffff;

    /// The terrains that any layer of tiles can be painted with, tileset by tileset. Their values
    /// count from 1.
    pub fn terrains(self) -> impl ExactSizeIterator<Item = GridValue<'a>> + Clone {
        let section: TerrainSection = read_section(self.0.segment).unwrap_or_default();
        section.colors.iter().enumerate().map(move |(row, stored)| GridValue {
            value: row as u32 + 1,
            name: self.0.pool.strings.non_empty(stored.name),
            color: stored.color,
        })
    }
}

#[derive(Clone)]
pub(super) struct Terrain {
    sets: Vec<Set>,
    /// Each tile's number, set and border, sorted. A tile belongs to the first set that has it.
    by_number: Vec<(u32, usize, Border)>,
    arrangement: Arrangement,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub(super) value: u32,
    /// Whether that differs from the saved value.
    is_painted: bool,
    is_inside: bool,
    has_saved_tile: bool,
    /// The set that its saved tile is of.
    saved_set: Option<usize>,
    saved: Border,
}

impl Terrain {
    pub(super) fn of(layer: Layer<'_>) -> Option<Self> {
        let definitions = layer.scope.definitions;
        let section: TerrainSection = read_section(definitions.segment)?;
        let shares_no_rows = Span::fit(section.sets, |set| set.tiles, section.tiles.len());
        if layer.kind() != LayerKind::Tiles || section.sets.is_empty() || !shares_no_rows {
            return None;
        }
        let arrangement = layer.lattice().arrangement();
        let mut terrain = Self { sets: Vec::new(), by_number: Vec::new(), arrangement };
        // Swapping the axes of a staggered cell would change its outline.
        let ways = if terrain.reach() > 1 { 0..4 } else { 0..8 };
        for (stored, set) in section.sets.iter().zip(0..) {
            let first_number = row(definitions.art.tilesets, stored.tileset)?.first_number;
            let mut tiles = Vec::new();
            for tile in stored.tiles.of(section.tiles) {
                let (number, weight) = (first_number.saturating_add(tile.id), tile.weight);
                terrain.by_number.push((number, set, tile.colors));
                let allowed = ways.clone().filter(|way| stored.orientations >> way & 1 != 0);
                tiles.extend(allowed.map(crate::Orientation::from_bits).map(|orientation| Laid {
                    number,
                    orientation,
                    border: turned(tile.colors, orientation),
                    weight,
                }));
            }
            terrain.sets.push(Set {
                kind: TerrainKind::from_code(stored.kind.into()),
                colors: stored.colors,
                prefers_upright: stored.prefers_upright != 0,
                has_bare_corners: tiles
                    .iter()
                    .any(|tile| [1, 3, 5, 7].iter().any(|&at| tile.border[at] == 0)),
                tiles,
            });
        }
        terrain.by_number.sort_unstable();
        Some(terrain)
    }

    pub(super) fn reach(&self) -> i32 {
        use Arrangement::*;
        if matches!(self.arrangement, OddRows | EvenRows | OddColumns | EvenColumns) {
            2
        } else {
            1
        }
    }

    /// The steps to the cells that lie in each of the [`DIRECTIONS`] of a cell's tile. A staggered
    /// cell is a diamond, whose north is up and to the right.
    fn neighbours(&self, cell: Cell) -> [[i32; 2]; 8] {
        use Arrangement::*;
        let shifted = |line: i32, odd| i32::from((line & 1 == 1) == (self.arrangement == odd));
        match self.arrangement {
            OddRows | EvenRows => {
                let x = shifted(cell.y, OddRows);
                [[x, -1], [1, 0], [x, 1], [0, 2], [x - 1, 1], [-1, 0], [x - 1, -1], [0, -2]]
            }
            OddColumns | EvenColumns => {
                let y = shifted(cell.x, OddColumns);
                [[1, y - 1], [2, 0], [1, y], [0, 1], [-1, y], [-2, 0], [-1, y - 1], [0, -1]]
            }
            _ => DIRECTIONS,
        }
    }

    pub(super) fn saved(&self, layer: Layer<'_>, cell: Cell) -> Spot {
        let empty = Spot { is_inside: true, ..Spot::default() };
        let Some((number, orientation)) = saved_tile(layer, cell) else { return empty };
        let found = self.by_number.get(self.by_number.partition_point(|tile| tile.0 < number));
        let Some(&(_, set, border)) = found.filter(|tile| tile.0 == number) else {
            return Spot { has_saved_tile: true, ..empty };
        };
        let highest = border.into_iter().max().unwrap_or(0);
        let value = if border.iter().all(|&color| color == 0 || color == highest) {
            self.sets[set].colors.start.saturating_add(highest.into())
        } else {
            Definitions::MIXED_TERRAIN
        };
        let saved = turned(border, orientation);
        Spot { value, has_saved_tile: true, saved_set: Some(set), saved, ..empty }
    }

    fn set_of(&self, value: u32) -> Option<usize> {
        self.sets.iter().position(|set| set.color(value) != 0)
    }

    pub(super) fn redraw(
        &self,
        Job { layer, area, seed, changes }: Job<'_, impl Changes>,
        spots: &mut Window<Spot>,
        visit: &mut impl FnMut(Cell, Option<&[RuleTile]>),
    ) {
        let inside = Area::of(layer);
        spots.fill(area.grown(self.reach()), |cell| {
            let saved =
                if inside.contains(cell) { self.saved(layer, cell) } else { Spot::default() };
            let is_new =
                |&value: &u32| value != saved.value && (value == 0 || self.set_of(value).is_some());
            let painted = changes.value(cell).filter(is_new).filter(|_| saved.is_inside);
            painted.map_or(saved, |value| Spot { value, is_painted: true, ..saved })
        });
        area.for_each(|cell| {
            let around = self.neighbours(cell).map(|step| spots.get(stepped(cell, step)));
            let Some(laid) = self.tile(spots.get(cell), &around, |count| roll(seed, cell, count))
            else {
                return visit(cell, None);
            };
            let tile =
                laid.map(|laid| RuleTile::filling(cell, laid.number, laid.orientation, layer));
            visit(cell, Some(tile.as_slice()));
        });
    }

    /// The tile that a cell gets. `None` keeps what the cell was saved with, and `Some(None)`
    /// empties it.
    fn tile(
        &self,
        own: Spot,
        around: &[Spot; 8],
        roll: impl Fn(u32) -> u32,
    ) -> Option<Option<Laid>> {
        let painted_near =
            around.iter().filter(|other| other.is_painted).map(|other| other.value).max();
        let is_other_tile = own.has_saved_tile && own.saved_set.is_none();
        if !own.is_painted && (is_other_tile || painted_near.is_none()) {
            return None;
        }
        let emptied = own.has_saved_tile.then_some(None);
        let number = match (own.value, own.is_painted) {
            (0, _) => painted_near.and_then(|value| self.set_of(value)),
            (value, true) => self.set_of(value),
            (_, false) => own.saved_set,
        };
        let Some(number) = number else { return emptied };
        let set = &self.sets[number];
        let seen = |spot: &Spot| Seen {
            painted: spot.is_painted.then(|| set.color(spot.value)),
            saved: if spot.saved_set == Some(number) { spot.saved } else { [0; 8] },
            is_inside: spot.is_inside,
        };
        let (is_empty, own) = (own.value == 0, seen(&own));
        let wanted = set.wanted_border(own, &around.each_ref().map(seen));
        // Only corners spread into empty cells, and only where the set has a tile for that.
        let ends_here = set.kind == TerrainKind::Corners && wanted == [0; 8];
        if ends_here || is_empty && set.kind != TerrainKind::Corners {
            return emptied;
        }
        match set.nearest(wanted, own, roll) {
            Some(laid) if is_empty && laid.border != wanted => emptied,
            _ if wanted == own.saved && !is_empty && own.painted.is_none() => None,
            Some(laid) if laid.border == own.saved && !is_empty => None,
            laid => Some(laid),
        }
    }
}
