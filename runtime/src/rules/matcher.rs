//! Finds the cells at which patterns match.
//!
//! A variant is a rule in one of its mirrorings. Values that no pattern tells apart share a class. A
//! [`Board`] gets a bitmap of each class, and from those one of each condition that a pattern can ask
//! of a cell. A variant then matches where all its conditions hold, each at its own step.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::board::{Block, Board};
use super::window::{Area, stepped};
use crate::format::NONE;
use crate::format::rules::{MAX_PATTERN_REACH, PatternSection, StoredRule, StoredValueSet};
use crate::{Cell, Layer};

/// Bounds the memory and the time that a damaged pack can ask for.
const MOST_BITMAPS: usize = 1 << 13;
const SIDE: usize = 2 * MAX_PATTERN_REACH as usize + 1;

/// The number of a class is also that of its bitmap.
pub(super) type Class = usize;
/// The class of the values that no pattern names, and that of cells outside the source.
const UNNAMED: Class = 0;
const OUTSIDE: Class = 1;
/// The bitmap of the cells whose class is not the saved one.
pub(super) const EDITED: usize = 2;
const FIRST_NAMED: Class = 3;

#[derive(Clone)]
pub(super) struct Variant {
    /// Its place among the rules that apply.
    pub(super) rule: u32,
    /// Bit 0 mirrors left to right, and bit 1 top to bottom.
    pub(super) mirror: u8,
    tests: Range<usize>,
    /// Whether the variant before it has the same tests, as rules that differ only in chance do.
    is_repeat: bool,
}

/// The cell at `step` must meet the condition that has this bitmap.
#[derive(Clone, Copy, PartialEq)]
struct Test {
    step: [i32; 2],
    bitmap: usize,
}

/// Being of one of some classes, or of none of them.
#[derive(Clone)]
struct Condition {
    classes: Vec<Class>,
    is_inverted: bool,
}

#[derive(Clone)]
pub(super) struct Matcher {
    /// In the order in which they are tried.
    pub(super) variants: Vec<Variant>,
    tests: Vec<Test>,
    /// Their bitmaps follow those of the classes.
    conditions: Vec<Condition>,
    /// Sorted.
    named_values: Vec<u32>,
    /// The class of each value below 32. Most values are that small, and need no search.
    small: [u16; 32],
    /// The cell itself, and the others that any pattern looks at.
    steps: Vec<[i32; 2]>,
    pub(super) reach: i32,
}

impl Matcher {
    pub(super) fn new(
        rules: &[StoredRule],
        sets: &[StoredValueSet],
        section: &PatternSection<'_>,
    ) -> Option<Self> {
        let listed = sets.iter().flat_map(|set| set.listed.of(section.values));
        let mut named_values: Vec<u32> = listed.copied().collect();
        named_values.sort_unstable();
        named_values.dedup();
        let small = core::array::from_fn(|value| search(&named_values, value as u32) as u16);
        let (variants, tests, conditions) = <_>::default();
        let steps = vec![[0, 0]];
        let mut own = Self { variants, tests, conditions, named_values, small, steps, reach: 0 };

        // Each rule has its own idea of the outside, so a set makes up to two conditions.
        let (mut bitmaps, mut is_seen) = (vec![[None; 2]; sets.len()], [false; SIDE * SIDE]);
        is_seen[SIDE * SIDE / 2] = true;
        for (stored, rule) in rules.iter().zip(0..) {
            for mirror in (0..4).filter(|mirror| mirror & !stored.mirrors == 0) {
                let (first, tests) = (own.tests.len(), stored.tests.of(section.tests).iter());
                for test in tests.filter(|test| test.step.iter().all(|&at| usize::from(at) < SIDE))
                {
                    let set = sets.get(usize::from(test.values))?;
                    let (listed, is_inverted) =
                        (set.listed.of(section.values), set.is_inverted != 0);
                    let lists_outside = match stored.outside {
                        NONE => is_inverted,
                        value => listed.contains(&value),
                    };
                    let known = &mut bitmaps[usize::from(test.values)][usize::from(lists_outside)];
                    let bitmap = *known.get_or_insert_with(|| {
                        let classes = listed.iter().map(|&value| own.class(value));
                        let classes = classes.chain(lists_outside.then_some(OUTSIDE)).collect();
                        own.conditions.push(Condition { classes, is_inverted });
                        own.bitmaps() - 1
                    });
                    let step = mirrored(test.step, mirror);
                    if !core::mem::replace(&mut is_seen[spot(step)], true) {
                        own.steps.push(step);
                    }
                    own.tests.push(Test { step, bitmap });
                }
                let (tests, last) = (first..own.tests.len(), own.variants.last());
                let is_repeat =
                    last.is_some_and(|it| own.tests[it.tests.clone()] == own.tests[first..]);
                own.variants.push(Variant { rule, mirror, tests, is_repeat });
            }
        }
        own.reach = own.steps.iter().flatten().fold(0, |most, at| at.abs().max(most));
        (own.bitmaps() <= MOST_BITMAPS).then_some(own)
    }

    #[inline]
    pub(super) fn class(&self, value: u32) -> Class {
        let known = self.small.get(value as usize);
        known.map_or_else(|| search(&self.named_values, value), |&class| class.into())
    }

    /// Reads the class of a saved cell.
    #[inline]
    pub(super) fn classes_in<'a>(&'a self, source: Layer<'a>) -> impl Fn(Cell) -> Class + 'a {
        let (grid, inside) = (source.grid(), Area::of(source));
        move |cell| match inside.contains(cell) {
            true => self.class(grid.map_or(0, |grid| grid.get(cell))),
            false => OUTSIDE,
        }
    }

    /// Gives a board the saved classes of an area.
    pub(super) fn read_classes(&self, source: Layer<'_>, area: Area, board: &mut Board) {
        board.reset(area, self.bitmaps());
        let ([first, last], grid) = (area.within(Area::of(source)).0, source.grid());
        let sticks_out = [first, last] != area.0;
        if sticks_out {
            board.flip(OUTSIDE, 0..board.index(area.0[1]) + 1);
        }
        for y in (first.y..last.y + 1).filter(|_| first.x <= last.x) {
            let (start, len) = (Cell::new(first.x, y), (last.x - first.x + 1) as usize);
            let mut at = board.index(start);
            if sticks_out {
                board.flip(OUTSIDE, at..at + len);
            }
            let mut add_run = |value, len| {
                board.flip(self.class(value), at..at + len);
                at += len;
            };
            match grid {
                Some(grid) => grid.for_each_saved_run(start, len, add_run),
                None => add_run(0, len),
            }
        }
    }

    /// Works out the bitmaps of the conditions, once a board has its classes.
    pub(super) fn prepare(&self, board: &mut Board) {
        for (condition, bitmap) in self.conditions.iter().zip(self.first_condition()..) {
            board.unite(bitmap, &condition.classes, condition.is_inverted);
        }
    }

    /// For each variant, those of the `wanted` cells of a block at which it matches.
    #[inline]
    pub(super) fn matches(
        &self,
        board: &Board,
        block: &Block,
        wanted: u128,
    ) -> impl Iterator<Item = u128> {
        let mut matches = wanted;
        self.variants.iter().map(move |variant| {
            if !variant.is_repeat {
                matches = wanted;
                for test in &self.tests[variant.tests.clone()] {
                    matches &= board.read(test.bitmap, block, test.step);
                    if matches == 0 {
                        break;
                    }
                }
            }
            matches
        })
    }

    /// Whether a variant matches at one cell. This needs no board.
    pub(super) fn matches_at(
        &self,
        variant: &Variant,
        cell: Cell,
        class_of: impl Fn(Cell) -> Class,
    ) -> bool {
        self.tests[variant.tests.clone()].iter().all(|test| {
            let condition = &self.conditions[test.bitmap - self.first_condition()];
            condition.classes.contains(&class_of(stepped(cell, test.step))) != condition.is_inverted
        })
    }

    /// The cells of a block from which some pattern looks at a cell that is set in a bitmap.
    pub(super) fn looking_at(&self, bitmap: usize, board: &Board, block: &Block) -> u128 {
        self.steps.iter().fold(0, |all, &step| all | board.read(bitmap, block, step))
    }

    /// The cells of a block from which some pattern looks at one cell.
    pub(super) fn looking_at_cell(&self, cell: Cell, block: &Block) -> u128 {
        self.steps.iter().fold(0, |all, &[x, y]| all | block.bit_of(stepped(cell, [-x, -y])))
    }

    fn first_condition(&self) -> usize {
        FIRST_NAMED + self.named_values.len()
    }

    fn bitmaps(&self) -> usize {
        self.first_condition() + self.conditions.len()
    }
}

/// Moves a cell of a board from one class to another.
#[inline]
pub(super) fn reclassify(board: &mut Board, cell: Cell, [old, new]: [Class; 2]) {
    if old != new {
        let at = board.index(cell);
        [old, new, EDITED].into_iter().for_each(|bitmap| board.flip(bitmap, at..at + 1));
    }
}

fn search(named_values: &[u32], value: u32) -> Class {
    named_values.binary_search(&value).map_or(UNNAMED, |at| FIRST_NAMED + at)
}

fn spot(step: [i32; 2]) -> usize {
    let [x, y] = step.map(|at| (at + i32::from(MAX_PATTERN_REACH)) as usize);
    y * SIDE + x
}

fn mirrored(step: [u8; 2], mirror: u8) -> [i32; 2] {
    let [x, y] = step.map(|at| i32::from(at) - i32::from(MAX_PATTERN_REACH));
    [if mirror & 1 == 0 { x } else { -x }, if mirror & 2 == 0 { y } else { -y }]
}
