#![no_main]

use levelpack::format::checksum;
use levelpack_fuzz::edits::follow;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&which, input)) = input.split_first() else { return };
    let pack = match which % 3 {
        0 => levelpack::include_pack!("../../tests/fixtures/version-2-ldtk.lpk"),
        1 => levelpack::include_pack!("../../tests/fixtures/version-2-tiled.lpk"),
        _ => levelpack::include_pack!("../../tests/fixtures/version-2-studio.lpk"),
    };
    let saved = pack.unwrap().first_level().unwrap();

    // Whatever is saved loads whole, and saves the same again.
    let edited = follow(saved.clone(), input);
    let (bytes, mut loaded) = (edited.save_edits(), saved.clone());
    if edited.id() == saved.id() {
        assert_eq!(loaded.load_edits(&bytes), Ok(0));
        assert_eq!(loaded.save_edits(), bytes);
    }

    // The input also overwrites the end of that save, under a good checksum.
    let mut damaged =
        [&bytes[..(bytes.len() - 4).min(12 + usize::from(which / 4))], input].concat();
    damaged.extend((checksum(&damaged) as u32).to_le_bytes());
    let _ = loaded.load_edits(&damaged);
    follow(loaded, &[]);
});
