#![no_main]

use levelpack::reload::Changes;
use levelpack::{Pack, Rect};
use levelpack_fuzz::{edits, reseal::reseal, visit};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = input.to_vec();
    reseal(&mut bytes);
    // The place to ask about comes from the spare word of the header.
    let probes = [0.0, 8.0, 40.0, -1e9, 3e38, f32::NAN, f32::INFINITY, 1e-40];
    let probe =
        |at: usize| probes[usize::from(input.get(36 + at).copied().unwrap_or(0)) % probes.len()];
    if let Ok(pack) = Pack::copy_from(&bytes) {
        visit::everything(&pack, Rect::new(probe(0), probe(1), probe(2), probe(3)));
        let script = input.last_chunk::<16>().unwrap_or(&[0; 16]);
        pack.levels().take(4).flatten().for_each(|level| drop(edits::follow(level, script)));
        let before = levelpack::include_pack!("../../tests/fixtures/version-1.lpk").unwrap();
        let _ = Changes::between(&before, &pack);
    }
});
