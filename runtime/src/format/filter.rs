//! Undoes the rearrangement that makes a segment's tables compress better.
//!
//! The filtered form is the segment's length and then a list of steps. Each copies some bytes as they
//! are and then gives one table, as columns of 32-bit words. The last step's table is empty.

use alloc::vec::Vec;

use super::{Plain, from_bytes};

plain! {
    /// The head of a step. The plain bytes follow it, and then the first `head` columns of the
    /// table. Any other columns are stored as their `distinct` combinations, followed by the number
    /// of each record's combination.
    pub struct Step {
        pub bytes: u32,
        pub records: u32,
        pub distinct: u32,
        pub columns: u16,
        pub head: u16,
    }
}

plain! {
    /// Followed by the column's words as planes of bytes, from the lowest. Planes that are left out
    /// are zeros.
    pub struct Column {
        pub flags: u8,
        pub planes: u8,
        /// How many low bits are the same in every word, as they are in positions on a grid.
        pub shift: u8,
        /// The value of those bits.
        pub low_bits: u8,
    }
}

/// Each word is the difference from the one before, with the sign in the lowest bit.
pub const DELTA: u8 = 1;
/// Each word is an `f32`, given as the whole number that it equals.
pub const WHOLE_FLOAT: u8 = 2;

/// The length of the segment that `filtered` holds.
pub fn segment_len(mut filtered: &[u8]) -> Option<u32> {
    take(&mut filtered)
}

/// Fills `segment`, which has the length that [`segment_len`] gave.
pub fn undo(mut filtered: &[u8], mut segment: &mut [u8]) -> Option<()> {
    let input = &mut filtered;
    take::<u32>(input)?;
    while !segment.is_empty() {
        let step: Step = take(input)?;
        let [bytes, records, distinct] =
            [step.bytes, step.records, step.distinct].map(|count| count as usize);
        segment.split_off_mut(..bytes)?.copy_from_slice(input.split_off(..bytes)?);
        let (columns, head) = (usize::from(step.columns), usize::from(step.head));
        // A column of zeros takes no input, so only the size of the table bounds the work.
        if head > columns || distinct > records {
            return None;
        }
        let table = segment
            .split_off_mut(..records.checked_mul(columns)?.checked_mul(4)?)?
            .as_chunks_mut()
            .0;
        for column in 0..head {
            for (word, value) in
                table.iter_mut().skip(column).step_by(columns).zip(read_column(input, records)?)
            {
                *word = value.to_le_bytes();
            }
        }
        if head < columns {
            let tails = (head..columns).map(|_| read_column(input, distinct).map(Vec::from_iter));
            let tails: Vec<Vec<u32>> = tails.collect::<Option<_>>()?;
            let low = input.split_off(..records)?;
            let high = input.split_off(..if distinct > 256 { records } else { 0 })?;
            for (at, (record, &low)) in table.chunks_mut(columns).zip(low).enumerate() {
                let tail = usize::from(low) | usize::from(high.get(at).copied().unwrap_or(0)) << 8;
                for (word, column) in record.iter_mut().skip(head).zip(&tails) {
                    *word = column.get(tail)?.to_le_bytes();
                }
            }
        }
    }
    Some(())
}

fn take<T: Plain>(input: &mut &[u8]) -> Option<T> {
    from_bytes(input.split_off(..size_of::<T>())?)
}

fn read_column<'a>(
    input: &mut &'a [u8],
    len: usize,
) -> Option<impl Iterator<Item = u32> + use<'a>> {
    let Column { flags, planes, shift, low_bits } = take(input)?;
    let mut stored: [&[u8]; 4] = [&[]; 4];
    for plane in stored.get_mut(..planes.into())? {
        *plane = input.split_off(..len)?;
    }
    let mut sum = 0_u32;
    Some((0..len).map(move |at| {
        let mut word = u32::from_le_bytes(stored.map(|plane| plane.get(at).copied().unwrap_or(0)));
        if flags & DELTA != 0 {
            sum = sum.wrapping_add((word >> 1) ^ (word & 1).wrapping_neg());
            word = sum;
        }
        word = word.wrapping_shl(shift.into()) | u32::from(low_bits);
        if flags & WHOLE_FLOAT != 0 { (word.cast_signed() as f32).to_bits() } else { word }
    }))
}

#[cfg(test)]
mod tests {
    use super::{Column, DELTA, Step, WHOLE_FLOAT, undo};
    use crate::format::bytes_of;

    fn undone(step: Step, rest: &[&[u8]]) -> Option<[u8; 12]> {
        let (filtered, mut segment) =
            ([&[12, 0, 0, 0], bytes_of(&[step]), &rest.concat()].concat(), [9; 12]);
        undo(&filtered, &mut segment).map(|()| segment)
    }

    #[test]
    fn a_column_is_summed_then_shifted_then_made_floats() {
        let step = Step { records: 3, columns: 1, head: 1, ..Step::default() };
        let column = Column { flags: DELTA | WHOLE_FLOAT, planes: 1, shift: 4, low_bits: 3 };
        // Steps of 1, 2 and -5.
        let segment = undone(step, &[bytes_of(&[column]), &[2, 4, 9]]).unwrap();
        assert_eq!(segment, bytes_of(&[19_f32, 51.0, -29.0]));
    }

    #[test]
    fn columns_of_zeros_cannot_outgrow_their_table() {
        let step = Step { records: 3, distinct: 3, columns: 1, ..Step::default() };
        assert_eq!(undone(step, &[&[0; 64]]), Some([0; 12]));
        assert_eq!(undone(Step { distinct: 4, ..step }, &[&[0; 64]]), None);
        assert_eq!(undone(Step { head: 2, ..step }, &[&[0; 64]]), None);
    }
}
