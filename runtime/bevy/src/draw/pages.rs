//! Textures and their materials, made when a level first needs them and freed with the last.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bevy::asset::{AssetPath, RenderAssetUsages};
use bevy::image::{ImageLoaderSettings, ImageSampler};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use levelpack::{Error, Filter, Piece, Segment, Texture, TextureData, TextureId};

use super::TileMaterial;
use crate::LevelPack;
use crate::space::unflipped_rect;

/// `None` stands for quads of plain colour.
type PageId = Option<TextureId>;

struct Page {
    image: Option<Handle<Image>>,
    size: Vec2,
    material: Handle<TileMaterial>,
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

/// The pages that one level or one sprite draws from.
pub(crate) struct Pages(HashMap<PageId, Arc<Page>>);

impl Pages {
    pub(crate) fn load(
        world: &mut World,
        pack: &LevelPack,
        textures: &[TextureId],
    ) -> Result<Self, Error> {
        let mut cache = pack.pages().lock();
        let mut pages = HashMap::new();
        for id in textures.iter().copied().map(Some).chain([None]) {
            let page = match cache.get(&id).and_then(Weak::upgrade) {
                Some(page) => page,
                None => Arc::new(make_page(world, pack, id)?),
            };
            cache.insert(id, Arc::downgrade(&page));
            pages.insert(id, page);
        }
        Ok(Self(pages))
    }

    pub(crate) fn image(&self, id: PageId) -> Option<Handle<Image>> {
        self.0.get(&id)?.image.clone()
    }

    pub(super) fn material(&self, id: PageId) -> MeshMaterial2d<TileMaterial> {
        MeshMaterial2d(self.0.get(&id).map(|page| page.material.clone()).unwrap_or_default())
    }

    /// Where a picture lies in its texture, from 0 to 1.
    pub(super) fn uv_rect(&self, piece: Piece) -> Rect {
        let size = self.0.get(&Some(piece.texture)).map_or(Vec2::ONE, |page| page.size);
        let source = unflipped_rect(piece.source.into());
        Rect { min: source.min / size, max: source.max / size }
    }
}

fn make_page(world: &mut World, pack: &LevelPack, id: PageId) -> Result<Page, Error> {
    let (mut image, mut size) = (None, Vec2::ONE);
    if let Some(id) = id {
        let texture = pack.pack().texture(id)?;
        let made =
            make_image(world, pack, &texture).ok_or(Error::Damaged(Segment::Texture(id.0)))?;
        (image, size) = (Some(made), UVec2::from(texture.size()).as_vec2());
    }
    let material = TileMaterial { texture: image.clone(), ..default() };
    Ok(Page { image, size, material: world.resource_mut::<Assets<TileMaterial>>().add(material) })
}

/// `None` if the pixels do not decode.
fn make_image(world: &mut World, pack: &LevelPack, texture: &Texture) -> Option<Handle<Image>> {
    let TextureData::File(path) = texture.data() else {
        let image = new_image(texture.size(), texture.pixels()?.into_owned(), texture.filter());
        return Some(world.resource_mut::<Assets<Image>>().add(image));
    };
    let sampler = sampler(texture.filter());
    let loader = world.resource::<AssetServer>().load_builder();
    let path = pack.folder().resolve(&AssetPath::from_path(Path::new(path)));
    let set_sampler = move |image: &mut ImageLoaderSettings| image.sampler = sampler.clone();
    Some(loader.with_settings(set_sampler).load(path))
}

pub(super) fn new_image([width, height]: [u32; 2], pixels: Vec<u8>, filter: Filter) -> Image {
    let image = Image::new(
        Extent3d { width, height, depth_or_array_layers: 1 },
        TextureDimension::D2,
        pixels,
        TextureFormat::Rgba8UnormSrgb,
        // The pack has the pixels, so the main world need not keep a copy.
        RenderAssetUsages::RENDER_WORLD,
    );
    Image { sampler: sampler(filter), ..image }
}

fn sampler(filter: Filter) -> ImageSampler {
    if filter == Filter::Smooth { ImageSampler::linear() } else { ImageSampler::nearest() }
}
