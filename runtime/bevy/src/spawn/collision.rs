//! A level's body and areas, and an entity's shapes, as entities that a physics engine can fill.

use std::sync::Arc;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::{Cell, CollisionKind, Group, Shape};

use super::Builder;
use crate::nodes::{
    CollisionPart, OpenLevel, children_with, corners_of, discard, goes_with_entity,
};
use crate::{BodyNode, CollisionNode, EntityNode, ToBevy};

/// Nodes from before a reload or an edit, by their cell.
type Spare = HashMap<Option<Cell>, Vec<(Entity, CollisionNode)>>;

impl Builder<'_> {
    pub(super) fn fill_collision(&mut self, level: Entity, open: &Arc<OpenLevel>) {
        let mut body = children_with::<BodyNode>(self.world, level).pop().map(|(body, _)| body);
        let mut spare = Spare::new();
        for parent in body.into_iter().chain([level]) {
            for old in children_with::<CollisionNode>(self.world, parent) {
                spare.entry(old.1.cell().map(|(cell, _)| cell)).or_default().push(old);
            }
        }
        for part in parts(open, !self.request.entities) {
            let node = CollisionNode { open: open.clone(), part };
            if let Some(entity) = take_same(&mut spare, &node) {
                self.insert(entity, node);
                continue;
            }
            let is_area = node.get().kind() == CollisionKind::Area;
            if !is_area && body.is_none() {
                body = self.spawn_at(level, unmirrored(open), (BodyNode, Name::new("Collision")));
            }
            let (parent, place) = match body.filter(|_| !is_area) {
                Some(body) => (
                    body,
                    Transform::from_translation((middle(&node) * open.unmirror()).extend(0.0)),
                ),
                None => (level, unmirrored(open).with_translation(middle(&node).extend(0.0))),
            };
            self.spawn_at(parent, place, (Name::new(node.get().name().to_owned()), node));
        }
        spare.into_values().flatten().for_each(|(entity, _)| discard(self.world, entity));
    }

    /// Gives an entity a child for each of its shapes, except those that the level has a node for.
    pub(super) fn fill_own_shapes(&mut self, entity: Entity, node: &EntityNode) {
        let level = node.level().collision();
        let is_own = |&(_, shape): &(usize, Shape)| {
            goes_with_entity(shape)
                || level.touching(shape.bounds(), |it| it == shape).next().is_none()
        };
        let child = |(shape, _)| CollisionNode {
            open: node.open.clone(),
            part: CollisionPart::Own { entity: node.id, shape },
        };
        let new: Vec<_> = node.get().shapes().enumerate().filter(is_own).map(child).collect();
        let old = children_with::<CollisionNode>(self.world, entity);
        fn looks(node: &CollisionNode) -> impl PartialEq {
            let corners =
                node.shapes().into_iter().flat_map(corners_of).map(|point| node.to_local(point));
            (settings(node.get()), corners.collect::<Vec<_>>())
        }
        if old.iter().map(|(_, old)| looks(old)).eq(new.iter().map(looks)) {
            old.into_iter().zip(new).for_each(|((child, _), node)| self.insert(child, node));
            return;
        }
        old.into_iter().for_each(|(child, _)| discard(self.world, child));
        for node in new {
            self.spawn_at(entity, unmirrored(&node.open), (Name::new("Shape"), node));
        }
    }
}

fn unmirrored(open: &OpenLevel) -> Transform {
    Transform::from_scale(open.unmirror().extend(1.0))
}

fn middle(node: &CollisionNode) -> Vec2 {
    node.cell().map_or(Vec2::ZERO, |(_, rect)| rect.center().to_bevy())
}

/// With `has_entities`, the level also takes the walls that would go with its entities.
fn parts(open: &OpenLevel, has_entities: bool) -> Vec<CollisionPart> {
    let mut parts = Vec::new();
    for (group, data) in open.level.collision().groups().enumerate() {
        let of_cell = |shape: Shape| {
            Some(CollisionPart::Cell { group, cell: shape.cell()?, rect: shape.bounds() })
        };
        if data.is_separate() {
            parts.extend(data.shapes().filter_map(of_cell));
        }
        if data
            .shapes()
            .any(|shape| shape.cell().is_none() && (has_entities || !goes_with_entity(shape)))
        {
            parts.push(CollisionPart::Group { group, has_entities });
        }
    }
    parts
}

fn take_same(spare: &mut Spare, new: &CollisionNode) -> Option<Entity> {
    let is_same = |old: &CollisionNode| {
        let (a, b) = (old.get(), new.get());
        let has_same_shapes = || {
            a.chains().eq(b.chains()) && a.shapes().map(Shape::form).eq(b.shapes().map(Shape::form))
        };
        old.cell() == new.cell()
            && settings(a) == settings(b)
            && (new.cell().is_some() || has_same_shapes())
    };
    let candidates = spare.get_mut(&new.cell().map(|(cell, _)| cell))?;
    let found = candidates.iter().position(|(_, old)| is_same(old))?;
    Some(candidates.swap_remove(found).0)
}

fn settings(group: Group<'_>) -> impl PartialEq {
    (group.name(), group.kind(), group.body(), group.layer().map(|layer| layer.name()))
}
