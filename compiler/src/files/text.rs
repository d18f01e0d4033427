//! From bytes to text and JSON, with errors that name the usual causes.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;

use crate::diagnostic::{Code, Diagnostic, Place};

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
pub(crate) fn decode<'a>(bytes: &'a [u8], place: &Place) -> Result<Cow<'a, str>, Diagnostic> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let place = place.offset(&text, text.find('\u{fffd}').unwrap_or(0));
            let message = format!("the file is not valid {}", encoding.name());
            Err(Diagnostic::error(Code::Syntax, &place, message).help("save it again as UTF-8"))
        }
    }
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// Whether a file starts as an image does, be it in a format that this build reads or not.
pub(crate) fn is_image(bytes: &[u8]) -> bool {
    let at = |offset: usize, magic: &[u8]| bytes.get(offset..offset + magic.len()) == Some(magic);
    let starts: [&[u8]; 8] =
        [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"qoif", b"8BPS", b"gimp xcf", b"II*\0", b"MM\0*"];
    let (is_webp, is_bmp) = (at(8, b"WEBP"), at(0, b"BM") && at(6, &[0; 4]));
    let is_aseprite = at(4, b"\xe0\xa5") && at(13, &[0]);
    starts.iter().any(|magic| at(0, magic)) || is_webp || is_bmp || is_aseprite
}

pub(crate) fn parse_json<'a, T: Deserialize<'a>>(
    text: &'a str,
    place: &Place,
) -> Result<T, Diagnostic> {
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let full = error.to_string();
        let message = full.trim_end_matches(&format!(" at line {line} column {column}"));
        let at = place.line(line, column.max(1));
        if error.is_data() {
            Diagnostic::error(Code::InvalidData, &at, message)
        } else if message.starts_with("recursion limit") {
            Diagnostic::error(Code::PastLimit, &at, message)
                .help("flatten the values that are inside each other")
        } else {
            syntax_error(text, place, &at, error.is_eof(), format_args!("invalid JSON: {message}"))
        }
    })
}

/// The error for text that did not parse. A cause that explains it better replaces `message`.
pub(crate) fn syntax_error(
    text: &str,
    file: &Place,
    at: &Place,
    ended_early: bool,
    message: impl fmt::Display,
) -> Diagnostic {
    const RESTORE: &str = "save it again from the editor, or restore it from version control";
    let is_blank = |text: &str| text.chars().all(|letter| letter.is_whitespace() || letter == '\0');
    if is_blank(text) {
        Diagnostic::error(Code::Syntax, file, "the file is empty").help(RESTORE)
    } else if is_lfs_pointer(text.as_bytes()) {
        Diagnostic::error(Code::Syntax, file, "the file is a Git LFS pointer")
            .help("run `git lfs pull`")
    } else if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        Diagnostic::error(
            Code::Syntax,
            &file.line(line + 1, 1),
            "the file has merge conflict markers",
        )
        .help("finish the merge")
    } else if ended_early || text.ends_with('\0') {
        Diagnostic::error(Code::Syntax, at, "the file ends too early, as if half-written")
            .help(RESTORE)
    } else {
        Diagnostic::error(Code::Syntax, at, message)
    }
}

#[cfg(test)]
mod tests {
    use super::{Place, decode};

    #[test]
    fn a_fault_in_any_encoding_is_reported_where_it_is() {
        let faults: [(&[u8], &str); 4] = [
            (b"a\nb\xffc", "UTF-8"),
            (b"\xef\xbb\xbfa\nb\xe2\x82", "UTF-8"),
            (b"\xff\xfea\0\n\0b\0c", "UTF-16LE"),
            (b"\xfe\xff\0a\0\n\0b\xd8\0\0c", "UTF-16BE"),
        ];
        for (bytes, encoding) in faults {
            let error = decode(bytes, &Place::given("map")).unwrap_err();
            let expected = format!("map, line 2, column 2: the file is not valid {encoding}");
            assert_eq!(error.summary().to_string(), expected);
        }
    }
}
