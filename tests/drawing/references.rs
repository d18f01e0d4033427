//! Compares renders with the pictures that LDtk itself exported.

use crate::support::{Sandbox, differing_pixels, shared};

#[test]
fn every_exact_export_of_the_editor_is_matched_in_every_pixel() {
    if crate::support::skips_slow_test() {
        return;
    }
    let Some(corpus) = shared("corpus") else { return };
    let table = std::fs::read_to_string(corpus.join("references.tsv")).unwrap();
    let rows: Vec<Vec<&str>> =
        table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let exact: Vec<_> = rows.iter().filter(|row| row[4].starts_with("exact")).collect();
    assert!(exact.len() >= 90);

    let (sandbox, mut wrong) = (Sandbox::new(), Vec::new());
    for project in exact.chunk_by(|a, b| a[0] == b[0]) {
        sandbox.build(corpus.join(project[0][0]), "").ok();
        for row in project {
            let &[_, level, layer, reference, note] = &row[..] else { panic!("{row:?}") };
            // Exports hold hidden layers, and neither entities nor the colours of grids.
            let picked = match layer {
                "_bg" => "--parts color,image".to_owned(),
                "" if note.contains("over transparent") => "--parts tiles,hidden".to_owned(),
                "" => "--parts color,tiles,hidden".to_owned(),
                layer => format!("--layer {layer} --parts tiles"),
            };
            let expected = image::open(corpus.join(reference)).unwrap().into_rgba8();
            match differing_pixels(
                &sandbox.render(&format!("--level {level} {picked}")),
                &expected,
                0,
            ) {
                0 => {}
                pixels => wrong.push(format!("{reference} ({note}): {pixels} pixels differ")),
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
