//! Finds all the patterns that match at a cell at once.
//!
//! A variant is a rule in one of its mirrorings, and has one bit of a word. Values that no pattern
//! tells apart share a class. A table says which variants accept each class at each step from the
//! cell, so the matches are the bitwise and of one word for each step.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::format::NONE;
use crate::format::rules::{MAX_PATTERN_REACH, PatternSection, StoredRule, StoredValueSet};

/// Bounds the memory and the time that a damaged pack can ask for.
const MOST_TABLE_ENTRIES: usize = 1 << 22;
const SIDE: usize = 2 * MAX_PATTERN_REACH as usize + 1;

pub(super) type Class = u16;
/// The class of the values that no pattern names, and that of cells outside the source.
const UNNAMED: Class = 0;
pub(super) const OUTSIDE: Class = 1;
const FIRST_NAMED: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// Its place among the rules that apply.
    pub(super) rule: u32,
    /// Bit 0 mirrors left to right, and bit 1 top to bottom.
    pub(super) mirror: u8,
}

#[derive(Clone)]
pub(super) struct Matcher {
    /// In the order in which they are tried.
    variants: Vec<Variant>,
    /// Sorted.
    named_values: Vec<u32>,
    /// The cells that any pattern looks at. The first is the cell itself.
    pub(super) steps: Vec<[i32; 2]>,
    pub(super) reach: i32,
    /// For each cell that a pattern can reach, its place among the steps, or `u8::MAX`.
    places: [u8; SIDE * SIDE],
    /// The variants that accept a class at a step. The table goes by word, then by step, then by
    /// class.
    accepting: Vec<u64>,
    /// By word, then by step: the variants that test a later step.
    undecided: Vec<u64>,
    /// The class of each value below 32. Most values are that small, and need no search.
    small: [Class; 32],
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
        let mirrorings = |(stored, rule): (&StoredRule, u32)| {
            let allowed = stored.mirrors;
            (0..4)
                .filter(move |mirror| mirror & !allowed == 0)
                .map(move |mirror| Variant { rule, mirror })
        };
        let variants: Vec<_> = rules.iter().zip(0..).flat_map(mirrorings).collect();
        let tests = |variant: &Variant| {
            let (tests, mirror) =
                (rules[variant.rule as usize].tests.of(section.tests), variant.mirror);
            let near =
                tests.iter().filter(|test| test.step.iter().all(|&at| usize::from(at) < SIDE));
            near.map(move |test| (mirrored(test.step, mirror), usize::from(test.values)))
        };
        let (mut steps, mut testers) = (vec![[0, 0]], [0u32; SIDE * SIDE]);
        testers[spot([0, 0])] = 1;
        for (step, _) in variants.iter().flat_map(tests) {
            steps.extend((testers[spot(step)] == 0).then_some(step));
            testers[spot(step)] += 1;
        }

        // The cells that most variants test rule out the most. Of the rest, a far cell is the
        // likeliest to differ from those tested before it.
        steps[1..].sort_by_key(|&[x, y]| Reverse((testers[spot([x, y])], x * x + y * y)));

        let classes = FIRST_NAMED + named_values.len();
        let rows = variants.len().div_ceil(64) * steps.len();
        Class::try_from(classes).ok()?;
        (rows + sets.len()).checked_mul(classes).filter(|&all| all <= MOST_TABLE_ENTRIES)?;
        let mut places = [u8::MAX; SIDE * SIDE];
        steps.iter().zip(0..).for_each(|(&step, place)| places[spot(step)] = place);
        let reach = steps.iter().flatten().fold(0, |most, at| at.abs().max(most));
        let mut matcher = Self {
            variants,
            named_values,
            steps,
            reach,
            places,
            accepting: Vec::new(),
            undecided: Vec::new(),
            small: [UNNAMED; 32],
        };
        matcher.small = core::array::from_fn(|value| matcher.search(value as u32));

        let mut members = Vec::with_capacity(sets.len() * classes);
        for set in sets {
            let start = members.len();
            members.resize(start + classes, set.is_inverted != 0);
            for &value in set.listed.of(section.values) {
                members[start + usize::from(matcher.class(value))] = set.is_inverted == 0;
            }
        }
        let (mut accepting, mut undecided) = (vec![u64::MAX; rows * classes], vec![0; rows]);
        for (bit, variant) in matcher.variants.iter().enumerate() {
            let outside = rules[variant.rule as usize].outside;
            for (step, set) in tests(variant) {
                let members = members.chunks_exact(classes).nth(set)?;
                let accepts = |class: usize| match class as Class {
                    OUTSIDE => outside != NONE && members[usize::from(matcher.class(outside))],
                    _ => members[class],
                };
                let step = matcher.place_of(step)?;
                let first_row = bit / 64 * matcher.steps.len();
                undecided[first_row..][..step].iter_mut().for_each(|word| *word |= 1 << (bit % 64));
                let row = &mut accepting[(first_row + step) * classes..];
                for (class, word) in row[..classes].iter_mut().enumerate() {
                    *word &= !(u64::from(!accepts(class)) << (bit % 64));
                }
            }
        }
        Some(Self { accepting, undecided, ..matcher })
    }

    #[inline]
    pub(super) fn class(&self, value: u32) -> Class {
        self.small.get(value as usize).copied().unwrap_or_else(|| self.search(value))
    }

    fn search(&self, value: u32) -> Class {
        self.named_values.binary_search(&value).map_or(UNNAMED, |at| (FIRST_NAMED + at) as Class)
    }

    /// The place of a step among the steps, if any pattern looks there.
    #[inline]
    pub(super) fn place_of(&self, step: [i32; 2]) -> Option<usize> {
        let place =
            step.iter().all(|at| at.abs() <= self.reach).then(|| self.places[spot(step)])?;
        (place != u8::MAX).then_some(place.into())
    }

    /// Whether other variants match now that the class at the step in `place` has changed.
    #[inline]
    pub(super) fn is_swayed(
        &self,
        place: usize,
        [old, new]: [Class; 2],
        around: impl Iterator<Item = Class> + Clone,
    ) -> bool {
        let (classes, steps) = (FIRST_NAMED + self.named_values.len(), self.steps.len());
        (0..self.variants.len().div_ceil(64)).any(|word| {
            let accepting = &self.accepting[word * steps * classes..];
            let [before, after] =
                [old, new].map(|class| accepting[place * classes + usize::from(class)]);
            let (mut swayed, mut row) = (before ^ after, 0);
            for (step, class) in around.clone().enumerate() {
                if swayed == 0 {
                    break;
                } else if step != place {
                    swayed &= accepting[row + usize::from(class)];
                }
                row += classes;
            }
            swayed != 0
        })
    }

    /// For each of `N` surroundings, a bit for each of 64 variants that matches.
    #[inline(always)]
    fn matches<const N: usize>(
        &self,
        word: usize,
        around: impl Iterator<Item = [Class; N]>,
    ) -> [u64; N] {
        let (classes, steps) = (FIRST_NAMED + self.named_values.len(), self.steps.len());
        let mut matches = [u64::MAX >> (64 - (self.variants.len() - 64 * word).min(64)); N];
        let mut row = word * steps * classes;
        for (seen, undecided) in around.zip(&self.undecided[word * steps..]) {
            for (matches, class) in matches.iter_mut().zip(seen) {
                *matches &= self.accepting[row + usize::from(class)];
            }
            if any(matches) & undecided == 0 {
                break;
            }
            row += classes;
        }
        matches
    }

    /// Visits the variants that match in any of `N` surroundings, in order, until `visit` says that
    /// it is done. `around` has the classes at each of the steps. `visit` is told where each matches.
    #[inline(always)]
    pub(super) fn for_each_match<const N: usize>(
        &self,
        around: impl Iterator<Item = [Class; N]> + Clone,
        mut visit: impl FnMut(Variant, [bool; N]) -> bool,
    ) {
        for (word, variants) in self.variants.chunks(64).enumerate() {
            let matches = self.matches(word, around.clone());
            let mut left = any(matches);
            while let Some(&variant) = variants.get(left.trailing_zeros() as usize) {
                if visit(variant, matches.map(|own| own >> left.trailing_zeros() & 1 != 0)) {
                    return;
                }
                left &= left - 1;
            }
        }
    }
}

#[inline(always)]
fn any<const N: usize>(words: [u64; N]) -> u64 {
    words.into_iter().fold(0, |all, word| all | word)
}

fn spot(step: [i32; 2]) -> usize {
    let [x, y] = step.map(|at| (at + i32::from(MAX_PATTERN_REACH)) as usize);
    y * SIDE + x
}

fn mirrored(step: [u8; 2], mirror: u8) -> [i32; 2] {
    let [x, y] = step.map(|at| i32::from(at) - i32::from(MAX_PATTERN_REACH));
    [if mirror & 1 == 0 { x } else { -x }, if mirror & 2 == 0 { y } else { -y }]
}
