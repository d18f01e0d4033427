//! Error codes, and the message of the last error.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{self, Display, Write};

use levelpack::Error;
use levelpack::edit::EditError;

use lp_status::*;

/// How a call went. A later library may add codes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum lp_status {
    /// It worked.
    LP_OK = 0,
    /// A pointer is null, a string is not UTF-8, or a number means nothing.
    LP_BAD_ARGUMENT = 1,
    /// An index is past the end.
    LP_BAD_INDEX = 2,
    /// A buffer is too short for the whole result.
    LP_SHORT_BUFFER = 3,
    /// Nothing has that name or id.
    LP_NOT_FOUND = 4,
    /// The field is null, or has another type.
    LP_WRONG_TYPE = 5,
    /// The file cannot be read.
    LP_IO = 6,
    /// The bytes are damaged, or are not a pack or saved edits at all.
    LP_DAMAGED = 7,
    /// The pack is too new or too old for this, or was built without it.
    LP_UNSUPPORTED = 8,
    /// The edit does not fit the level.
    LP_BAD_EDIT = 9,
    /// The library has a bug. Close the handles that the call was given.
    LP_INTERNAL = 10,
}

/// Why the last call that failed on this thread did so. It is never NULL, ends in a zero, and is
/// valid until the next failure on the thread.
#[unsafe(no_mangle)]
pub extern "C" fn lp_error_message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.bytes.as_ptr().cast())
}

/// An error whose message has been stored.
pub(crate) struct Failure(lp_status);

impl Failure {
    pub(crate) fn status(self) -> lp_status {
        self.0
    }
}

#[cold]
pub(crate) fn fail(status: lp_status, problem: impl Display) -> Failure {
    // The problem may quote the last message, so it is not written over that.
    let mut message = Message::EMPTY;
    let _is_cut_short = write!(message, "{problem}");
    MESSAGE.set(message);
    Failure(status)
}

#[cold]
pub(crate) fn not_found(kind: &str, name: impl fmt::Debug) -> Failure {
    fail(LP_NOT_FOUND, format_args!("there is no {kind} {name:?}"))
}

pub(crate) fn status_of(error: &Error) -> lp_status {
    match error {
        Error::NotAPack | Error::WrongLength | Error::Damaged(_) => LP_DAMAGED,
        Error::Misaligned => LP_BAD_ARGUMENT,
        Error::NoSuchLevel(_) => LP_NOT_FOUND,
        Error::NoSuchTexture => LP_BAD_INDEX,
        Error::ShortBuffer(_) => LP_SHORT_BUFFER,
        Error::Io(_) => LP_IO,
        _ => LP_UNSUPPORTED,
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        fail(status_of(&error), error)
    }
}

impl From<EditError> for Failure {
    fn from(error: EditError) -> Self {
        let status = match error {
            EditError::NoSuchLayer => LP_BAD_INDEX,
            EditError::Damaged | EditError::DamagedPack => LP_DAMAGED,
            EditError::OldPack => LP_UNSUPPORTED,
            _ => LP_BAD_EDIT,
        };
        fail(status, error)
    }
}

/// It has a fixed size, so that a failure allocates nothing.
struct Message {
    bytes: [u8; 512],
    length: usize,
}

thread_local!(static MESSAGE: RefCell<Message> = const { RefCell::new(Message::EMPTY) });

impl Message {
    const EMPTY: Self = Self { bytes: [0; _], length: 0 };
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes.len() - 1 - self.length;
        let fitting = text.floor_char_boundary(room);
        self.bytes[self.length..][..fitting].copy_from_slice(&text.as_bytes()[..fitting]);
        self.length += fitting;
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
