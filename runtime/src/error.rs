//! Why a pack, or a part of one, did not open.

use core::fmt;

use crate::Id;

/// Why a pack, or a part of one, did not open.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
// With a narrower tag, each `Result` is moved about byte by byte, which adds 1 KB to a game.
#[repr(u32)]
pub enum Error {
    /// The bytes do not start as a pack does.
    NotAPack,
    /// The pack is shorter or longer than its header says.
    WrongLength,
    /// The pack has this format version, which is newer than this crate reads.
    NewerVersion(u32),
    /// The pack needs a kind of data that this crate does not know, marked with these four letters.
    UnknownSection([u8; 4]),
    /// The compiler and the game differ in the named Cargo features of rkyv.
    RkyvFeatures(&'static str),
    /// The bytes do not start on a multiple of 16.
    Misaligned,
    /// A checksum or a structure is wrong.
    Damaged(Segment),
    /// The pack is compressed, and the `zstd` feature is off.
    Compressed,
    /// No level has that name or id.
    NoSuchLevel(WantedLevel),
    /// No texture has that number.
    NoSuchTexture,
    /// The texture's pixels are in an image file, and not in the pack.
    ExternalTexture,
    /// The buffer is too short. It needs this many bytes.
    ShortBuffer(usize),
    /// The pack no longer has the named definition in the form that generated code expects.
    DefinitionChanged(&'static str),
    /// The file could not be read.
    #[cfg(feature = "std")]
    Io(std::io::ErrorKind),
    /// The pack of this name is not beside the program.
    #[cfg(feature = "std")]
    NotBesideProgram(&'static str),
}

/// The name or id that no level has. It prints as `is called "Cave"`. A long name is cut short,
/// because an [`Error`] allocates nothing. The default means that any level would have done.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct WantedLevel(Wanted);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Wanted {
    #[default]
    Any,
    /// `len` stops at 255.
    Name {
        start: [u8; NAME_BYTES],
        len: u8,
    },
    Id(Id),
}

/// Enough for an LDtk iid.
const NAME_BYTES: usize = 37;

impl From<&str> for WantedLevel {
    fn from(name: &str) -> Self {
        let mut start = [0; NAME_BYTES];
        start.iter_mut().zip(name.bytes()).for_each(|(kept, byte)| *kept = byte);
        Self(Wanted::Name { start, len: name.len().try_into().unwrap_or(u8::MAX) })
    }
}

impl From<Id> for WantedLevel {
    fn from(id: Id) -> Self {
        Self(Wanted::Id(id))
    }
}

impl fmt::Display for WantedLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Wanted::Any => f.write_str("exists"),
            Wanted::Name { start, len } => {
                // The cut may have fallen inside a letter.
                let kept = start.get(..len.into()).unwrap_or(&start).utf8_chunks().next();
                let more = if usize::from(len) > NAME_BYTES { "..." } else { "" };
                write!(f, "is called \"{}{more}\"", kept.map_or("", |chunk| chunk.valid()))
            }
            Wanted::Id(id) => write!(f, "has the id {}", id.to_bits()),
        }
    }
}

impl fmt::Debug for WantedLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A separately checked part of a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Segment {
    /// The header and the table of contents.
    Directory,
    /// Tilesets, and the definitions of layers, entities and enums.
    Definitions,
    /// The summary of every world, level and entity.
    Index,
    /// The level at this place in the pack.
    Level(u32),
    /// The texture with this number.
    Texture(u32),
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Directory => f.write_str("the directory"),
            Self::Definitions => f.write_str("the definitions"),
            Self::Index => f.write_str("the index"),
            Self::Level(number) => write!(f, "level {number}"),
            Self::Texture(number) => write!(f, "texture {number}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAPack => f.write_str("not a level pack; `levelpack build` makes one"),
            Self::WrongLength => f.write_str("the pack is cut short or has bytes added"),
            Self::NewerVersion(version) => write!(
                f,
                "the pack has format version {version}, newer than version {}; update levelpack",
                crate::format::VERSION
            ),
            Self::UnknownSection(tag) => write!(
                f,
                "the pack needs section {}, which this version does not know; update levelpack",
                core::str::from_utf8(tag).unwrap_or("?")
            ),
            Self::RkyvFeatures(features) => write!(
                f,
                "the pack was written with another choice of rkyv's {features}; leave it unset"
            ),
            Self::Misaligned => f.write_str(
                "the pack's bytes are not aligned to 16; use `include_pack!` or `Pack::copy_from`",
            ),
            Self::Damaged(segment) => write!(f, "the pack is damaged in {segment}"),
            Self::Compressed => {
                f.write_str("the pack is compressed; turn on levelpack's `zstd` feature")
            }
            Self::NoSuchLevel(WantedLevel(Wanted::Any)) => f.write_str("the pack has no levels"),
            Self::NoSuchLevel(wanted) => {
                write!(f, "no level {wanted}; `levelpack inspect` lists the pack's levels")
            }
            Self::NoSuchTexture => f.write_str("the pack has no such texture"),
            Self::ExternalTexture => f.write_str("the texture is an image file outside the pack"),
            Self::ShortBuffer(needed) => write!(f, "the buffer is shorter than {needed} bytes"),
            Self::DefinitionChanged(name) => write!(
                f,
                "the pack's definitions no longer fit the game's code: {name} was removed, \
                 renamed or changed; rebuild the game"
            ),
            #[cfg(feature = "std")]
            Self::Io(std::io::ErrorKind::NotFound) => {
                f.write_str("cannot read the pack: the file is missing")
            }
            #[cfg(feature = "std")]
            Self::Io(kind) => write!(f, "cannot read the pack: {kind}"),
            #[cfg(feature = "std")]
            Self::NotBesideProgram(name) => {
                let path = std::env::current_exe().unwrap_or_default().with_file_name(name);
                write!(f, "cannot read the pack: {} is missing", path.display())
            }
        }
    }
}

// `main` and `unwrap` print errors through `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.kind())
    }
}
