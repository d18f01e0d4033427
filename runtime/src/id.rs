//! Stable identities.

plain! {
    /// Names a world, level or entity, and stays the same between builds.
    ///
    /// It is a hash of the editor's own id. If two levels or two entities have one id, the compiler
    /// warns and derives another id for the later one. Keep one in a save file with
    /// [`Id::to_bits`].
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct Id {
        bits: u64,
    }
}

impl Id {
    /// The id of whatever the editor calls `text`, such as an LDtk iid.
    pub const fn of(text: &str) -> Self {
        Self { bits: xxhash_rust::const_xxh64::xxh64(text.as_bytes(), 0) }
    }

    /// [`Id::of`] at run time. It shares the checksum's code, which saves a game 2 KB.
    pub(crate) fn hashed(text: &str) -> Self {
        Self { bits: crate::format::checksum(text.as_bytes()) }
    }

    /// The inverse of [`Id::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self { bits }
    }

    /// The id as a number.
    pub const fn to_bits(self) -> u64 {
        self.bits
    }
}
