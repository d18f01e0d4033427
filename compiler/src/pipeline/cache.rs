//! What lets a build reuse segments of the pack that it replaces.
//!
//! The cache is a file beside the pack. It holds hashes of the inputs, and inside the pack those
//! would let re-indenting a project change the pack's bytes. The cache only saves time: whatever
//! fails a check is made again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use levelpack::Pack;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::{Files, SourcePath};
use crate::hash;
use crate::memos::Memos;
use crate::passes::atlas::Atlas;
use crate::write::segment::Segment;

/// Whether a project is large enough to be worth a second file.
pub(super) fn pays(level_files: usize, tiles: u64, atlas: &Atlas) -> bool {
    let packed = atlas.pages.iter().filter(|page| !page.blits().is_empty());
    let pixels: u64 = packed.map(|page| page.size().map(u64::from).iter().product::<u64>()).sum();
    level_files >= 32 || level_files > 0 && tiles >= 1 << 19 || pixels >= 1 << 21
}

/// `.world.lpk.cache`, for `world.lpk`.
pub(crate) fn cache_path(pack: &Path) -> PathBuf {
    pack.with_file_name(OsString::from_iter([
        ".".as_ref(),
        pack.file_name().unwrap_or_default(),
        ".cache".as_ref(),
    ]))
}

/// A segment, and a hash of all that it was made from.
pub(super) struct Keyed {
    pub(super) key: Option<u64>,
    pub(super) segment: Segment,
}

/// A value that stays as the cache's bytes until it is needed, which in most rebuilds is never.
#[derive(Serialize, Deserialize)]
pub(super) struct Lazy<T> {
    #[serde(with = "in_bulk")]
    bytes: Vec<u8>,
    #[serde(skip)]
    value: OnceLock<T>,
}

impl<T: Serialize + DeserializeOwned> Lazy<T> {
    /// The value is serialised only if `is_cached`. Otherwise [`Self::hash`] says nothing about it.
    pub(super) fn new(value: T, is_cached: bool) -> Self {
        let bytes = is_cached.then(|| postcard::to_allocvec(&value).expect("it holds no path"));
        Self { bytes: bytes.unwrap_or_default(), value: value.into() }
    }

    pub(super) fn get(&self) -> &T {
        self.value.get_or_init(|| postcard::from_bytes(&self.bytes).expect("the cache is sealed"))
    }

    pub(super) fn hash(&self) -> u64 {
        hash::of_bytes(&self.bytes)
    }
}

/// What is to become of the cache file.
pub(crate) enum CacheFile {
    Write(Vec<u8>),
    Keep,
    Remove,
}

/// Serde would otherwise take a list of bytes one at a time.
mod in_bulk {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytes)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        <&[u8]>::deserialize(from).map(Vec::from)
    }
}

/// The key and the checksum of each level's segment, and then of each texture's.
type Segments = Vec<(Option<u64>, u64)>;
/// The key of the memo that holds them, and the paths of the levels' files.
const SEGMENTS: u64 = 0;

pub(super) fn encode(memos: &Memos, segments: &[Keyed], level_files: &[SourcePath]) -> Vec<u8> {
    let segments = segments.iter().map(|keyed| (keyed.key, keyed.segment.entry.checksum));
    memos.keep(SEGMENTS, &(Segments::from_iter(segments), level_files));
    let mut bytes = memos.encode();
    bytes.extend(seal(&bytes));
    bytes
}

/// Ties the bytes to the program that wrote them. A version number would miss a change of commit.
fn seal(bytes: &[u8]) -> [u8; 8] {
    let program = std::env::current_exe().and_then(std::fs::metadata).ok();
    let program = program.map(|program| (program.len(), program.modified().ok()));
    hash::of(&(hash::of_bytes(bytes), env!("CARGO_PKG_VERSION"), program)).to_le_bytes()
}

fn unsealed(file: &Path) -> Option<Vec<u8>> {
    let mut bytes = crate::files::read_file(file).ok()?;
    let (sealed, _) = bytes.split_last_chunk().filter(|(bytes, found)| seal(bytes) == **found)?;
    bytes.truncate(sealed.len());
    Some(bytes)
}

/// The previous build, which is loaded by the first thread to need it.
pub(super) struct LazyPrevious<'a> {
    pack: Option<&'a Path>,
    loaded: OnceLock<Previous>,
}

impl<'a> LazyPrevious<'a> {
    pub(super) fn new(pack: Option<&'a Path>) -> Self {
        Self { pack, loaded: OnceLock::new() }
    }

    pub(super) fn get(&self) -> &Previous {
        self.loaded.get_or_init(|| self.pack.map(Previous::load).unwrap_or_default())
    }

    pub(super) fn into_loaded(self) -> Option<Previous> {
        self.loaded.into_inner()
    }
}

impl AsRef<Memos> for LazyPrevious<'_> {
    fn as_ref(&self) -> &Memos {
        &self.get().memos
    }
}

#[derive(Default)]
pub(super) struct Previous {
    pack: Option<Arc<Pack<'static>>>,
    keys: Vec<Option<u64>>,
    pub(super) memos: Memos,
    segments: FxHashMap<u64, (levelpack::Segment, u64)>,
    /// The files that the front end named but did not read.
    level_files: Vec<SourcePath>,
}

impl Previous {
    fn load(path: &Path) -> Self {
        let memos = Memos::new(unsealed(&cache_path(path)).unwrap_or_default());
        let found = memos.recall(SEGMENTS, |listed: (Segments, Vec<SourcePath>)| {
            // On Windows, a mapped file is replaced in two steps, with a moment of no pack between.
            Some((if cfg!(unix) { Pack::map(path) } else { Pack::read(path) }.ok()?, listed))
        });
        let Some((pack, (segments, level_files))) = found else {
            return Self { memos, ..Self::default() };
        };
        let keys = segments.iter().map(|&(key, _)| key).collect();
        let stored = pack.directory().segments().skip(2).zip(segments);
        let segments =
            stored.filter_map(|(which, (key, checksum))| Some((key?, (which, checksum))));
        Self { keys, memos, segments: segments.collect(), level_files, pack: Some(Arc::new(pack)) }
    }

    /// Hashes the files of its levels until `is_wanted` says no. They are likely to be this build's
    /// levels too, so a thread that would wait for the project to be read can start on them.
    pub(super) fn hash_ahead(
        &self,
        files: &Files,
        is_wanted: impl Fn() -> bool,
    ) -> FxHashMap<&SourcePath, u64> {
        let hash = |path| Some((path, hash::of_bytes(&files.peek(path)?)));
        self.level_files.iter().take_while(|_| is_wanted()).filter_map(hash).collect()
    }

    pub(super) fn bytes(&self) -> Option<&[u8]> {
        self.pack.as_deref().map(Pack::as_bytes)
    }

    /// Whether the cache lists just these segments, in this order.
    pub(super) fn lists(&self, segments: &[Keyed]) -> bool {
        self.keys.iter().copied().eq(segments.iter().map(|keyed| keyed.key))
    }

    pub(super) fn segment(&self, key: u64) -> Option<Segment> {
        let &(which, checksum) = self.segments.get(&key)?;
        Segment::reuse(self.pack.as_ref()?, which, checksum)
    }
}
