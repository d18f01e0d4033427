//! Opening a pack and its segments.

use core::fmt;

use crate::bytes::{Held, Raw, View, impl_view};
use crate::definitions::DefinitionTables;
use crate::format::{Directory, Reader, check_requirements, name_key};
use crate::{Definitions, Error, Id, Index, Level, Segment, Texture, TextureId};

impl_view!(Directory);

/// The checked sections of one kind of segment.
pub(crate) trait Tables: View {
    /// `None` if the sections disagree.
    fn read<'a>(reader: &mut Reader<'a>) -> Option<Self::At<'a>>;
}

/// A compiled project. Cloning one is cheap.
///
/// Whatever is opened from a pack holds the bytes that it needs, so a game can keep both in one
/// struct:
///
/// ```no_run
/// use levelpack::{Level, Pack};
///
/// struct Game {
///     pack: Pack<'static>,
///     room: Level<'static>,
/// }
///
/// let pack = Pack::map("world.lpk")?;
/// let game = Game { room: pack.first_level()?, pack };
/// # Ok::<(), levelpack::Error>(())
/// ```
#[derive(Clone)]
pub struct Pack<'a> {
    directory: Held<'a, Directory<'static>>,
    definitions: Held<'a, DefinitionTables<'static>>,
}

/// Names a texture among those of all packs, whereas a [`TextureId`] holds only within its own.
///
/// A key comes from the pack's content. A pack that is opened twice gives the same keys, and a
/// rebuilt pack may give new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureKey([u64; 2]);

/// Embeds a pack in the program, aligned, and opens it. Takes a path as `include_bytes!` does,
/// and gives a `Result<Pack<'static>, Error>`.
#[macro_export]
macro_rules! include_pack {
    ($path:expr) => {{
        static PACK: &$crate::format::Aligned<[u8]> =
            &$crate::format::Aligned(*::core::include_bytes!($path));
        $crate::Pack::from_bytes(&PACK.0)
    }};
}

#[cfg(feature = "std")]
impl Pack<'static> {
    /// Maps a file, so that only the parts in use are ever read. Where there is no file mapping,
    /// this is [`Pack::read`].
    ///
    /// Nothing may overwrite the file in place while it is mapped: the game would see unchecked
    /// bytes, or be killed. The compiler renames a new file over the old one, which is safe.
    /// For a file that other programs may write, use [`Pack::read`].
    pub fn map(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        #[cfg(any(unix, windows))]
        return Self::open(&Held::mapped(&std::fs::File::open(path)?)?);
        #[cfg(not(any(unix, windows)))]
        Self::read(path)
    }

    /// Reads a whole file into memory.
    pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        use std::io::Read;
        let mut file = std::fs::File::open(path)?;
        let len = isize::try_from(file.metadata()?.len()).map_err(|_| Error::WrongLength)? as usize;
        Self::open(&Held::filled(len, |buffer| file.read_exact(buffer))?)
    }

    /// Copies bytes of any alignment, such as a download.
    pub fn copy_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::open(&Held::filled(bytes.len(), |buffer| {
            buffer.copy_from_slice(bytes);
            Ok::<_, Error>(())
        })?)
    }
}

impl<'a> Pack<'a> {
    /// Reads a pack in place. The bytes must start on a multiple of 16.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::open(&Held::borrowed(bytes))
    }

    fn open(bytes: &Held<'a, Raw<'static>>) -> Result<Self, Error> {
        let directory = bytes.map::<Directory, _>(|bytes, _| Directory::read(bytes.0))?;
        let definitions = tables_of(open_segment(&directory, Segment::Definitions, &[])?);
        let pack = definitions.map(|definitions| Self { directory, definitions });
        pack.ok_or(Error::Damaged(Segment::Definitions))
    }

    /// Tilesets, and the definitions of layers, entities and enums.
    pub fn definitions(&self) -> Definitions<'_> {
        Definitions(self.definitions.get())
    }

    /// Opens the summary of every world, level and entity.
    pub fn index(&self) -> Result<Index<'a>, Error> {
        self.open_as(Segment::Index, |tables| Index {
            tables,
            definitions: self.definitions.clone(),
        })
    }

    /// Opens a level by its name or by the editor's id for it. Of levels that share a name, this
    /// is the first.
    pub fn level(&self, name: &str) -> Result<Level<'a>, Error> {
        let directory = self.directory.get();
        let number = match directory.find_level(name_key(name))? {
            None => directory.find_level(Id::hashed(name).to_bits())?,
            found => found,
        };
        self.level_at(number.ok_or_else(|| Error::NoSuchLevel(name.into()))?)
    }

    /// Opens a level by its id.
    pub fn level_by_id(&self, id: Id) -> Result<Level<'a>, Error> {
        let number = self.directory.get().find_level(id.to_bits())?;
        self.level_at(number.ok_or(Error::NoSuchLevel(id.into()))?)
    }

    /// Opens the first level of the first world.
    pub fn first_level(&self) -> Result<Level<'a>, Error> {
        self.level_at(0)
    }

    /// Opens each level in turn, in the editor's order.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Result<Level<'a>, Error>> {
        (0..self.directory.get().header.levels).map(|number| self.level_at(number))
    }

    #[inline(never)]
    fn level_at(&self, number: u32) -> Result<Level<'a>, Error> {
        let textures = self.directory.get().entry(Segment::Level(number))?.textures;
        self.open_as(Segment::Level(number), |tables| Level {
            tables,
            definitions: self.definitions.clone(),
            textures,
            #[cfg(feature = "edit")]
            edits: None,
        })
    }

    /// Opens a texture. [`Level::textures`] says which ones a level draws.
    pub fn texture(&self, id: TextureId) -> Result<Texture<'a>, Error> {
        self.open_as(Segment::Texture(id.0), |tables| Texture { tables, id })
    }

    /// Names a texture among those of all packs, for a cache that serves several.
    pub fn texture_key(&self, id: TextureId) -> Result<TextureKey, Error> {
        let directory = self.directory.get();
        let checksum = |segment| directory.entry(segment).map(|entry| entry.checksum);
        Ok(TextureKey([checksum(Segment::Index)?, checksum(Segment::Texture(id.0))?]))
    }

    /// Every texture's id, in order.
    pub fn textures(&self) -> impl ExactSizeIterator<Item = TextureId> + use<> {
        (0..self.directory.get().header.textures).map(TextureId)
    }

    /// Checks every byte of the pack.
    pub fn verify(&self) -> Result<(), Error> {
        self.directory.get().verify()?;
        self.index()?;
        self.levels().try_for_each(|level| level.map(drop))?;
        self.textures().try_for_each(|id| self.texture(id).map(drop))
    }

    /// The whole pack, as stored.
    pub fn as_bytes(&self) -> &[u8] {
        self.directory.get().bytes
    }

    #[doc(hidden)]
    pub fn directory(&self) -> Directory<'_> {
        *self.directory.get()
    }

    /// Lends the bytes of a segment, checked and decompressed.
    #[doc(hidden)]
    pub fn with_segment<R>(
        &self,
        segment: Segment,
        read: impl FnOnce(&[u8]) -> R,
    ) -> Result<R, Error> {
        Ok(read(self.segment(segment)?.get().0))
    }

    fn segment(&self, segment: Segment) -> Result<Held<'a, Raw<'static>>, Error> {
        open_segment(&self.directory, segment, self.definitions.get().segment)
    }

    /// Opens a segment as tables, and makes something of them.
    fn open_as<T: Tables, R>(
        &self,
        segment: Segment,
        make: impl FnOnce(Held<'a, T>) -> R,
    ) -> Result<R, Error> {
        tables_of(self.segment(segment)?).map(make).ok_or(Error::Damaged(segment))
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pack({} levels, {} bytes)", self.levels().len(), self.as_bytes().len())
    }
}

/// Checks a segment, and decompresses it if needed. `definitions` is the definitions' segment,
/// which a compressed level may refer to.
fn open_segment<'a>(
    directory: &Held<'a, Directory<'static>>,
    segment: Segment,
    #[cfg_attr(not(feature = "zstd"), expect(unused))] definitions: &[u8],
) -> Result<Held<'a, Raw<'static>>, Error> {
    #[cfg(feature = "zstd")]
    if let len @ 1.. = directory.get().entry(segment)?.inflated_len {
        let sampled = matches!(segment, Segment::Level(_)).then_some(definitions);
        let bytes = crate::format::inflate(directory.get().stored(segment)?.1, len, sampled);
        let bytes = bytes.ok_or(Error::Damaged(segment))?;
        return check_requirements(bytes.get().0, segment).map(|()| bytes);
    }
    directory.map::<Raw, Error>(|directory, _| {
        let (entry, bytes) = directory.stored(segment)?;
        if entry.inflated_len != 0 {
            return Err(Error::Compressed);
        }
        check_requirements(bytes, segment).map(|()| Raw(bytes))
    })
}

/// `None` if the segment is damaged.
fn tables_of<'a, T: Tables>(segment: Held<'a, Raw<'static>>) -> Option<Held<'a, T>> {
    segment.into_view::<T>(|bytes, _| {
        let mut reader = Reader::new(bytes.0);
        T::read(&mut reader).filter(|_| reader.is_sound)
    })
}
