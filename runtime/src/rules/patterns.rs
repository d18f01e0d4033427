//! Rules that look for a pattern of values around a cell, and draw one of their choices of tiles.

use alloc::vec::Vec;
use core::ops::Range;

use super::matcher::{Class, Matcher, OUTSIDE, Variant};
use super::random::{noise, roll};
use super::window::{Area, Window};
use super::{CELL_SHIFT, Changes, Job, RANK_SHIFT, RuleTile, cell_order};
use crate::format::rules::{Checker, ENDS_CHOICE, PatternSection, SeedSection, StoredRule};
use crate::format::{Span, StoredTileset, read_section, row};
use crate::{Cell, Layer, Orientation, Vec2};

/// The low bits of an order key hold a tile's place in its choice. The two bits above them hold the
/// mirroring.
const CHOICE_BITS: u32 = CELL_SHIFT - 2;
/// An edit visits every cell that a tile could be moved to, so a damaged shift must not make that
/// area huge. An edit does not redraw a tile that lies more cells than this from its own.
const MOST_SPILL: i32 = 256;

#[derive(Clone)]
pub(super) struct Patterns {
    pub(super) source: u32,
    pub(super) killer: Option<u32>,
    pub(super) is_blank: bool,
    pub(super) spill: i32,
    pub(super) matcher: Matcher,
    /// Those that apply in this level.
    pub(super) rules: Vec<Rule>,
    pub(super) choices: Vec<Range<usize>>,
    pub(super) tiles: Vec<ChosenTile>,
    /// The rows of `tiles`, by their numbers.
    pub(super) by_number: Vec<u32>,
    /// Sorted: the numbers of the tiles that some rule draws in another cell than its own.
    pub(super) strays: Vec<u32>,
    has_noise: bool,
}

#[derive(Clone)]
pub(super) struct Rule {
    pub(super) stored: StoredRule,
    choices: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct ChosenTile {
    pub(super) number: u32,
    pub(super) rule: u32,
    /// From the cell, before the scatter and the mirroring.
    pub(super) shift: Vec2,
    is_opaque: bool,
}

/// How to treat rules with noise.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Noise {
    Applied,
    /// A rule with noise may or may not have matched. So it draws, and hides no other rule.
    Unknown,
}

#[derive(Clone, Default)]
pub(super) struct Scratch {
    /// Each cell's class now, and as it was saved.
    classes: Window<[Class; 2]>,
    distances: Vec<isize>,
    drawn: Vec<RuleTile>,
}

impl Patterns {
    /// Also gives the layer's seed.
    pub(super) fn of(layer: Layer<'_>, own_row: u32) -> Option<(Self, i32)> {
        let (level, definitions) = (layer.scope.level, layer.scope.definitions);
        let section: PatternSection = read_section(definitions.segment)?;
        let stored = section.layers.iter().find(|own| own.definition == layer.stored.definition)?;
        let seeds: SeedSection = read_section(level.segment)?;
        let seed =
            seeds.layers.iter().find(|own| own.layer == own_row).copied().unwrap_or_default();
        let groups = match seed.groups.of(seeds.groups) {
            [] => stored.groups.of(section.groups),
            own => own,
        };
        let named = |name| {
            let name = definitions.pool.strings.non_empty(name)?;
            Some(layer.scope.all_layers().position(|other| other.name() == name)? as u32)
        };
        let tilesets = definitions.art.tilesets;
        let tileset = row(tilesets, layer.stored.tileset).or(row(tilesets, stored.tileset))?;

        let applies = |rule: &&StoredRule| row(groups, rule.group).is_some_and(|&own| own != 0);
        let rules: Vec<_> =
            stored.rules.of(section.rules).iter().filter(applies).copied().collect();
        let sets = stored.value_sets.of(section.value_sets);
        let shares_no_rows = Span::fit(&rules, |rule| rule.tests, section.tests.len())
            && Span::fit(&rules, |rule| rule.tiles, section.tiles.len())
            && Span::fit(sets, |set| set.listed, section.values.len());
        let mut patterns = Self {
            source: named(stored.source)?,
            killer: named(stored.killer),
            is_blank: layer.tiles().next().is_none(),
            spill: 0,
            matcher: shares_no_rows.then(|| Matcher::new(&rules, sets, &section))??,
            rules: Vec::new(),
            choices: Vec::new(),
            tiles: Vec::new(),
            by_number: Vec::new(),
            strays: Vec::new(),
            has_noise: rules.iter().any(|rule| rule.noise_octaves > 0),
        };
        let cell_size = layer.lattice().cell_size();
        for rule in rules {
            patterns.add(rule, &section, tileset, stored.tile_pivot, cell_size);
        }
        patterns.strays.sort_unstable();
        patterns.by_number = (0..patterns.tiles.len() as u32).collect();
        patterns.by_number.sort_by_key(|&at| patterns.tiles[at as usize].number);
        Some((patterns, seed.seed))
    }

    fn add(
        &mut self,
        stored: StoredRule,
        section: &PatternSection<'_>,
        tileset: &StoredTileset,
        tile_pivot: Vec2,
        cell_size: Vec2,
    ) {
        let (rule, first_choice) = (self.rules.len() as u32, self.choices.len());
        let columns = tileset.columns.max(1);
        let in_sheet = |id: u32| Vec2::new((id % columns) as f32, (id / columns) as f32);
        for choice in stored.tiles.of(section.tiles).split_inclusive(|id| id & ENDS_CHOICE != 0) {
            let (ids, first) = (choice.iter().map(|id| id & !ENDS_CHOICE), self.tiles.len());
            let stamp = crate::Rect::around(ids.clone().map(in_sheet));
            for id in ids.filter(|&id| id < tileset.tile_count) {
                let mut shift = Vec2::from(stored.shift.map(f32::from));
                if stored.is_stamp != 0 {
                    let cells =
                        in_sheet(id) - stamp.min() - stored.pivot * stamp.size() + tile_pivot;
                    shift += <[f32; 2]>::from(cells * cell_size).map(f32::trunc).into();
                }
                let number = tileset.first_number.saturating_add(id);
                let bits = row(section.opaque_tiles, number / 8).unwrap_or(&0);
                let is_opaque = bits >> (number % 8) & 1 != 0;
                self.tiles.push(ChosenTile { number, rule, shift, is_opaque });

                let farthest =
                    shift.abs().max((shift + stored.scatter.map(f32::from).into()).abs());
                let cells = (farthest.x / cell_size.x).max(farthest.y / cell_size.y);
                self.spill = self.spill.max((cells + 0.5) as i32).min(MOST_SPILL);
                self.strays.extend((cells >= 0.5).then_some(number));
            }
            self.choices.push(first..self.tiles.len());
        }
        self.rules.push(Rule { stored, choices: first_choice..self.choices.len() });
    }

    /// Reads the class of a saved cell.
    pub(super) fn classes_in<'a>(&'a self, layer: Layer<'a>) -> impl Fn(Cell) -> Class + 'a {
        let source = layer.scope.layer(self.source).unwrap_or(layer);
        let (grid, inside) = (source.grid(), Area::of(source));
        move |cell| match inside.contains(cell) {
            true => self.matcher.class(grid.map_or(0, |grid| grid.get(cell))),
            false => OUTSIDE,
        }
    }

    /// Fills a window with the class that each cell has now, and the one that it was saved with.
    fn read_classes(
        &self,
        layer: Layer<'_>,
        area: Area,
        changes: &impl Changes,
        classes: &mut Window<[Class; 2]>,
    ) {
        classes.reset(area, [OUTSIDE; 2]);
        let source = layer.scope.layer(self.source).unwrap_or(layer);
        let (inside @ [first, last], grid) = (area.within(Area::of(source)).0, source.grid());
        for y in (first.y..last.y + 1).filter(|_| first.x <= last.x) {
            let start = classes.index(Cell::new(first.x, y));
            let row = &mut classes.cells[start..][..(last.x - first.x + 1) as usize];
            let write = |slot: &mut [Class; 2], value| *slot = [self.matcher.class(value); 2];
            match grid {
                Some(grid) => grid.read_row(Cell::new(first.x, y), row, write),
                None => row.iter_mut().for_each(|slot| write(slot, 0)),
            }
        }
        changes.for_each_value(inside, |cell, value| {
            let at = classes.index(cell);
            classes.cells[at][0] = self.matcher.class(value);
        });
    }

    pub(super) fn redraw(
        &self,
        Job { layer, area, seed, changes }: Job<'_, impl Changes>,
        Scratch { classes, distances, drawn }: &mut Scratch,
        visit: &mut impl FnMut(Cell, Option<&[RuleTile]>),
    ) {
        self.read_classes(layer, area.grown(self.matcher.reach), changes, classes);
        distances.clear();
        let distance = |&[x, y]: &[i32; 2]| y as isize * classes.columns as isize + x as isize;
        distances.extend(self.matcher.steps.iter().map(distance));
        let killer = self.killer.and_then(|row| layer.scope.layer(row));

        let only_change = changes.only_change().filter(|&(cell, _)| area.contains(cell));
        let only_change =
            only_change.map(|(cell, old)| (cell, [self.matcher.class(old), classes.get(cell)[0]]));
        let differs = |[now, saved]: [Class; 2]| now != saved;
        // With one changed cell, only the cells that look at it are visited. If its class differs
        // from the saved one, none of them needs to search for a difference.
        let all_differ = only_change.is_some_and(|(own, _)| differs(classes.get(own)));
        area.for_each(|cell| {
            let at = classes.index(cell);
            let around = distances.iter().map(|&far| classes.cells[at.wrapping_add_signed(far)]);
            if let Some((own, change)) = only_change {
                let Some(place) = self.matcher.place_of([own.x - cell.x, own.y - cell.y]) else {
                    return;
                };
                // What these cells show follows from their matches alone.
                let is_settled =
                    || self.is_blank || self.has_noise || all_differ && changes.was_redrawn(cell);
                let now = around.clone().map(|[now, _]| now);
                if place > 0 && is_settled() && !self.matcher.is_swayed(place, change, now) {
                    return;
                }
            }
            let was_killed = killer.is_some_and(|killer| killer.tiles_at(cell).next().is_some());
            let is_killed = killer.and_then(|_| changes.is_killed(cell)).unwrap_or(was_killed);
            let may_keep = !self.is_blank && is_killed == was_killed && !differs(classes.cells[at]);
            if may_keep && !all_differ && !around.clone().any(differs) {
                return visit(cell, None);
            }
            drawn.clear();
            let emit = |tile| drawn.push(tile);
            if may_keep && self.has_noise {
                // This noise differs from the editor's, so redrawing a cell could change it for no
                // reason. A cell that the edit does not affect therefore keeps its saved tiles.
                if is_killed || !self.draw(layer, cell, seed, Noise::Applied, around, emit) {
                    return visit(cell, None);
                }
            } else if !is_killed {
                self.draw(layer, cell, seed, Noise::Applied, around.map(|[now, _]| [now]), emit);
            }
            if drawn.len() > 1 {
                drawn.sort_unstable_by_key(|tile| tile.order);
            }
            visit(cell, Some(drawn));
        });
    }

    /// Gives the tiles of a cell, the frontmost rule first. `around` may have several surroundings,
    /// of which the first is drawn. Returns whether any other would have given other tiles.
    #[inline]
    pub(super) fn draw<const N: usize>(
        &self,
        layer: Layer<'_>,
        cell: Cell,
        seed: i32,
        noise: Noise,
        around: impl Iterator<Item = [Class; N]> + Clone,
        mut emit: impl FnMut(RuleTile),
    ) -> bool {
        // A rule that covers the cell still draws its other mirrorings.
        let (mut last_rule, mut differs) = (u32::MAX, false);
        self.matcher.for_each_match(around, |Variant { rule: number, mirror }, matches| {
            if number > last_rule {
                return true;
            }
            let Rule { stored, choices } = &self.rules[number as usize];
            if choices.is_empty() || !stored.applies(cell, seed, noise) {
                return false;
            }
            differs |= matches.contains(&false);
            if !matches[0] {
                return false;
            }
            let seed = seed.wrapping_add(stored.seed);
            let own_seed = seed.wrapping_add(mirror.into());
            let pick = |seed, count: u32| if count > 1 { roll(seed, cell, count) } else { 0 };
            let choice = choices.start + pick(own_seed, choices.len() as u32) as usize;
            let [wide, high] = stored.scatter.map(|most| u32::from(most) + 1);
            let scatter =
                Vec2::new(pick(own_seed, wide) as f32, pick(seed.wrapping_add(1), high) as f32);
            let corner = layer.lattice().cell_rect(cell).min();
            let order = self.order(number, cell, layer) | u64::from(mirror) << CHOICE_BITS;
            let is_sure = noise == Noise::Applied || stored.noise_octaves == 0;
            for (tile, place) in self.tiles[self.choices[choice].clone()].iter().zip(0..) {
                emit(RuleTile {
                    number: tile.number,
                    orientation: Orientation::from_bits(mirror),
                    position: corner + (tile.shift + scatter) * signs(mirror),
                    alpha: stored.alpha,
                    order: order | place.min((1 << CHOICE_BITS) - 1),
                });
                if is_sure && tile.is_opaque && stored.may_cover != 0 {
                    last_rule = number;
                }
            }
            is_sure && stored.is_final != 0
        });
        differs
    }

    /// The first order key of a rule's tiles in a cell. Earlier rules are in front.
    #[inline]
    pub(super) fn order(&self, rule: u32, cell: Cell, layer: Layer<'_>) -> u64 {
        (self.rules.len() as u64 - u64::from(rule)) << RANK_SHIFT | cell_order(cell, layer)
    }
}

impl StoredRule {
    /// Whether the rule's spacing, chance and noise let it try a cell.
    #[inline]
    fn applies(&self, cell: Cell, seed: i32, with: Noise) -> bool {
        let has_noise = self.noise_octaves > 0 && with == Noise::Applied;
        let noise_seed = seed.wrapping_add(self.noise_seed);
        (self.period == [1; 2] || self.is_in_step(cell))
            && (self.chance >= 100
                || roll(seed.wrapping_add(self.seed), cell, 100) < self.chance.into())
            && (!has_noise || noise(noise_seed, cell, self.noise_scale, self.noise_octaves) >= 0.0)
    }

    fn is_in_step(&self, Cell { x, y }: Cell) -> bool {
        let [columns, rows] = self.period.map(|period| i32::from(period.max(1)));
        let [left, top] = self.phase.map(i32::from);
        let [x, y] = match Checker::from_code(self.checker.into()) {
            Checker::Rows => [x + y / rows % 2, y - top],
            Checker::Columns => [x - left, y + x / columns % 2],
            Checker::None | Checker::Unknown => [x - left, y - top],
        };
        x % columns == 0 && y % rows == 0
    }
}

/// What a mirroring multiplies distances by.
#[inline]
pub(super) fn signs(mirror: u8) -> Vec2 {
    [1, 2].map(|bit| if mirror & bit == 0 { 1.0 } else { -1.0 }).into()
}
