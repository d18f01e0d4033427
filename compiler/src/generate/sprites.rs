//! Constants for the clips and slices of the game's own sprites.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use super::{Case, Code, Names};
use crate::model::SpriteSheet;

pub(super) fn write(code: &mut Code, sheets: &[SpriteSheet]) -> fmt::Result {
    if sheets.is_empty() {
        return Ok(());
    }
    writeln!(
        code,
        "/// The clips of each entry of `[sprites]`.\n#[allow(clippy::module_inception)]\npub mod sprites {{"
    )?;
    let mut modules = Names::new(Case::Snake, &[]);
    for SpriteSheet { name: sheet, clips, slices, .. } in sheets {
        code.doc(format_args!("The clips of `{sheet:?}`."))?;
        writeln!(code, "pub mod {} {{", modules.claim(sheet))?;
        writeln!(code, "/// The sheet's name in the settings.\npub const NAME: &str = {sheet:?};")?;
        let mut names = Names::new(Case::Constant, &["NAME"]);
        for clip in clips.keys() {
            let value = format!("::levelpack::ClipName {{ sheet: {sheet:?}, clip: {clip:?} }}");
            code.doc(format_args!("`{clip:?}`"))?;
            writeln!(
                code,
                "pub const {}: ::levelpack::ClipName<'static> = {value};",
                names.claim(clip)
            )?;
            code.expect(
                "Clip",
                format_args!("clip {clip:?} of sprite {sheet:?}"),
                format_args!("{value}"),
            );
        }
        writeln!(code, "/// The name of each slice.\npub mod slices {{")?;
        let mut names = Names::new(Case::Constant, &[]);
        for slice in BTreeSet::from_iter(slices.iter().map(|slice| &slice.name)) {
            code.doc(format_args!("`{slice:?}`"))?;
            writeln!(code, "pub const {}: &str = {slice:?};", names.claim(slice))?;
            let what = format_args!("slice {slice:?} of sprite {sheet:?}");
            code.expect("Slice", what, format_args!("{sheet:?}, {slice:?}"));
        }
        writeln!(code, "}} }}")?;
    }
    writeln!(code, "}}")
}
