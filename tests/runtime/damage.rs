//! Damaged packs are refused, and hostile ones do no harm.

use levelpack::format::{DrawSection, read_section};
use levelpack::{Error, Pack, Rect, Segment};
use serde_json::json;

use crate::support::ldtk::Ldtk;
use crate::support::reseal::reseal;
use crate::support::{Sandbox, visit};

const FIXTURE: &[u8] = include_bytes!("../fixtures/version-1.lpk");

fn small_pack(settings: &str) -> Vec<u8> {
    let project = Ldtk::from_grid(&["1."])
        .level("Other", [32, 0], [16, 16])
        .set("/defs/tilesets/0/pxWid", json!(2))
        .set("/defs/tilesets/0/pxHei", json!(2));
    project.set("/defs/tilesets/0/tileGridSize", json!(2)).pack(settings).as_bytes().to_vec()
}

fn verify(bytes: &[u8]) -> Result<(), Error> {
    Pack::copy_from(bytes)?.verify()
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    for settings in ["[collision.Layer]", "compress = true"] {
        let mut bytes = small_pack(settings);
        assert_eq!(verify(&bytes), Ok(()));
        assert!((0..bytes.len()).all(|len| Pack::copy_from(&bytes[..len]).is_err()));
        assert_eq!(verify(&[&bytes[..], &[0; 16]].concat()), Err(Error::WrongLength));
        // A checksum treats all bits alike, so past the directory one bit of each byte will do.
        for at in 0..bytes.len() {
            for bit in (0..8).filter(|bit| at < 400 || at % 8 == *bit) {
                bytes[at] ^= 1 << bit;
                assert!(verify(&bytes).is_err(), "bit {bit} of byte {at}");
                bytes[at] ^= 1 << bit;
            }
        }
    }
}

#[test]
fn damage_stops_only_the_part_that_has_it() {
    let mut bytes = small_pack("");
    let offset =
        Pack::copy_from(&bytes).unwrap().directory().entry(Segment::Level(1)).unwrap().offset;
    bytes[offset as usize + 20] ^= 4;
    let pack = Pack::copy_from(&bytes).unwrap();
    assert_eq!(pack.level("Room").unwrap().name(), "Room");
    assert_eq!(pack.level("Other").unwrap_err(), Error::Damaged(Segment::Level(1)));

    let sandbox = Sandbox::new();
    sandbox.write("bad.lpk", bytes);
    sandbox.run("verify bad.lpk").fails_with(&["bad.lpk", "damaged in level 1"]);
    assert_eq!(sandbox.run("dump bad.lpk").fails_with(&["damaged"]).stdout, "");
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let with_byte = |at: usize, value: u8| {
        let mut bytes = small_pack("");
        bytes[at] = value;
        reseal(&mut bytes);
        Pack::copy_from(&bytes).unwrap_err().to_string()
    };
    assert!(with_byte(0, b'{').contains("not a level pack"));
    assert!(with_byte(8, 3).contains("format version 3, newer than version 2"));
    assert!(with_byte(12, 1).contains("big_endian"));
    assert!(with_byte(13, 8).contains("pointer_width"));
    assert!(with_byte(14, 1).contains("unaligned"));

    let shifted = levelpack::format::Aligned(*b".\x89LPK\r\n\x1a\n");
    assert_eq!(Pack::from_bytes(&shifted.0[1..]).unwrap_err(), Error::Misaligned);
}

#[test]
fn hostile_contents_with_good_checksums_cause_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let words = [
        0,
        1,
        2,
        7,
        u32::MAX,
        u32::MAX - 1,
        1 << 31,
        1 << 30,
        f32::NAN.to_bits(),
        f32::INFINITY.to_bits(),
        f32::MIN.to_bits(),
        1e-30_f32.to_bits(),
    ];
    let textures =
        Pack::copy_from(FIXTURE).unwrap().directory().entry(Segment::Texture(0)).unwrap().offset
            as usize;
    let mut opened = 0;
    for _ in 0..400 {
        let mut bytes = FIXTURE.to_vec();
        for _ in 0..random.usize(1..60) {
            let word = random
                .choice(words)
                .filter(|_| random.u8(..) > 40)
                .unwrap_or_else(|| random.u32(..64));
            bytes[random.usize(100..textures / 4) * 4..][..4].copy_from_slice(&word.to_le_bytes());
        }
        reseal(&mut bytes);
        opened += Pack::copy_from(&bytes)
            .map_or(0, |pack| visit::everything(&pack, Rect::new(8.0, 8.0, 40.0, 30.0)));
    }
    assert!(opened > 100, "only {opened} levels got past validation");
}

#[test]
fn a_level_whose_rows_of_chunks_overlap_is_refused() {
    let pack = Pack::copy_from(FIXTURE).unwrap();
    let locate = |segment: &[u8]| {
        let starts = read_section::<DrawSection>(segment).unwrap().row_starts;
        assert!(starts.len() >= 2);
        starts.as_ptr().addr() - pack.as_bytes().as_ptr().addr()
    };
    let at = pack.with_segment(Segment::Level(0), locate).unwrap();
    let mut bytes = FIXTURE.to_vec();
    bytes[at..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    reseal(&mut bytes).unwrap();
    assert_eq!(verify(&bytes), Err(Error::Damaged(Segment::Level(0))));
}

#[test]
fn no_argument_causes_a_panic() {
    let pack = Pack::copy_from(FIXTURE).unwrap();
    let odd = [0.0, -1.0, 1e-40, 3e38, -3e38, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        assert_eq!(visit::everything(&pack, Rect::new(a, b, b, a)), pack.levels().len());
    }
}

#[test]
fn a_mapped_pack_outlives_a_rebuild_and_its_own_handle() {
    let sandbox = Ldtk::from_grid(&["12"]).sandbox("");
    sandbox.build("world.ldtk", "").ok();
    let pack = Pack::map(sandbox.path("out.lpk")).unwrap();
    Ldtk::from_grid(&["3"]).save(&sandbox);
    sandbox.build("world.ldtk", "--compress").ok();
    let (old, new) = (
        pack.first_level().unwrap(),
        Pack::map(sandbox.path("out.lpk")).unwrap().first_level().unwrap(),
    );
    drop(pack);
    let values = |level: &levelpack::Level| {
        level.layer("Layer").unwrap().grid().unwrap().values().collect::<Vec<_>>()
    };
    assert_eq!(
        std::thread::spawn(move || [values(&old), values(&new)]).join().unwrap(),
        [vec![1, 2], vec![3]]
    );
}
