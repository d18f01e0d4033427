//! `[[backdrops]]`: pictures with parallax that the settings add to levels.

use levelpack::{LayerKind, Parallax, Rect, Vec2};
use serde::Deserialize;

use super::{Name, Settings, Unmatched};
use crate::files::SourcePath;
use crate::model::{Definitions, ImageSource, Layer, LayerDef, Level, Picture};

/// Where each band of layers starts, in the order that levels drawn together share. 0 is the background.
const BEHIND: u32 = 1;
const EDITOR_LAYERS: u32 = 1 << 16;
const IN_FRONT: u32 = 1 << 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BackdropSettings {
    image: String,
    name: Option<String>,
    /// All of them by default.
    levels: Option<Vec<Name>>,
    #[serde(default)]
    parallax: [f32; 2],
    #[serde(default)]
    offset: [f32; 2],
    #[serde(default = "along_x")]
    repeat: [bool; 2],
    #[serde(default)]
    drift: [f32; 2],
    opacity: Option<f32>,
    #[serde(default)]
    front: bool,
}

fn along_x() -> [bool; 2] {
    [true, false]
}

/// The backdrops as layers, with the names of the levels that have each.
#[derive(Debug)]
pub(crate) struct Backdrops(Vec<(Layer, Option<Vec<String>>)>);

impl Settings {
    pub(crate) fn backdrops(&self, definitions: &mut Definitions) -> Backdrops {
        let layer = |(wanted, place): (&BackdropSettings, u32)| {
            let path = SourcePath::new(&wanted.image);
            let factor = wanted.parallax.into();
            let definition = definitions.add_layer(LayerDef {
                name: wanted.name.clone().unwrap_or_else(|| path.stem().to_owned()),
                kind: LayerKind::Backdrop,
                parallax_factor: factor,
                ..LayerDef::default()
            });
            let picture = Picture::new(ImageSource::file(path), wanted.offset.into());
            let layer = Layer {
                order: Some(place + if wanted.front { IN_FRONT } else { BEHIND }),
                opacity: wanted.opacity.unwrap_or(1.0),
                parallax: Parallax { factor, drift: wanted.drift.into(), ..Parallax::NONE },
                picture: Some(Picture { repeat: wanted.repeat, ..picture }),
                ..Layer::new(definition, Vec2::ZERO, Vec2::ONE, [0, 0])
            };
            let names =
                |names: &Vec<Name>| names.iter().map(|name| name.get_ref().clone()).collect();
            (layer, wanted.levels.as_ref().map(names))
        };
        Backdrops(self.backdrops.iter().zip(0..).map(layer).collect())
    }

    pub(crate) fn check_level_names<'a>(
        &self,
        levels: impl Iterator<Item = &'a str> + Clone,
        unmatched: &mut Unmatched,
    ) {
        for name in self.backdrops.iter().filter_map(|backdrop| backdrop.levels.as_ref()).flatten()
        {
            unmatched.check(self.place(name), "level", name.get_ref(), levels.clone());
        }
    }
}

impl Backdrops {
    /// Adds a level's backdrops, and gives each of its layers its final order.
    pub(crate) fn add_to(&self, level: &mut Level) {
        for (layer, index) in level.layers.iter_mut().zip(0..) {
            layer.order = Some(EDITOR_LAYERS + layer.order.unwrap_or(index));
        }
        for (layer, levels) in &self.0 {
            if levels.as_ref().is_none_or(|names| names.contains(&level.head.name)) {
                let mut layer = layer.clone();
                layer.parallax.offset = anchor(&layer, level.head.rect);
                level.layers.push(layer);
            }
        }
        level.layers.sort_by_key(|layer| layer.order);
    }
}

/// Along an axis where it repeats, a backdrop is tied to the world, so that it runs on from room to
/// room. Along any other, it is at its offset when the camera is at the level's centre.
fn anchor(layer: &Layer, level: Rect) -> Vec2 {
    let factor = layer.parallax.factor;
    let in_world = level.min() * factor - level.min();
    let in_level = Vec2::ZERO - level.size() * factor * 0.5;
    let [along_x, along_y] = layer.picture.as_ref().map_or([false; 2], |picture| picture.repeat);
    Vec2::new(
        if along_x { in_world.x } else { in_level.x },
        if along_y { in_world.y } else { in_level.y },
    )
}
