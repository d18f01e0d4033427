//! Lowers a level and its background.

use levelpack::{Lattice, Rect, Vec2};

use super::{Lowering, choice, color, json, pair};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::model::{ImageSource, Level, LevelHead, Picture};

/// What the project says of a level that the level does not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub(super) world: usize,
    /// Its position in a linear world.
    pub(super) in_line: Option<Vec2>,
}

impl Lowering<'_> {
    pub(super) fn level(
        &mut self,
        mut level: json::Level,
        placement: Placement,
        file: &Place,
    ) -> Option<Level> {
        let place = file.named("level", &level.identifier);
        let Some(layers) = level.layer_instances.take() else {
            let error =
                Diagnostic::error(Code::InvalidData, &place, "the level has no `layerInstances`");
            self.problems.push(error.help("re-save the project in LDtk"));
            return None;
        };
        let background = self.background(&level, &place);
        let position = placement.in_line.unwrap_or(pair(level.world_x, level.world_y));
        let head = LevelHead {
            id: level.iid.unwrap_or_else(|| format!("level-{}", level.uid)),
            name: level.identifier,
            uid: level.uid,
            world: placement.world,
            rect: Rect::at(position, Vec2::new(level.px_wid, level.px_hei)),
            depth: level.world_depth.unwrap_or(0),
            color: color(level.bg_color.as_deref(), self.uids.level_color, &place, self.problems),
            fields: self.fields(level.field_instances, &Lattice::default(), || place.clone()),
            place,
        };
        let mut layers: Vec<_> =
            layers.into_iter().rev().filter_map(|layer| self.layer(layer, &head)).collect();
        self.rename_twins(&mut layers, &head.place);
        Some(Level { head, background, layers })
    }

    fn background(&mut self, level: &json::Level, place: &Place) -> Option<Picture> {
        let path = self
            .uids
            .project
            .sibling(level.bg_rel_path.as_deref().filter(|path| !path.is_empty())?);
        let Some(placed) = &level.bg_placement else {
            let message =
                format!("the editor could not read the background {path}, so none is drawn");
            self.problems.push(
                Diagnostic::warning(Code::NoImage, place, message).help("pick the image again"),
            );
            return None;
        };
        let modes = [
            ("Cover", false),
            ("Unscaled", false),
            ("Contain", false),
            ("CoverDirty", false),
            ("Repeat", true),
        ];
        let repeats = choice("bgPos", level.bg_mode.as_deref(), &modes, place, self.problems);
        let [x, y, width, height] = placed.crop_rect;
        // The editor cuts the size of the crop down to whole pixels, but not its corner.
        let crop = Rect::new(x as f32, y as f32, width.trunc() as f32, height.trunc() as f32);
        let position = if repeats {
            let pivot = Vec2::new(level.bg_pivot_x.unwrap_or(0.5), level.bg_pivot_y.unwrap_or(0.5));
            pivot * (Vec2::new(level.px_wid, level.px_hei) - crop.size())
        } else {
            placed.top_left_px.into()
        };
        Some(Picture {
            crop: Some(crop),
            scale: placed.scale.into(),
            repeat: [repeats; 2],
            ..Picture::new(ImageSource::file(path), position)
        })
    }
}
