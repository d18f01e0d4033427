//! Layer groups and stylegrounds nest by the same rules.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Place, Problems};

pub(super) struct Member<'a> {
    pub(super) id: &'a str,
    /// Empty at the top.
    pub(super) parent_id: &'a str,
    pub(super) layer: i32,
    pub(super) is_group: bool,
}

/// Each member and its parent, depth first, with siblings in their order. Members that a cycle cuts
/// off are reported and left out.
pub(super) fn walk(
    members: &[Member],
    place: impl Fn(usize) -> Place,
    problems: &mut Problems,
) -> Vec<(usize, Option<usize>)> {
    let by_id: FxHashMap<_, _> = members.iter().map(|member| member.id).zip(0..).collect();
    let (mut children, mut pending) = (vec![Vec::new(); members.len()], Vec::new());
    for (at, member) in members.iter().enumerate() {
        let is_fit =
            |&&parent: &&usize| members[parent].is_group && members[parent].layer == member.layer;
        match by_id.get(member.parent_id).filter(is_fit) {
            _ if member.parent_id.is_empty() => pending.push((at, None)),
            Some(&parent) => children[parent].push(at),
            None => {
                let Member { parent_id, layer, .. } = member;
                let message = format!("its parent {parent_id:?} is not a group on layer {layer}");
                problems.push(Diagnostic::error(Code::InvalidData, &place(at), message));
                pending.push((at, None));
            }
        }
    }
    pending.reverse();
    let (mut order, mut reached) = (Vec::new(), vec![false; members.len()]);
    while let Some((at, parent)) = pending.pop() {
        order.push((at, parent));
        reached[at] = true;
        pending.extend(children[at].iter().rev().map(|&child| (child, Some(at))));
    }
    for at in (0..members.len()).filter(|&at| !reached[at]) {
        problems.push(Diagnostic::error(Code::InvalidData, &place(at), "its parents form a cycle"));
    }
    order
}
