//! The component that ties a collider to the pack's shapes.

use std::sync::Arc;

use bevy::prelude::*;
use levelpack::{Cell, Form, Group, Id, Make, Shape};

use super::OpenLevel;
use crate::ToBevy;
use crate::space::unflipped;

/// Some collision shapes: a group of the level's, one separate cell, or the shapes of an entity.
///
/// To use another physics engine than avian, observe `On<Add, CollisionNode>`. A node whose shapes
/// are edited is despawned, and a new one takes its place.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct CollisionNode {
    pub(crate) open: Arc<OpenLevel>,
    pub(crate) part: CollisionPart,
}

/// Groups and shapes are given by their place in the level's or the entity's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CollisionPart {
    /// The shapes of a group that have no node of their own.
    Group {
        group: usize,
        has_entities: bool,
    },
    Cell {
        group: usize,
        cell: Cell,
        rect: levelpack::Rect,
    },
    /// One shape of an entity.
    Own {
        entity: Id,
        shape: usize,
    },
}

impl CollisionNode {
    /// The group: its name, kind, physics settings and shapes.
    pub fn get(&self) -> Group<'_> {
        let found = match self.part {
            CollisionPart::Group { group, .. } | CollisionPart::Cell { group, .. } => {
                self.open.level.collision().groups().nth(group)
            }
            CollisionPart::Own { .. } => self.shapes().pop().map(Shape::group),
        };
        found.expect("it was counted in this level")
    }

    /// The cell and its rectangle in level pixels, if this is one separate cell of the group.
    pub fn cell(&self) -> Option<(Cell, levelpack::Rect)> {
        match self.part {
            CollisionPart::Cell { cell, rect, .. } => Some((cell, rect)),
            _ => None,
        }
    }

    /// The entity that it is a child of, if this is one of that entity's own shapes.
    pub fn entity(&self) -> Option<levelpack::Entity<'_>> {
        match self.part {
            CollisionPart::Own { entity, .. } => self.open.level.entity(entity),
            _ => None,
        }
    }

    /// The shapes that it stands for, in level pixels.
    pub fn shapes(&self) -> Vec<Shape<'_>> {
        match self.part {
            CollisionPart::Group { has_entities, .. } => {
                let is_left = |shape: &Shape| {
                    shape.cell().is_none() && (has_entities || !goes_with_entity(*shape))
                };
                self.get().shapes().filter(is_left).collect()
            }
            CollisionPart::Cell { cell, rect, .. } => {
                let is_own = |shape: Shape| shape.cell() == Some(cell) && shape.bounds() == rect;
                self.open.level.collision().touching(rect, is_own).take(1).collect()
            }
            CollisionPart::Own { shape, .. } => {
                self.entity().and_then(|it| it.shapes().nth(shape)).into_iter().collect()
            }
        }
    }

    /// Takes a point in level pixels to this node's space. A cell's origin is its middle, an entity's
    /// shape has the entity's, and any other node has the level's.
    ///
    /// Physics engines take no mirrored transforms. So in a mirrored copy of a level, the node's
    /// transform mirrors it back, and this mirrors its points instead.
    pub fn to_local(&self, point: levelpack::Vec2) -> Vec2 {
        let in_parent = match (self.cell(), self.entity()) {
            (Some((_, rect)), _) => (point - rect.center()).to_bevy(),
            (_, Some(entity)) => {
                let turn = Rot2::degrees(entity.rotation());
                turn * (point - entity.position()).to_bevy() / unflipped(entity.scale())
            }
            _ => point.to_bevy(),
        };
        in_parent * self.open.unmirror()
    }
}

/// The corners of a shape, or the two ends of one that is a line.
pub(crate) fn corners_of(shape: Shape) -> Vec<levelpack::Vec2> {
    match shape.form() {
        Form::Polygon(corners) => corners.to_vec(),
        Form::Edge(ends) => ends.to_vec(),
        _ => shape.bounds().corners().to_vec(),
    }
}

/// Whether one of a level's walls is its entity's child, and so moves and goes with that entity.
pub(crate) fn goes_with_entity(shape: Shape) -> bool {
    let is_spawned = |entity: levelpack::Entity| {
        entity.definition().is_some_and(|definition| definition.rule().make != Make::Skip)
    };
    shape.blocks() && shape.group().is_separate() && shape.entity().is_some_and(is_spawned)
}
