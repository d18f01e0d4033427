//! Texts and ids.

use std::ffi::c_char;

use levelpack::Id;

use crate::boundary::guard;
use crate::lp_status;

/// Names a world, a level or an entity. It is a hash of the editor's own id. 0 stands for none.
pub type lp_id = u64;

/// UTF-8 inside a pack. It does NOT end in a zero, so print it with
/// `printf("%.*s", (int)text.length, text.bytes)`. A text that is missing is empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct lp_text {
    pub bytes: *const c_char,
    pub length: usize,
}

impl From<&str> for lp_text {
    fn from(text: &str) -> Self {
        // An empty `str` may point nowhere, which C's string functions do not allow.
        let bytes = if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() };
        Self { bytes, length: text.len() }
    }
}

impl From<Option<&str>> for lp_text {
    fn from(text: Option<&str>) -> Self {
        text.unwrap_or_default().into()
    }
}

/// Whether a text equals a string. It is false if either is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_text_is(text: lp_text, string: *const c_char) -> bool {
    !text.bytes.is_null()
        && !string.is_null()
        && std::ffi::CStr::from_ptr(string).to_bytes()
            == std::slice::from_raw_parts(text.bytes.cast(), text.length)
}

/// The id of whatever the editor calls `editor_id`, such as an LDtk iid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lp_id_of(editor_id: *const c_char, id: *mut lp_id) -> lp_status {
    guard(|| check!(output(id)).set(Id::of(check!(string(editor_id))).to_bits()))
}
