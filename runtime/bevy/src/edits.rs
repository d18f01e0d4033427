//! Tiles and values that the game changes in play.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use levelpack::Id;
use levelpack::edit::Edit;

use crate::LevelNode;
use crate::space::{cell_at, pixels_in};

/// A command that edits the cell at a position in Bevy's world space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::prelude::*;
/// fn dig(mut commands: Commands) {
///     commands.queue(EditCell::new("Collisions", Vec2::new(776.0, -120.0), Edit::Value(0)));
/// }
/// ```
///
/// To edit many cells at once, or to handle an error, use [`LevelNode::get_mut`].
#[derive(Clone, Debug)]
pub struct EditCell {
    layer: String,
    position: Vec2,
    edit: Edit,
}

impl EditCell {
    /// For each layer of this name that holds the position, in every spawned level. Outside all of
    /// them, the command does nothing.
    pub fn new(layer: impl Into<String>, position: Vec2, edit: Edit) -> Self {
        Self { layer: layer.into(), position, edit }
    }
}

impl Command for EditCell {
    type Out = ();

    fn apply(self, world: &mut World) {
        // The system keeps its query from one command to the next.
        let _ = world.run_system_cached_with(edit_cell, self);
    }
}

fn edit_cell(In(asked): In<EditCell>, mut levels: Query<(&mut LevelNode, &GlobalTransform)>) {
    for (mut node, frame) in &mut levels {
        let (level, point) = (node.get(), pixels_in(frame, asked.position));
        let named = level.layers().enumerate().filter(|(_, layer)| layer.name() == asked.layer);
        let cells = named.filter_map(|(place, layer)| Some((place, cell_at(level, layer, point)?)));
        for (place, cell) in cells.collect::<Vec<_>>() {
            match node.get_mut().edit(place, cell, asked.edit) {
                // The corners of a level of diamonds have no cells.
                Ok(()) | Err(levelpack::edit::EditError::OutsideLayer(_)) => {}
                Err(error) => warn!("cannot edit the layer {:?}: {error}", asked.layer),
            }
        }
    }
}

/// Put this beside a [`Levels`](crate::Levels) to have its levels keep their edits when they are
/// despawned or streamed out. Without it, a level that is spawned again is as the editor saved it.
///
/// It holds the edits of each level by the level's id. A placed copy has an id of its own. Write the
/// ids and bytes to a save file, and put them back before the levels are spawned. To reset a level,
/// remove its entry and despawn it.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct KeptEdits(pub HashMap<Id, Vec<u8>>);
