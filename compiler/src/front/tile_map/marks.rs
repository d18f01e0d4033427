//! Which bit of a cell's marks means what.

use levelpack::Color;

use super::json::Numbers;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::model::{GridValue, Role, Selector};

/// In the order of their usual bits.
pub(super) const NAMES: [&str; 4] = ["collision", "water", "blocksMissiles", "blocksPathfinding"];
const COLORS: [Color; 4] = [
    Color::new(0xd0, 0x40, 0x40, 255),
    Color::new(0x40, 0x80, 0xe0, 255),
    Color::new(0xe0, 0xa0, 0x30, 255),
    Color::new(0xa0, 0x50, 0xd0, 255),
];

pub(super) struct MarkBits {
    /// By [`NAMES`]. 0 for a mark that the file has no bit for.
    pub(super) known: [u32; 4],
    /// Marks that the file adds, which collide only if the settings say so.
    others: Vec<GridValue>,
}

impl MarkBits {
    pub(super) fn new(stated: &Option<Numbers>, file: &Place, problems: &mut Problems) -> Self {
        let (mut known, mut others, mut taken) = ([None; 4], Vec::new(), 0);
        for (name, written) in stated.iter().flatten() {
            let bits = written.as_u64().and_then(|bits| u32::try_from(bits).ok());
            let bits = bits.filter(|&bits| bits != 0);
            match (NAMES.iter().position(|known| known == name), bits) {
                (Some(at), Some(bits)) if known.iter().flatten().all(|other| other & bits == 0) => {
                    known[at] = Some(bits);
                }
                (Some(_), _) => {
                    let message =
                        format!("`markBits.{name}` is {written}, and needs a bit of its own");
                    problems.push(Diagnostic::error(Code::InvalidData, file, message));
                }
                (None, Some(value)) => {
                    others.push(GridValue { value, name: name.clone(), color: Color::WHITE });
                }
                (None, None) => {}
            }
            taken |= bits.unwrap_or(0);
        }
        // A mark that is not listed keeps its usual bit, unless another has taken that.
        Self { known: std::array::from_fn(|at| known[at].unwrap_or(1 << at & !taken)), others }
    }

    pub(super) fn collision(&self) -> u32 {
        self.known[0]
    }

    pub(super) fn water(&self) -> u32 {
        self.known[1]
    }

    pub(super) fn roles(&self) -> Vec<(Selector, Role)> {
        let role = |at: usize| if at == 0 { Role::SOLID } else { Role::area(NAMES[at]) };
        (0..NAMES.len()).map(|at| (Selector::Bits(self.known[at]), role(at))).collect()
    }

    pub(super) fn into_values(self) -> Vec<GridValue> {
        let value = |at: usize| GridValue {
            value: self.known[at],
            name: NAMES[at].into(),
            color: COLORS[at],
        };
        let known = (0..NAMES.len()).map(value).filter(|known| known.value != 0);
        known.chain(self.others).collect()
    }
}
