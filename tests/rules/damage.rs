//! Damaged rules may draw anything, but must not panic or hang.

use levelpack::format::sections;
use levelpack::rules::Rules;
use levelpack::{Cell, Pack, Segment};

use super::{masks, patterns, terrain};
use crate::support::reseal::reseal;

fn redraw_all(pack: &Pack) -> Option<()> {
    let level = pack.first_level().ok()?;
    for layer in level.layers() {
        let Some(rules) = Rules::of(layer) else { continue };
        let changes = |cell: Cell| (cell.x == 1).then_some(cell.y as u32);
        rules.draw(
            layer,
            [Cell::new(1, 0), Cell::new(1, 2)],
            &changes,
            &mut <_>::default(),
            |_, _| {},
        );
        for tile in layer.tiles().take(2) {
            rules.origin_of(layer, tile, 0);
            rules.saved_value(layer, tile.cell());
        }
    }
    Some(())
}

#[test]
fn no_bytes_in_the_rules_cause_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (pack, tag) in
        [(patterns::sample(), b"RULE"), (masks::sample(), b"MASK"), (terrain::sample(), b"TERR")]
    {
        let segment = pack.directory().entry(Segment::Definitions).unwrap().offset as usize;
        let find =
            |bytes: &[u8]| *sections(bytes).unwrap().iter().find(|own| own.tag == *tag).unwrap();
        let section = pack.with_segment(Segment::Definitions, find).unwrap();
        for word in (0..section.len as usize).step_by(4) {
            for damage in [0, 1, u32::MAX, i32::MAX as u32, random.u32(..)] {
                let mut bytes = pack.as_bytes().to_vec();
                bytes[segment + section.offset as usize + word..][..4]
                    .copy_from_slice(&damage.to_le_bytes());
                reseal(&mut bytes).unwrap();
                redraw_all(&Pack::copy_from(&bytes).unwrap());
            }
        }
    }
}
