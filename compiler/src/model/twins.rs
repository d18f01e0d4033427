//! Levels or entities that share an id, which happens when text is copied or merged.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Place, Problems};

/// The ids met so far, each with the `Spot` of its first owner and the number of its owners.
pub(crate) struct Twins<Id, Spot>(FxHashMap<Id, (Spot, u32)>);

impl<Id, Spot> Default for Twins<Id, Spot> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Id: Eq + Hash, Spot> Twins<Id, Spot> {
    /// If the id is taken, warns and returns what to append to it: `~2` for the second owner, and so
    /// on. Call this in the order of the file, so that the first owner keeps the references.
    pub(crate) fn claim(
        &mut self,
        id: Id,
        spot: Spot,
        place: impl Fn(&Spot) -> Place,
        problems: &mut Problems,
    ) -> Option<String> {
        let (first, count) = match self.0.entry(id) {
            Entry::Occupied(taken) => taken.into_mut(),
            Entry::Vacant(vacant) => {
                vacant.insert((spot, 1));
                return None;
            }
        };
        *count += 1;
        let message = format!("its id is also that of {}", place(first));
        let help = "both are kept, and references go to the first; to mend it, duplicate this one \
                    in the editor and delete the original";
        problems.push(Diagnostic::warning(Code::RepeatedId, &place(&spot), message).help(help));
        Some(format!("~{count}"))
    }
}
