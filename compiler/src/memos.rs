//! Results that one build leaves for the next. The key of each is a hash of everything that it was
//! computed from.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The default recalls nothing and keeps nothing.
#[derive(Default)]
pub(crate) struct Memos {
    /// A memo is decoded only when it is asked for, on the thread that asks.
    bytes: Vec<u8>,
    previous: FxHashMap<u64, Range<usize>>,
    /// `None` if there will be no next build.
    next: Option<Mutex<Vec<(u64, Kept)>>>,
}

enum Kept {
    New(Vec<u8>),
    Previous(Range<usize>),
}

impl AsRef<Self> for Memos {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Memos {
    /// `bytes` are from [`Self::encode`], or empty.
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let (mut previous, mut rest) = (FxHashMap::default(), &*bytes);
        while let Some((key, after)) = rest.split_first_chunk()
            && let Some((len, after)) = after.split_first_chunk()
            && let Some((memo, after)) = after.split_at_checked(u64::from_le_bytes(*len) as usize)
        {
            let end = bytes.len() - after.len();
            previous.insert(u64::from_le_bytes(*key), end - memo.len()..end);
            rest = after;
        }
        Self { bytes, previous, next: Some(Mutex::default()) }
    }

    pub(crate) fn are_kept(&self) -> bool {
        self.next.is_some()
    }

    /// Passes the previous build's memo to `check`, and returns the result. A memo that `check`
    /// accepts is kept for the next build too.
    pub(crate) fn recall<T: DeserializeOwned, R>(
        &self,
        key: u64,
        check: impl FnOnce(T) -> Option<R>,
    ) -> Option<R> {
        let range = self.previous.get(&key)?;
        let checked = check(postcard::from_bytes(&self.bytes[range.clone()]).ok()?)?;
        self.push(key, Kept::Previous(range.clone()));
        Some(checked)
    }

    /// It replaces any earlier memo of this key.
    pub(crate) fn keep(&self, key: u64, memo: &impl Serialize) {
        // A path that is not Unicode cannot be written, and its level is then always made again.
        if self.are_kept()
            && let Ok(bytes) = postcard::to_allocvec(memo)
        {
            self.push(key, Kept::New(bytes));
        }
    }

    fn push(&self, key: u64, kept: Kept) {
        if let Some(next) = &self.next {
            next.lock().expect("no panics").push((key, kept));
        }
    }

    pub(crate) fn has_new(&self) -> bool {
        let is_new = |(_, kept): &(u64, Kept)| matches!(kept, Kept::New(_));
        self.next.iter().any(|next| next.lock().expect("no panics").iter().any(is_new))
    }

    /// Those that this build has made or recalled.
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes.len() + self.bytes.len() / 16);
        let Some(next) = &self.next else { return bytes };
        for (key, kept) in &*next.lock().expect("no panics") {
            let memo = match kept {
                Kept::New(memo) => memo,
                Kept::Previous(range) => &self.bytes[range.clone()],
            };
            bytes.extend([*key, memo.len() as u64].map(u64::to_le_bytes).as_flattened());
            bytes.extend_from_slice(memo);
        }
        bytes
    }
}
