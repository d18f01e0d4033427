//! Marks the PNGs that levelpack draws, so that it never takes anyone's art for its own output.
//!
//! The mark is a final text chunk that holds a hash of everything before it. Editing the picture
//! therefore breaks the mark, even in an editor that keeps text chunks.

use std::path::Path;

use super::{check_kind, folder_of, remove_stale, replace};
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::{files, hash, images};

/// The empty chunk that ends every PNG.
const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// Replaces a file with a picture. Without `force`, a picture that is there must be an earlier output.
pub fn write_png(path: &Path, png: &[u8], force: bool) -> Result<(), Diagnostic> {
    check_kind(path, "png", images::PNG_MAGIC)?;
    let is_free = || match files::read_file(path) {
        Ok(existing) => existing.is_empty() || is_marked(&existing),
        Err(_) => !path.is_file(),
    };
    if !force && !is_free() {
        let message = "the output would replace an image that levelpack did not write";
        let error = Diagnostic::error(Code::WouldOverwrite, &Place::given(path), message);
        return Err(error.help("name another file, or pass --force"));
    }
    remove_stale(folder_of(path));
    let body = png.strip_suffix(END).expect("the encoder ends its file");
    replace(path, &[body, &ending(body)])
}

fn is_marked(png: &[u8]) -> bool {
    let split = png.len().checked_sub(ending(&[]).len()).map(|body| png.split_at(body));
    split.is_some_and(|(body, own)| own == ending(body))
}

/// The mark and the last chunk.
fn ending(body: &[u8]) -> Vec<u8> {
    let text = format!("Software\0levelpack {:016x}", hash::of_bytes(body));
    let chunk = [b"tEXt", text.as_bytes()].concat();
    let [length, checksum] = [text.len() as u32, crc32fast::hash(&chunk)].map(u32::to_be_bytes);
    [&length, &*chunk, &checksum, END].concat()
}
