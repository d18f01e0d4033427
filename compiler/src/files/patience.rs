//! Waits for a file that another program holds. On Windows, editors and virus scanners keep others
//! out of a file for a moment after each save.

use std::io;
use std::time::Duration;

/// The pauses double from a millisecond, so these come to two seconds.
const PAUSES: u32 = 11;

pub(crate) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in 0..PAUSES {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(1 << pause)),
            result => return result,
        }
    }
    attempt()
}

fn is_held(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION))
}
