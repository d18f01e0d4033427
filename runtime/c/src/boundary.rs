//! Checks what C passes in, and writes what goes back. Each pointer here is null or valid.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::lp_status::{self, *};
use crate::status::{Failure, fail};

/// Checks an argument with one of the functions below, and names it in the error.
macro_rules! check {
    ($function:ident($argument:expr $(, $more:expr)*)) => {
        $crate::boundary::$function(stringify!($argument), $argument $(, $more)*)?
    };
}

/// Converts an enum of the runtime to its twin, in which `$other` stands for any newer variant.
macro_rules! twin {
    ($from:ident => $to:ident { $($variant:ident => $name:ident,)* $(_ => $other:ident,)? }) => {
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                match value {
                    $($from::$variant => Self::$name,)*
                    $(_ => Self::$other,)?
                }
            }
        }
    };
}

/// The body of every function that can fail.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> lp_status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => LP_OK,
        Ok(Err(failure)) => failure.status(),
        Err(_) => fail(LP_INTERNAL, "levelpack has a bug: please report it").status(),
    }
}

#[cold]
pub(crate) fn bad_argument(name: &str, fault: &str) -> Failure {
    fail(LP_BAD_ARGUMENT, format_args!("`{name}` {fault}"))
}

#[inline]
pub(crate) fn usable<T>(name: &str, pointer: *const T) -> Result<(), Failure> {
    if pointer.is_null() { Err(bad_argument(name, "is null")) } else { Ok(()) }
}

#[inline]
pub(crate) unsafe fn input<'a, T>(name: &str, pointer: *const T) -> Result<&'a T, Failure> {
    usable(name, pointer).map(|()| &*pointer)
}

#[inline]
pub(crate) unsafe fn exclusive<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T, Failure> {
    usable(name, pointer).map(|()| &mut *pointer)
}

/// An empty array may be null.
#[inline]
pub(crate) unsafe fn array<'a, T>(
    name: &str,
    start: *const T,
    count: usize,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    usable(name, start)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(bad_argument(name, "cannot be as long as its count says"));
    }
    Ok(std::slice::from_raw_parts(start, count))
}

/// A buffer with no room may be null.
#[inline]
pub(crate) fn buffer<T>(name: &str, start: *mut T, capacity: usize) -> Result<(), Failure> {
    if capacity == 0 { Ok(()) } else { usable(name, start) }
}

/// Rust may not borrow bytes that were never written, such as those from `malloc`.
pub(crate) unsafe fn zeroed<'a>(
    name: &str,
    start: *mut u8,
    count: usize,
) -> Result<&'a mut [u8], Failure> {
    usable(name, start)?;
    start.write_bytes(0, count);
    Ok(std::slice::from_raw_parts_mut(start, count))
}

pub(crate) unsafe fn string<'a>(name: &str, start: *const c_char) -> Result<&'a str, Failure> {
    usable(name, start)?;
    CStr::from_ptr(start).to_str().map_err(|_| bad_argument(name, "is not UTF-8"))
}

pub(crate) unsafe fn optional_string<'a>(
    name: &str,
    start: *const c_char,
) -> Result<Option<&'a str>, Failure> {
    (!start.is_null()).then(|| string(name, start)).transpose()
}

/// The item at an index that C chose.
pub(crate) fn nth<T>(
    name: &str,
    index: u32,
    mut items: impl ExactSizeIterator<Item = T>,
) -> Result<T, Failure> {
    let count = items.len();
    let wrong = || fail(LP_BAD_INDEX, format_args!("`{name}` is {index}, and there are {count}"));
    items.nth(index as usize).ok_or_else(wrong)
}

/// Where a result goes. It stays a raw pointer, because C may pass the same struct as an input.
pub(crate) struct Output<T>(*mut T);

#[inline]
pub(crate) unsafe fn output<T>(name: &str, pointer: *mut T) -> Result<Output<T>, Failure> {
    usable(name, pointer).map(|()| Output(pointer))
}

impl<T> Output<T> {
    #[inline]
    pub(crate) fn set(self, value: impl Into<T>) -> Result<(), Failure> {
        // SAFETY: `output` has the caller's word that the pointer is valid.
        unsafe { self.0.write(value.into()) };
        Ok(())
    }
}

impl<T> Output<*mut T> {
    #[inline]
    pub(crate) fn set_new(self, handle: T) -> Result<(), Failure> {
        self.set(Box::into_raw(Box::new(handle)))
    }
}

pub(crate) unsafe fn close<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(Box::from_raw(handle));
    }
}

/// Writes a list, as the header's section on lists describes.
pub(crate) unsafe fn list<T>(
    all: impl IntoIterator<Item = impl Into<T>>,
    items: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<(), Failure> {
    let count = check!(output(count));
    check!(buffer(items, capacity));
    let mut all = all.into_iter();
    let fitting = all.by_ref().take(capacity).enumerate();
    let written = fitting.map(|(index, item)| items.add(index).write(item.into())).count();
    let length = written + if written == capacity { all.count() } else { 0 };
    count.set(length)?;
    if length > capacity && !items.is_null() {
        let problem = format_args!("the list has {length} items, and the buffer holds {capacity}");
        return Err(fail(LP_SHORT_BUFFER, problem));
    }
    Ok(())
}

/// Puts one of the runtime's views into the `opaque` member of a struct.
#[inline]
pub(crate) fn hide<T: Copy, const N: usize>(view: T) -> [MaybeUninit<u64>; N] {
    const { assert!(size_of::<T>() <= 8 * N && align_of::<T>() <= align_of::<u64>()) };
    let mut words = [MaybeUninit::uninit(); N];
    // SAFETY: the view fits and is aligned, as asserted.
    unsafe { words.as_mut_ptr().cast::<T>().write(view) };
    words
}

/// The words must come from `hide` with the same type.
#[inline]
pub(crate) unsafe fn reveal<T: Copy, const N: usize>(words: &[MaybeUninit<u64>; N]) -> T {
    words.as_ptr().cast::<T>().read()
}
