//! Textures and their materials, made when a level first needs them and freed with the last.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bevy::asset::{AssetPath, RenderAssetUsages};
use bevy::image::{ImageLoaderSettings, ImageSampler};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use levelpack::{Error, Filter, Level, TextureData, TextureId};

use crate::LevelPack;

/// `None` stands for quads of plain colour.
type PageId = Option<TextureId>;

struct Page {
    image: Option<Handle<Image>>,
    material: Handle<ColorMaterial>,
}

/// The pages of a pack that some level holds.
#[derive(Default)]
pub(crate) struct PageCache(Mutex<HashMap<PageId, Weak<Page>>>);

impl PageCache {
    /// Takes over the pages that a reload left as they were.
    pub(crate) fn inherit(&self, old: &Self, changed: &[TextureId]) {
        let old = old.lock().clone();
        let mut own = self.lock();
        for (id, page) in old {
            if id.is_none_or(|id| !changed.contains(&id)) {
                own.entry(id).or_insert(page);
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<PageId, Weak<Page>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The pages that one level draws from.
pub(crate) struct Pages(HashMap<PageId, Arc<Page>>);

impl Pages {
    pub(crate) fn load(world: &mut World, pack: &LevelPack, level: &Level) -> Result<Self, Error> {
        let mut cache = pack.pages().lock();
        let mut pages = HashMap::new();
        for id in level.textures().iter().copied().map(Some).chain([None]) {
            let page = match cache.get(&id).and_then(Weak::upgrade) {
                Some(page) => page,
                None => Arc::new(make_page(world, pack, id)?),
            };
            cache.insert(id, Arc::downgrade(&page));
            pages.insert(id, page);
        }
        Ok(Self(pages))
    }

    pub(super) fn image(&self, id: PageId) -> Option<Handle<Image>> {
        self.0.get(&id)?.image.clone()
    }

    pub(super) fn material(&self, id: PageId) -> MeshMaterial2d<ColorMaterial> {
        MeshMaterial2d(self.0.get(&id).map(|page| page.material.clone()).unwrap_or_default())
    }
}

fn make_page(world: &mut World, pack: &LevelPack, id: PageId) -> Result<Page, Error> {
    let image = id.map(|id| make_image(world, pack, id)).transpose()?;
    let material = ColorMaterial { texture: image.clone(), ..default() };
    Ok(Page { image, material: world.resource_mut::<Assets<ColorMaterial>>().add(material) })
}

fn make_image(world: &mut World, pack: &LevelPack, id: TextureId) -> Result<Handle<Image>, Error> {
    let texture = pack.pack().texture(id)?;
    let sampler = match texture.filter() {
        Filter::Nearest => ImageSampler::nearest(),
        Filter::Smooth => ImageSampler::linear(),
    };
    Ok(match texture.data() {
        TextureData::Pixels(pixels) => {
            let [width, height] = texture.size();
            let image = Image::new(
                Extent3d { width, height, depth_or_array_layers: 1 },
                TextureDimension::D2,
                pixels.to_vec(),
                TextureFormat::Rgba8UnormSrgb,
                // The pack has the pixels, so the main world need not keep a copy.
                RenderAssetUsages::RENDER_WORLD,
            );
            world.resource_mut::<Assets<Image>>().add(Image { sampler, ..image })
        }
        TextureData::File(path) => world
            .resource::<AssetServer>()
            .load_builder()
            .with_settings(move |image: &mut ImageLoaderSettings| image.sampler = sampler.clone())
            .load(pack.folder().resolve(&AssetPath::from_path(Path::new(path)))),
    })
}
