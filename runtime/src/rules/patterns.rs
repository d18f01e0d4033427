//! Rules that look for a pattern of values around a cell, and draw one of their choices of tiles.

use alloc::vec::Vec;
use core::ops::Range;

use super::board::{Bits, Block, Board};
use super::matcher::{EDITED, Matcher, Variant, reclassify};
use super::random::{noise, roll};
use super::window::Area;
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

/// A variant that matches at a cell now, or did as the level was saved.
#[derive(Clone, Copy)]
pub(super) struct Match<T = bool> {
    pub(super) rule: u32,
    pub(super) mirror: u8,
    pub(super) now: T,
    pub(super) saved: T,
}

#[derive(Clone, Default)]
pub(super) struct Scratch {
    boards: Boards,
    /// For each variant, the cells of a block at which it matches now.
    matches: Vec<u128>,
    found: Vec<Found>,
    drawn: Vec<RuleTile>,
}

/// Where in a block a variant matches at either time, and where at each.
type Found = (Bits, Match<Bits>);

/// The source's classes at three times.
#[derive(Clone, Default)]
struct Boards {
    now: Board,
    /// Only if [`Patterns::compares_matches`].
    saved: Board,
    /// Only if there is just one change.
    before: Board,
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

    pub(super) fn source_of<'a>(&self, layer: Layer<'a>) -> Layer<'a> {
        layer.scope.layer(self.source).unwrap_or(layer)
    }

    /// This noise differs from the editor's, so redrawing a cell could change it for no reason. A
    /// cell therefore keeps its saved tiles for as long as the rules that it reaches match as they did.
    fn compares_matches(&self) -> bool {
        self.has_noise && !self.is_blank
    }

    /// Returns whether the only change has left its cell with another class than the saved one.
    fn fill_boards(
        &self,
        source: Layer<'_>,
        area: Area,
        changes: &impl Changes,
        only_change: Option<(Cell, u32)>,
        Boards { now, saved, before }: &mut Boards,
    ) -> bool {
        let (matcher, saved_class) = (&self.matcher, self.matcher.classes_in(source));
        matcher.read_classes(source, area, now);
        if self.compares_matches() {
            saved.copy(now);
            matcher.prepare(saved);
        }
        changes.for_each_value(area.within(Area::of(source)).0, |cell, value| {
            reclassify(now, cell, [saved_class(cell), matcher.class(value)]);
        });
        matcher.prepare(now);
        let Some((cell, old)) = only_change else { return false };
        let new = changes.value(cell).map_or(saved_class(cell), |value| matcher.class(value));
        before.copy(now);
        reclassify(before, cell, [new, matcher.class(old)]);
        matcher.prepare(before);
        new != saved_class(cell)
    }

    /// Lists the variants that match at some `wanted` cells of a block, now or as saved. Returns the
    /// cells at which any does.
    fn list_matches(
        &self,
        saved: &Board,
        block: &Block,
        wanted: u128,
        now: &[u128],
        found: &mut Vec<Found>,
    ) -> u128 {
        let mut saved = self.compares_matches().then(|| self.matcher.matches(saved, block, wanted));
        let mut matched = 0;
        found.clear();
        for (&Variant { rule, mirror, .. }, now) in self.matcher.variants.iter().zip(now) {
            let now = now & wanted;
            let saved = saved.as_mut().and_then(Iterator::next).unwrap_or(now);
            if now | saved != 0 {
                matched |= now | saved;
                let [either, now, saved] = [now | saved, now, saved].map(Bits::new);
                found.push((either, Match { rule, mirror, now, saved }));
            }
        }
        matched
    }

    pub(super) fn redraw(
        &self,
        Job { layer, area, seed, changes }: Job<'_, impl Changes>,
        Scratch { boards, matches, found, drawn }: &mut Scratch,
        visit: &mut impl FnMut(Cell, Option<&[RuleTile]>),
    ) {
        let (source, window) = (self.source_of(layer), area.grown(self.matcher.reach));
        let only_change = changes.only_change().filter(|&(cell, _)| area.contains(cell));
        let is_change_new = self.fill_boards(source, window, changes, only_change, boards);
        let killer = self.killer.and_then(|row| layer.scope.layer(row));
        // What a cell shows may follow from its matches alone. Otherwise it also matters whether its
        // surroundings are as they were saved.
        let follows_matches = self.is_blank || self.has_noise;

        for block in boards.now.blocks(area) {
            matches.clear();
            matches.extend(self.matcher.matches(&boards.now, &block, block.cells));
            let (mut wanted, mut swayed) = (block.cells, block.cells);
            if let Some((cell, _)) = only_change {
                let both = self.matcher.matches(&boards.before, &block, block.cells).zip(&*matches);
                swayed = both.fold(block.bit_of(cell), |all, (before, now)| all | (before ^ now));
                wanted = if follows_matches {
                    swayed
                } else {
                    self.matcher.looking_at_cell(cell, &block)
                };
            }
            let matched = self.list_matches(&boards.saved, &block, wanted, matches, found);
            let edited = boards.now.read(EDITED, &block, [0, 0]);
            let near_edits = match self.is_blank || is_change_new {
                true => block.cells,
                false => self.matcher.looking_at(EDITED, &boards.now, &block),
            };
            let [wanted, matched, swayed, edited, near_edits] =
                [wanted, matched, swayed, edited, near_edits].map(Bits::new);
            block.for_each(|cell, place| {
                if !wanted.has(place)
                    || !swayed.has(place) && is_change_new && changes.was_redrawn(cell)
                {
                    return;
                }
                let was_killed = killer.is_some_and(|own| own.tiles_at(cell).next().is_some());
                let is_killed = killer.and_then(|_| changes.is_killed(cell)).unwrap_or(was_killed);
                let may_keep = !self.is_blank && is_killed == was_killed && !edited.has(place);
                if may_keep && !near_edits.has(place) {
                    return visit(cell, None);
                }
                let matches = found.iter().filter(|(either, _)| either.has(place));
                let matches = matches.map(|(_, own)| Match {
                    rule: own.rule,
                    mirror: own.mirror,
                    now: own.now.has(place),
                    saved: own.saved.has(place),
                });
                drawn.clear();
                let emit = |tile| drawn.push(tile);
                let differs = !is_killed
                    && matched.has(place)
                    && self.draw(layer, cell, seed, Noise::Applied, matches, emit);
                if may_keep && self.has_noise && !differs {
                    return visit(cell, None);
                }
                if drawn.len() > 1 {
                    drawn.sort_unstable_by_key(|tile| tile.order);
                }
                visit(cell, Some(drawn));
            });
        }
    }

    /// Gives the tiles of a cell, the frontmost rule first. Returns whether the saved matches would
    /// have given other tiles.
    #[inline]
    pub(super) fn draw(
        &self,
        layer: Layer<'_>,
        cell: Cell,
        seed: i32,
        noise: Noise,
        matches: impl Iterator<Item = Match>,
        mut emit: impl FnMut(RuleTile),
    ) -> bool {
        // A rule that covers the cell still draws its other mirrorings.
        let (mut last_rule, mut differs) = (u32::MAX, false);
        for Match { rule: number, mirror, now, saved } in matches {
            if number > last_rule {
                break;
            }
            let Rule { stored, choices } = &self.rules[number as usize];
            if choices.is_empty() || !stored.applies(cell, seed, noise) {
                continue;
            }
            differs |= now != saved;
            if !now {
                continue;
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
                let shift = tile.shift + scatter;
                emit(RuleTile {
                    number: tile.number,
                    orientation: Orientation::from_bits(mirror),
                    position: corner + shift * signs(mirror),
                    is_moved: shift != Vec2::ZERO,
                    alpha: stored.alpha,
                    order: order | place.min((1 << CHOICE_BITS) - 1),
                });
                if is_sure && tile.is_opaque && stored.may_cover != 0 {
                    last_rule = number;
                }
            }
            if is_sure && stored.is_final != 0 {
                break;
            }
        }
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
    pub(super) fn applies(&self, cell: Cell, seed: i32, with: Noise) -> bool {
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
