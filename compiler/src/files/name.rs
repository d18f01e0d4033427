//! When two spellings are one file's name.

use unicode_normalization::UnicodeNormalization;

/// A key that is the same for all the spellings of a name. Windows and macOS ignore letter case.
/// macOS also ignores whether an accent is part of its letter or follows it.
pub fn name_key(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The name that `written` means, of those that have its key. `None` if that is not clear.
pub(super) fn meant<'a>(written: &str, alike: &'a [String]) -> Option<&'a str> {
    if let [only] = alike {
        return Some(only);
    }
    let exact = alike.iter().find(|name| *name == written);
    let mut same_case = alike.iter().filter(|name| name.nfc().eq(written.nfc()));
    exact.or_else(|| same_case.next().filter(|_| same_case.next().is_none())).map(String::as_str)
}
