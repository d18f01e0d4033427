//! Writes each kind of segment, and the pack that holds them.

mod atlas;
pub(crate) mod classes;
mod collision;
#[cfg(feature = "compress")]
mod compress;
pub(crate) mod definitions;
mod entities;
pub(crate) mod index;
pub(crate) mod level;
pub(crate) mod pack;
mod pool;
mod rules;
pub(crate) mod segment;
mod sprites;
pub(crate) mod texture;

/// Row numbers sorted by a key, which is what the runtime searches. Equal keys keep their order.
fn sorted_rows<T, K: Ord>(rows: impl IntoIterator<Item = T>, key: impl Fn(T) -> K) -> Vec<u32> {
    let mut keyed: Vec<(K, u32)> = rows.into_iter().map(key).zip(0..).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, row)| row).collect()
}

#[cfg(not(feature = "compress"))]
mod compress {
    pub(super) fn filter<T>(_: &[u8], _: &[T]) -> Vec<u8> {
        Vec::new()
    }

    pub(super) fn compress(_: &[u8], _: u8, _: &[u8]) -> Result<Vec<u8>, &'static str> {
        Err("this build cannot compress; turn on the `compress` feature of levelpack-compiler")
    }
}
