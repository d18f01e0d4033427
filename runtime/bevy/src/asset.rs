//! A pack as a Bevy asset.

use std::fmt;
use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use levelpack::{Error, Index, Pack};

use crate::draw::{PageCache, SheetCache};

/// A pack, with the textures that its spawned levels share. Cloning one is cheap.
///
/// Load it with the asset server, or add one that is inside the program:
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::{LevelPack, Levels};
/// # mod world { pub fn open() -> Result<levelpack::Pack<'static>, levelpack::Error> { levelpack::Pack::from_bytes(&[]) } }
/// fn start(mut commands: Commands, mut packs: ResMut<Assets<LevelPack>>) -> Result {
///     commands.spawn(Levels::world(packs.add(LevelPack::new(world::open()?)?)));
///     Ok(())
/// }
/// ```
///
/// Putting another pack under the same handle reloads every [`Levels`](crate::Levels) that uses it.
#[derive(Asset, TypePath, Clone)]
pub struct LevelPack(Arc<Contents>);

struct Contents {
    pack: Pack<'static>,
    index: Index<'static>,
    folder: AssetPath<'static>,
    pages: PageCache,
    sheets: SheetCache,
}

impl LevelPack {
    /// Wraps a pack whose external textures and scenes, if it has any, are relative to the asset
    /// folder itself.
    pub fn new(pack: Pack<'static>) -> Result<Self, Error> {
        Self::in_folder(pack, "")
    }

    /// Wraps a pack whose external textures and scenes are relative to a folder of the assets.
    pub fn in_folder(
        pack: Pack<'static>,
        folder: impl Into<AssetPath<'static>>,
    ) -> Result<Self, Error> {
        let (index, folder) = (pack.index()?, folder.into());
        Ok(Self(Arc::new(Contents { pack, index, folder, pages: default(), sheets: default() })))
    }

    /// The pack.
    pub fn pack(&self) -> &Pack<'static> {
        &self.0.pack
    }

    /// The summary of every level and entity, spawned or not.
    pub fn index(&self) -> &Index<'static> {
        &self.0.index
    }

    /// The folder that the pack's paths, file fields included, are relative to.
    pub fn folder(&self) -> &AssetPath<'static> {
        &self.0.folder
    }

    pub(crate) fn pages(&self) -> &PageCache {
        &self.0.pages
    }

    pub(crate) fn sheets(&self) -> &SheetCache {
        &self.0.sheets
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for LevelPack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pack().fmt(f)
    }
}

/// The only loader of [`LevelPack`]s, so Bevy picks it whatever a project's extension is, and it
/// need not claim `json` or `xml` from other loaders.
#[derive(TypePath)]
pub(crate) struct Loader {
    #[cfg(feature = "dev")]
    pub(crate) projects: crate::dev::Projects,
}

pub(crate) const EXTENSION: &str = "lpk";

impl AssetLoader for Loader {
    type Asset = LevelPack;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelPack> {
        #[cfg(feature = "dev")]
        if let Some(compiled) = self.projects.follow(context.path()) {
            return compiled;
        }
        // Read, not mapped: the source may be a download or an archive, and the file may be replaced.
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        match Pack::copy_from(&bytes) {
            Err(error @ Error::NotAPack) if cfg!(not(feature = "dev")) => {
                Err(format!("{error}, or the `dev` feature loads a project directly").into())
            }
            opened => {
                Ok(LevelPack::in_folder(opened?, context.path().parent().unwrap_or_default())?)
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &[EXTENSION]
    }
}
