//! Finds all the patterns that match at a cell at once.
//!
//! A variant is a rule in one of its mirrorings, and has one bit of a word. Values that no pattern
//! tells apart share a class. A table says which variants accept each class at each step from the
//! cell, so the matches are the bitwise and of one word for each step.

use alloc::vec;
use alloc::vec::Vec;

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
    /// By word, then by step, then by class.
    accepting: Vec<u64>,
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
        let mut steps = vec![[0, 0]];
        for (step, _) in variants.iter().flat_map(tests) {
            steps.extend((!steps.contains(&step)).then_some(step));
        }

        let classes = FIRST_NAMED + named_values.len();
        let rows = variants.len().div_ceil(64) * steps.len();
        Class::try_from(classes).ok()?;
        (rows + sets.len()).checked_mul(classes).filter(|&all| all <= MOST_TABLE_ENTRIES)?;
        let reach = steps.iter().flatten().fold(0, |most, at| at.abs().max(most));
        let mut matcher = Self { variants, named_values, steps, reach, accepting: Vec::new() };

        let mut members = Vec::with_capacity(sets.len() * classes);
        for set in sets {
            let start = members.len();
            members.resize(start + classes, set.is_inverted != 0);
            for &value in set.listed.of(section.values) {
                members[start + usize::from(matcher.class(value))] = set.is_inverted == 0;
            }
        }
        let mut accepting = vec![u64::MAX; rows * classes];
        for (bit, variant) in matcher.variants.iter().enumerate() {
            let outside = rules[variant.rule as usize].outside;
            for (step, set) in tests(variant) {
                let members = members.chunks_exact(classes).nth(set)?;
                let accepts = |class: usize| match class as Class {
                    OUTSIDE => outside != NONE && members[usize::from(matcher.class(outside))],
                    _ => members[class],
                };
                let step = matcher.steps.iter().position(|&known| known == step)?;
                let row = &mut accepting[(bit / 64 * matcher.steps.len() + step) * classes..];
                for (class, word) in row[..classes].iter_mut().enumerate() {
                    *word &= !(u64::from(!accepts(class)) << (bit % 64));
                }
            }
        }
        matcher.accepting = accepting;
        Some(matcher)
    }

    #[inline]
    pub(super) fn class(&self, value: u32) -> Class {
        self.named_values.binary_search(&value).map_or(UNNAMED, |at| (FIRST_NAMED + at) as Class)
    }

    /// Visits the variants that match, in order, until `visit` says that it is done. `around` has the
    /// class at each of the steps.
    #[inline]
    pub(super) fn for_each_match(
        &self,
        around: impl Iterator<Item = Class> + Clone,
        mut visit: impl FnMut(Variant) -> bool,
    ) {
        let classes = FIRST_NAMED + self.named_values.len();
        let mut row = 0;
        for variants in self.variants.chunks(64) {
            let mut matches = u64::MAX >> (64 - variants.len());
            for class in around.clone() {
                matches &= self.accepting[row + usize::from(class)];
                row += classes;
            }
            while let Some(&variant) = variants.get(matches.trailing_zeros() as usize) {
                if visit(variant) {
                    return;
                }
                matches &= matches - 1;
            }
        }
    }
}

fn mirrored(step: [u8; 2], mirror: u8) -> [i32; 2] {
    let [x, y] = step.map(|at| i32::from(at) - i32::from(MAX_PATTERN_REACH));
    [if mirror & 1 == 0 { x } else { -x }, if mirror & 2 == 0 { y } else { -y }]
}
