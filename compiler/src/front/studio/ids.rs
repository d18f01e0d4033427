//! Rooms, objects, layer groups and stylegrounds share one space of ids.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::document::Document;
use super::json::Room;
use super::properties::is_blank;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};

/// What has an id, by its number in its list.
#[derive(Clone, Copy)]
enum Owner<'a> {
    Room(usize),
    Object(&'a Room, usize),
    LayerGroup(usize),
    Styleground(usize),
}

/// Reports blank and repeated ids. A room that has one is removed, so that the checks that every
/// editor shares do not report it again.
pub(super) fn check(documents: &mut [Document], problems: &mut Problems) {
    let mut owners = FxHashMap::default();
    let mut claim = |id, document, owner| {
        let message = match owners.entry(id) {
            _ if is_blank(id) => "`id` is missing or blank".into(),
            Entry::Occupied(first) => {
                let &(document, owner) = first.get();
                format!("its id {id:?} is also that of {}", place(document, owner))
            }
            Entry::Vacant(vacant) => {
                vacant.insert((document, owner));
                return true;
            }
        };
        problems.push(Diagnostic::error(Code::RepeatedId, &place(document, owner), message));
        false
    };
    // Each room export repeats the groups and stylegrounds of the first.
    for document in documents.iter().take(1) {
        for (at, group) in document.map.layer_groups().iter().enumerate() {
            claim(&group.id, document, Owner::LayerGroup(at));
        }
        for (at, styleground) in document.map.stylegrounds.iter().enumerate() {
            claim(&styleground.id, document, Owner::Styleground(at));
        }
    }
    let mut sound = Vec::new();
    for document in &*documents {
        for (at, room) in document.map.rooms.iter().enumerate() {
            let mut is_sound = claim(&room.id, document, Owner::Room(at));
            for (at, object) in room.objects.iter().enumerate() {
                is_sound &= claim(&object.id, document, Owner::Object(room, at));
            }
            sound.push(is_sound);
        }
    }
    let mut sound = sound.into_iter();
    for document in documents {
        document.map.rooms.retain(|_| sound.next() == Some(true));
    }
}

fn place(document: &Document, owner: Owner) -> Place {
    let file = &document.place;
    match owner {
        Owner::Room(at) => file.at(format_args!("rooms[{at}] {:?}", document.map.rooms[at].name)),
        Owner::Object(room, at) => document.room_place(room).at(format_args!("objects[{at}]")),
        Owner::LayerGroup(at) => file.at(format_args!("layerGroups[{at}]")),
        Owner::Styleground(at) => file.at(format_args!("stylegrounds[{at}]")),
    }
}
