//! Makes a changed pack's checksums right again, as the author of a hostile mod would.

use levelpack::format::{ALIGN, Entry, Header, LevelKey, Plain, bytes_of, checksum, from_bytes};

pub fn reseal(pack: &mut [u8]) -> Option<()> {
    let pack_len = pack.len() as u64;
    let header = update(pack, 0, |_, header: Header| Header { pack_len, ..header }.sealed())?;
    let entries = 2 + header.levels as usize + header.textures as usize;
    for row in 0..entries {
        update(pack, size_of::<Header>() + row * size_of::<Entry>(), |pack, entry: Entry| {
            let len = (entry.stored_len as usize).next_multiple_of(ALIGN);
            let stored = pack.get(entry.offset as usize..).and_then(|rest| rest.get(..len));
            Entry { checksum: stored.map_or(0, checksum), ..entry }.sealed(row)
        })?;
    }
    for row in 0..header.keys as usize {
        let at = size_of::<Header>() + entries * size_of::<Entry>() + row * size_of::<LevelKey>();
        update(pack, at, |_, key: LevelKey| key.sealed(row))?;
    }
    Some(())
}

fn update<T: Plain>(pack: &mut [u8], at: usize, change: impl FnOnce(&[u8], T) -> T) -> Option<T> {
    let range = at..at + size_of::<T>();
    let record = change(pack, from_bytes(pack.get(range.clone())?)?);
    pack[range].copy_from_slice(bytes_of(&[record]));
    Some(record)
}
