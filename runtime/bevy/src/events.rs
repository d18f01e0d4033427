//! What the plugin announces. Each event goes both to observers and to message readers, once all
//! the levels of that frame are complete.

use bevy::prelude::*;
use levelpack::reload::Changes;
use levelpack::{Cell, Id};

/// An entity from the editor was spawned, with its level or by a reload.
///
/// Observe it, or read it as a message. It is safe to despawn the entity, as a game does with a coin
/// that was taken before.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntitySpawned {
    /// It has an [`EntityNode`](crate::EntityNode).
    pub entity: Entity,
    /// Its id in the pack.
    pub id: Id,
}

/// A level was spawned. This follows the [`EntitySpawned`] of each of its entities.
///
/// Observe it, or read it as a message. To see a level go, observe `On<Remove, LevelNode>`.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelSpawned {
    /// It has a [`LevelNode`](crate::LevelNode).
    pub entity: Entity,
    /// Its id in the pack.
    pub id: Id,
}

/// The game's edits changed some cells of a layer, and its meshes and colliders have followed.
///
/// Observe it, or read it as a message.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellsChanged {
    /// It has a [`LayerNode`](crate::LayerNode).
    pub entity: Entity,
    /// The cells with another value or other tiles. That includes those that the editor's rules redrew.
    pub cells: Vec<Cell>,
}

/// A pack was replaced by one that differs, and the spawned levels now show the new one.
///
/// Observe it, or read it as a message.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// It has the [`Levels`](crate::Levels).
    pub entity: Entity,
    /// What differs, in spawned levels and others.
    pub changes: Changes,
}

pub(crate) fn announce<E>(world: &mut World, event: E)
where
    E: for<'a> EntityEvent<Trigger<'a>: Default> + Message + Clone,
{
    // An observer of an earlier event may have despawned it.
    if world.get_entity(event.event_target()).is_ok() {
        world.write_message(event.clone());
        world.trigger(event);
        world.flush();
    }
}
