//! A reversible rearrangement that makes a segment's tables compress better.
//!
//! Each table of records is stored as byte planes: the first byte of every record, then the
//! second, and so on. A list of the tables follows the segment.

use alloc::vec::Vec;

use super::bytes_of;

plain! {
    /// Where a table lies in its segment.
    pub struct Table {
        pub offset: u32,
        pub records: u32,
        pub record_size: u32,
    }
}

/// Filters `segment`, whose `tables` are in order and do not overlap.
pub fn apply(segment: &[u8], tables: &[Table]) -> Vec<u8> {
    let mut filtered = segment.to_vec();
    for table in tables {
        let (records, size) = (table.records as usize, table.record_size as usize);
        let range = table.offset as usize..table.offset as usize + records * size;
        for (plane, bytes) in filtered[range.clone()].chunks_mut(records).enumerate() {
            for (byte, record) in bytes.iter_mut().zip(segment[range.clone()].chunks(size)) {
                *byte = record[plane];
            }
        }
    }
    filtered.extend_from_slice(bytes_of(tables));
    filtered.extend_from_slice(&(tables.len() as u32).to_le_bytes());
    filtered
}

/// Undoes [`apply`] in place, and returns the length of the segment.
pub fn undo(filtered: &mut [u8]) -> Option<usize> {
    let (rest, count) = filtered.split_last_chunk_mut::<4>()?;
    let count = u32::from_le_bytes(*count) as usize;
    let len = rest.len().checked_sub(count.checked_mul(size_of::<Table>())?)?;
    let (segment, tables) = rest.split_at_mut_checked(len)?;
    let mut end = 0;
    for table in super::plain::records_at::<Table>(tables, 0, count)? {
        let (records, size) = (table.records as usize, table.record_size as usize);
        let start = Some(table.offset as usize).filter(|&start| start >= end)?;
        end = start.checked_add(records.checked_mul(size).filter(|&len| len > 0)?)?;
        let bytes = segment.get_mut(start..end)?;
        for (plane, planar) in bytes.to_vec().chunks(records).enumerate() {
            for (record, byte) in bytes.chunks_mut(size).zip(planar) {
                *record.get_mut(plane)? = *byte;
            }
        }
    }
    Some(len)
}
