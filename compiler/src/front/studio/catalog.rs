//! The catalog, which gives materials and object definitions their colours and sprites.
//!
//! As in the engine loaders, keys that only editing needs may be absent.

use levelpack::{Color, PixelRect};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::document::decode;
use super::limits;
use super::properties::is_blank;
use super::strict::{Listed, list};
use super::workspace::Workspace;
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::{self, SourcePath};
use crate::front::{Context, hex_color};
use crate::limits::Limit;
use crate::model::ImageSource;

#[derive(Default, Deserialize)]
pub(super) struct Catalog {
    /// `None` in the empty catalog that stands in for an absent one.
    #[serde(skip)]
    pub(super) place: Option<Place>,
    #[serde(default)]
    pub(super) camera: Camera,
    #[serde(deserialize_with = "list")]
    pub(super) materials: Vec<Material>,
    #[serde(default, deserialize_with = "list")]
    pub(super) objects: Vec<Definition>,
}

#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Camera {
    pub(super) ppu: u32,
    pub(super) reference_width: u32,
    pub(super) reference_height: u32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { ppu: 16, reference_width: 320, reference_height: 180 }
    }
}

#[derive(Deserialize)]
pub(super) struct Material {
    pub(super) id: String,
    pub(super) color: Option<HexColor>,
    #[serde(default, deserialize_with = "list")]
    pub(super) sprites: Vec<Sprite>,
}

#[derive(Deserialize)]
pub(super) struct Definition {
    pub(super) id: String,
    pub(super) color: Option<HexColor>,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) sprite: Option<Sprite>,
}

#[derive(Deserialize)]
pub(super) struct Sprite {
    asset: String,
    /// From the image's bottom-left corner.
    x: u32,
    y: u32,
    width: u32,
    height: u32,
    #[serde(default)]
    pub(super) mask: u8,
    #[serde(default)]
    pub(super) shape: u8,
    /// `None` for the editor's "no sprite".
    #[serde(skip)]
    pub(super) file: Option<SourcePath>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct HexColor(pub(super) Color);

impl TryFrom<String> for HexColor {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        hex_color(&text).map(Self).ok_or_else(|| format!("{text:?} is not a colour"))
    }
}

impl Listed for Material {
    const LIMIT: Limit = limits::MATERIALS;
}

impl Listed for Definition {
    const LIMIT: Limit = limits::DEFINITIONS;
}

impl Listed for Sprite {
    const LIMIT: Limit = limits::SPRITES;
}

impl Catalog {
    pub(super) fn read(
        context: &Context,
        workspace: &Workspace,
        problems: &mut Problems,
    ) -> Option<Self> {
        let path = context.files.locate(workspace.catalog.as_ref()?);
        let place = Place::file(&path);
        let bytes = context.files.read(&path).map_err(|why| {
            why.unless_allowed(
                context.settings.allow_missing,
                &place,
                "the catalog",
                "flat colours are drawn",
            )
        });
        let parsed = bytes.and_then(|bytes| files::parse_json(&decode(&bytes, &place)?, &place));
        let mut catalog: Self = problems.ok(parsed)?;

        let sprites: usize = catalog.materials.iter().map(|material| material.sprites.len()).sum();
        let entries = catalog.materials.len() + sprites + catalog.objects.len();
        problems.ok(limits::CATALOG_ENTRIES.check(entries as u64, &place))?;

        let Camera { ppu, reference_width, reference_height } = catalog.camera;
        if [ppu, reference_width, reference_height].contains(&0) {
            problems.push(Diagnostic::error(
                Code::InvalidData,
                &place,
                "the camera's `ppu` and size must be above 0",
            ));
        }
        // Only the ids of definitions ignore case.
        let materials = catalog
            .materials
            .iter_mut()
            .map(|own| (("material", own.id.clone()), &own.id, own.sprites.as_mut_slice()));
        let objects = catalog
            .objects
            .iter_mut()
            .map(|own| (("definition", own.id.to_lowercase()), &own.id, own.sprite.as_mut_slice()));
        let mut seen = FxHashSet::default();
        for (key, id, sprites) in materials.chain(objects) {
            let place = place.named(key.0, id);
            if is_blank(id) || !seen.insert(key) {
                problems.push(Diagnostic::error(
                    Code::InvalidData,
                    &place,
                    "its id is blank or repeated",
                ));
            }
            let faults = sprites.iter_mut().filter_map(|sprite| sprite.resolve(workspace).err());
            // The sprites of a material share an image, and so would their errors.
            let first = faults.reduce(|first, _| first);
            problems.extend(first.map(|fault| Diagnostic::error(Code::InvalidData, &place, fault)));
        }
        Some(Self { place: Some(place), ..catalog })
    }
}

impl Sprite {
    fn resolve(&mut self, workspace: &Workspace) -> Result<(), String> {
        let Self { ref asset, x, y, width, height, shape, .. } = *self;
        if asset.is_empty() && [x, y, width, height] == [0; 4] {
            return Ok(());
        } else if shape > 4 {
            return Err(format!("a sprite's `shape` is {shape}, and must be from 0 to 4"));
        } else if width == 0 || height == 0 {
            return Err(format!("a sprite is {width} by {height} pixels"));
        }
        let file = workspace.texture(asset);
        self.file = Some(file.ok_or_else(|| format!("asset {asset:?} is not under `Textures/`"))?);
        Ok(())
    }

    /// Its image and its rectangle from the top-left corner, or why it does not fit there.
    pub(super) fn picture(
        &self,
        context: &Context,
    ) -> Result<Option<(ImageSource, PixelRect)>, String> {
        let Some(file) = &self.file else { return Ok(None) };
        let file = context.files.locate(file);
        let Self { x, y, width, height, .. } = *self;
        let rect = match context.images.open(&file).map(|image| image.size) {
            Ok([image_width, image_height]) => {
                let (right, top) = (x.saturating_add(width), y.saturating_add(height));
                if right > image_width.into() || top > image_height.into() {
                    return Err(format!(
                        "its sprite of {width} by {height} at ({x}, {y}) leaves image {file}, \
                         which is {image_width} by {image_height}; a flat colour is drawn"
                    ));
                }
                [x, u32::from(image_height) - top, width, height]
            }
            // The pipeline reports unreadable images, for every editor.
            Err(_) => [0, 0, width, height],
        };
        let [x, y, width, height] = rect.map(|number| number.try_into().unwrap_or(u16::MAX));
        Ok(Some((ImageSource::file(file), PixelRect { x, y, width, height })))
    }
}
