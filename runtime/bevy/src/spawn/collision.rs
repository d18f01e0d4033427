//! A level's body and areas, as entities that a physics engine can fill.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::{Cell, CollisionKind, Group, Shape};

use super::Builder;
use crate::cells::RemovedCells;
use crate::nodes::{OpenLevel, children_with, discard};
use crate::{BodyNode, CollisionNode, ToBevy};

/// Nodes from before a reload, by their cell.
type Spare = HashMap<Option<Cell>, Vec<(Entity, CollisionNode)>>;

impl Builder<'_> {
    pub(super) fn fill_collision(&mut self, level: Entity, open: &Arc<OpenLevel>) {
        let mut body = children_with::<BodyNode>(self.world, level).pop().map(|(body, _)| body);
        let mut spare = Spare::new();
        for parent in body.into_iter().chain([level]) {
            for old in children_with::<CollisionNode>(self.world, parent) {
                spare.entry(old.1.cell.map(|(cell, _)| cell)).or_default().push(old);
            }
        }
        for node in nodes(open, self.world.get(self.root)) {
            if let Some(entity) = take_same(&mut spare, &node) {
                self.insert(entity, node);
                continue;
            }
            let is_area = node.get().kind() == CollisionKind::Area;
            if !is_area && body.is_none() {
                body = self.spawn_at(level, default(), (BodyNode, Name::new("Collision")));
            }
            let middle = node.cell.map_or(Vec2::ZERO, |(_, rect)| rect.center().to_bevy());
            let name = Name::new(node.get().name().to_owned());
            let parent = body.filter(|_| !is_area).unwrap_or(level);
            self.spawn_at(parent, Transform::from_translation(middle.extend(0.0)), (name, node));
        }
        spare.into_values().flatten().for_each(|(entity, _)| discard(self.world, entity));
    }
}

fn nodes(open: &Arc<OpenLevel>, removed: Option<&RemovedCells>) -> Vec<CollisionNode> {
    let mut nodes = Vec::new();
    for (number, group) in open.level.collision().groups().enumerate() {
        let node = |cell| CollisionNode { open: open.clone(), number, cell };
        let is_removed = |cell| {
            removed.zip(group.layer()).is_some_and(|(all, layer)| all.has(&open.level, layer, cell))
        };
        let cells = group.shapes().filter_map(|shape| Some((shape.cell()?, shape.bounds())));
        nodes.extend(cells.filter(|&(cell, _)| !is_removed(cell)).map(|cell| node(Some(cell))));
        if group.shapes().any(|shape| shape.cell().is_none()) {
            nodes.push(node(None));
        }
    }
    nodes
}

fn take_same(spare: &mut Spare, new: &CollisionNode) -> Option<Entity> {
    fn settings(group: Group<'_>) -> impl PartialEq {
        (group.name(), group.kind(), group.body(), group.layer().map(|layer| layer.name()))
    }
    let is_same = |old: &CollisionNode| {
        let (a, b) = (old.get(), new.get());
        let has_same_shapes = || {
            a.shapes().map(Shape::form).eq(b.shapes().map(Shape::form)) && a.chains().eq(b.chains())
        };
        old.cell == new.cell
            && settings(a) == settings(b)
            && (new.cell.is_some() || has_same_shapes())
    };
    let candidates = spare.get_mut(&new.cell.map(|(cell, _)| cell))?;
    let found = candidates.iter().position(|(_, old)| is_same(old))?;
    Some(candidates.swap_remove(found).0)
}
