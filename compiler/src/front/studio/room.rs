//! Lowers a room to a level.

use levelpack::{Rect, Vec2};

use super::document::Document;
use super::layers::{BACKGROUND, FOREGROUND, Layers};
use super::materials::Materials;
use super::objects::ObjectTypes;
use super::stylegrounds::Stylegrounds;
use super::{TILE, json, limits, properties};
use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::model::{Level, LevelHead};

/// What lowering a room needs besides the room.
pub(super) struct Lowering<'a> {
    pub(super) document: &'a Document,
    pub(super) layers: &'a Layers,
    pub(super) materials: &'a Materials,
    pub(super) types: &'a ObjectTypes,
    pub(super) stylegrounds: &'a Stylegrounds,
    pub(super) problems: &'a mut Problems,
}

impl Lowering<'_> {
    pub(super) fn room(&mut self, room: json::Room) -> Option<Level> {
        let place = self.document.room_place(&room);
        properties::check(&room.properties, || place.clone(), self.problems);
        let json::Room { x, y, width, height, .. } = room;
        let cells = self.problems.ok(room.size().ok_or_else(|| {
            let most = limits::ROOM_SIDE;
            let message = format!("it is {width} by {height}, and a side must be from 1 to {most}");
            Diagnostic::error(Code::PastLimit, &place, message).help("resize the room, or split it")
        }))?;

        let mut layers = self.layers.empty(cells);
        for (number, cells) in [(FOREGROUND, room.foreground), (BACKGROUND, room.background)] {
            self.terrain(cells, number, &mut layers[number as usize], &place);
        }
        self.objects(room.objects, height as f32, &mut layers, &place);

        // Validation refuses a room long before `f32` would round its corner.
        let top = -(i64::from(y) + i64::from(height));
        let corner = Vec2::new(x as f32, top as f32) * TILE;
        let mut layers = Vec::from(layers);
        layers.extend(self.stylegrounds.layers(&room.name, corner));
        layers.sort_by_key(|layer| layer.order);
        let head = LevelHead {
            place,
            name: room.name,
            id: room.id,
            rect: Rect::at(corner, Vec2::new(width as f32, height as f32) * TILE),
            fields: properties::into_fields(room.properties),
            ..LevelHead::default()
        };
        Some(Level { head, background: None, layers })
    }
}
