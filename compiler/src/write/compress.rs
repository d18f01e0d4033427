//! Rearranges a segment's tables, as the runtime's `filter` describes, and compresses the result.

use std::ops::Range;

use levelpack::format::bytes_of;
use levelpack::format::filter::{Column, DELTA, Step, WHOLE_FLOAT};
use rustc_hash::FxHashMap;

/// A shorter table gains less than its step costs.
const FEWEST_RECORDS: usize = 12;
const MOST_DISTINCT: usize = 1 << 16;
/// How many leading columns may be kept out of a table's dictionary. None suits the palette of a
/// texture, and two suit the positions of quads.
const HEADS: [usize; 2] = [0, 2];

/// Gives the zstd frame. It may refer to the bytes of `sample` as if they came just before.
pub(super) fn compress(filtered: &[u8], level: u8, sample: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(level.into())?;
    let context = compressor.context_mut();
    let mut frame = Vec::with_capacity(zstd::zstd_safe::compress_bound(filtered.len()));
    let written = context.ref_prefix(sample).and_then(|_| context.compress2(&mut frame, filtered));
    written
        .map(|_| frame)
        .map_err(|code| std::io::Error::other(zstd::zstd_safe::get_error_name(code)))
}

/// `tables` are in order, with their record sizes.
pub(super) fn filter(segment: &[u8], tables: &[(Range<usize>, usize)]) -> Vec<u8> {
    let mut filtered = (segment.len() as u32).to_le_bytes().to_vec();
    let mut done = 0;
    for (range, size) in
        tables.iter().filter(|(range, size)| size % 4 == 0 && range.len() >= FEWEST_RECORDS * size)
    {
        let words: Vec<u32> =
            segment[range.clone()].as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        write_step(&mut filtered, &segment[done..range.start], &words, size / 4);
        done = range.end;
    }
    filtered.extend(bytes_of(&[Step { bytes: (segment.len() - done) as u32, ..Step::default() }]));
    filtered.extend(&segment[done..]);
    filtered
}

fn write_step(out: &mut Vec<u8>, bytes: &[u8], words: &[u32], columns: usize) {
    let records = words.chunks(columns);
    let heads = HEADS.into_iter().filter(|&head| head < columns);
    let dictionary =
        heads.filter_map(|head| Some((head, distinct_tails(records.clone(), head)?))).next();
    let (head, tails) = dictionary.unwrap_or((columns, Vec::new()));
    let (count, distinct) = (records.len() as u32, tails.len() as u32);
    out.extend(bytes_of(&[Step {
        bytes: bytes.len() as u32,
        records: count,
        distinct,
        columns: columns as u16,
        head: head as u16,
    }]));
    out.extend(bytes);
    (0..head).for_each(|column| {
        write_column(out, records.clone().map(|record| record[column]).collect())
    });
    if head < columns {
        (0..columns - head)
            .for_each(|column| write_column(out, tails.iter().map(|tail| tail[column]).collect()));
        let numbers: FxHashMap<&[u32], usize> = tails.iter().copied().zip(0..).collect();
        let numbers: Vec<usize> = records.map(|record| numbers[&record[head..]]).collect();
        out.extend(numbers.iter().map(|&number| number as u8));
        out.extend(numbers.iter().filter(|_| distinct > 256).map(|&number| (number >> 8) as u8));
    }
}

/// The distinct tails of the records, sorted. A tail is what follows the first `head` columns.
/// `None` if tails repeat too little to be worth listing.
fn distinct_tails<'a>(records: std::slice::Chunks<'a, u32>, head: usize) -> Option<Vec<&'a [u32]>> {
    let most = MOST_DISTINCT.min(records.len() / 2);
    let mut seen = rustc_hash::FxHashSet::default();
    for record in records {
        if seen.insert(&record[head..]) && seen.len() > most {
            return None;
        }
    }
    let mut tails = Vec::from_iter(seen);
    tails.sort_unstable_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
    Some(tails)
}

/// Writes the form of a column that looks to be the cheapest.
fn write_column(out: &mut Vec<u8>, words: Vec<u32>) {
    let whole = |&word: &u32| {
        Some(f32::from_bits(word) as i32).filter(|&whole| (whole as f32).to_bits() == word)
    };
    let whole =
        words.iter().map(|word| whole(word).map(i32::cast_unsigned)).collect::<Option<Vec<_>>>();
    let bases = [(0, words)].into_iter().chain(whole.map(|words| (WHOLE_FLOAT, words)));
    let forms = bases.flat_map(|(flags, mut words)| {
        let column = take_low_bits(&mut words);
        let steps = words
            .iter()
            .zip([0].iter().chain(&words))
            .map(|(word, before)| word.wrapping_sub(*before).cast_signed());
        let delta: Vec<u32> = steps.map(|step| (step << 1 ^ step >> 31).cast_unsigned()).collect();
        [(flags, words), (flags | DELTA, delta)].map(|(flags, words)| {
            let planes = planes_of(&words);
            (Column { flags, planes: planes.len() as u8, ..column }, planes)
        })
    });
    if let Some((column, planes)) =
        forms.min_by_key(|(_, planes)| planes.iter().map(|plane| cost(plane)).sum::<u64>())
    {
        out.extend(bytes_of(&[column]));
        out.extend(planes.concat());
    }
}

/// Shifts out those of the lowest eight bits that all the words share.
fn take_low_bits(words: &mut [u32]) -> Column {
    let first = words.first().copied().unwrap_or(0);
    let shift =
        words.iter().fold(1 << 8, |differing, word| differing | word ^ first).trailing_zeros();
    words.iter_mut().for_each(|word| *word = (word.cast_signed() >> shift).cast_unsigned());
    Column { shift: shift as u8, low_bits: (first % (1 << shift)) as u8, ..Column::default() }
}

/// Up to the highest that is not all zeros.
fn planes_of(words: &[u32]) -> Vec<Vec<u8>> {
    let bits = 32 - words.iter().fold(0, |all, word| all | word).leading_zeros();
    let plane = |shift| words.iter().map(|word| (word >> shift) as u8).collect();
    (0..bits).step_by(8).map(plane).collect()
}

/// Roughly the bits that some bytes need, in sixteenths. In integers, to be the same on every machine.
fn cost(bytes: &[u8]) -> u64 {
    let log = |value: u64| u64::from(value.ilog2()) * 16 + (value << 4 >> value.ilog2()) - 16;
    let mut counts = [0_u64; 256];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let present = counts.into_iter().filter(|&count| count > 0);
    present.map(|count| count * (log(bytes.len() as u64) - log(count)) + 8 * 16).sum()
}
