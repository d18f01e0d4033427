//! `[[backdrops]]`: pictures with parallax that the settings add to levels.

use levelpack::{LayerKind, Parallax, Vec2};
use serde::{Deserialize, Serialize};

use super::{Name, Settings, Unmatched};
use crate::files::SourcePath;
use crate::hash;
use crate::model::{Definitions, ImageSource, Layer, LayerDef, Level, Picture};

/// Where each band of layers starts, in the order that levels drawn together share. 0 is the background.
const BEHIND: u32 = 1;
const EDITOR_LAYERS: u32 = 1 << 16;
const IN_FRONT: u32 = 1 << 30;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BackdropSettings {
    image: String,
    name: Option<String>,
    /// All of them by default.
    #[serde(serialize_with = "hash::hashed")]
    levels: Option<Vec<Name>>,
    #[serde(default)]
    parallax: [Finite; 2],
    #[serde(default)]
    offset: [Finite; 2],
    #[serde(default = "along_x")]
    repeat: [bool; 2],
    #[serde(default)]
    drift: [Finite; 2],
    opacity: Option<Opacity>,
    #[serde(default)]
    front: bool,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(try_from = "f32")]
pub(super) struct Finite(pub(super) f32);

impl TryFrom<f32> for Finite {
    type Error = &'static str;

    fn try_from(number: f32) -> Result<Self, Self::Error> {
        number.is_finite().then_some(Self(number)).ok_or("the number must be finite")
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(try_from = "f32")]
struct Opacity(f32);

impl TryFrom<f32> for Opacity {
    type Error = &'static str;

    fn try_from(number: f32) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&number).then_some(Self(number)).ok_or("`opacity` must be from 0 to 1")
    }
}

pub(super) fn vector([Finite(x), Finite(y)]: [Finite; 2]) -> Vec2 {
    Vec2::new(x, y)
}

fn along_x() -> [bool; 2] {
    [true, false]
}

/// The backdrops as layers, with the names or ids of the levels that have each.
pub(crate) struct Backdrops(Vec<(Layer, Option<Vec<String>>)>);

impl Settings {
    pub(crate) fn backdrops(&self, definitions: &mut Definitions) -> Backdrops {
        let layer = |(wanted, place): (&BackdropSettings, u32)| {
            let path = SourcePath::new(&wanted.image);
            let factor = vector(wanted.parallax);
            let definition = definitions.add_layer(LayerDef {
                name: wanted.name.clone().unwrap_or_else(|| path.stem().to_owned()),
                kind: LayerKind::Backdrop,
                parallax_factor: factor,
                ..LayerDef::default()
            });
            let picture = Picture::new(ImageSource::file(path), vector(wanted.offset));
            let layer = Layer {
                order: Some(place + if wanted.front { IN_FRONT } else { BEHIND }),
                opacity: wanted.opacity.map_or(1.0, |opacity| opacity.0),
                parallax: Parallax { factor, drift: vector(wanted.drift), ..Parallax::NONE },
                picture: Some(Picture { repeat: wanted.repeat, ..picture }),
                ..Layer::new(definition, Vec2::ZERO, Vec2::ONE, [0, 0])
            };
            let names =
                |names: &Vec<Name>| names.iter().map(|name| name.get_ref().clone()).collect();
            (layer, wanted.levels.as_ref().map(names))
        };
        Backdrops(self.backdrops.iter().zip(0..).map(layer).collect())
    }

    pub(crate) fn hash_of_backdrops(&self) -> u64 {
        hash::of_serialized(&self.backdrops)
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
            if levels.as_ref().is_none_or(|names| {
                names.contains(&level.head.name) || names.contains(&level.head.id)
            }) {
                let mut layer = layer.clone();
                let repeats = layer.picture.as_ref().map_or([false; 2], |picture| picture.repeat);
                layer.parallax.offset =
                    Parallax::anchor(layer.parallax.factor, repeats, level.head.rect);
                level.layers.push(layer);
            }
        }
        level.layers.sort_by_key(|layer| layer.order);
    }
}
