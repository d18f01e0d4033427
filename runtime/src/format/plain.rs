//! Records for which any bytes are a value.

#![allow(unsafe_code)]

/// A type that can be read from, and written as, its bytes.
///
/// # Safety
///
/// The type has no padding, pointers or interior mutability, and every bit pattern is a value.
pub unsafe trait Plain: Copy + 'static {}

macro_rules! numbers_are_plain {
    ($($number:ty),*) => {$(
        // SAFETY: every bit pattern of a primitive number is a value.
        unsafe impl Plain for $number {}
    )*};
}
numbers_are_plain!(u8, u16, u32, u64, i16, i32, i64, f32);

// SAFETY: an array adds nothing between or around its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// Declares a `repr(C)` record and proves at compile time that it is [`Plain`].
macro_rules! plain {
    ($(
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[$field_meta:meta])* $vis:vis $field:ident: $type:ty,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[allow(missing_docs, reason = "stored records are not public API")]
        #[repr(C)]
        pub struct $name { $($(#[$field_meta])* $vis $field: $type,)* }

        const _: () = assert!(size_of::<$name>() == 0 $(+ size_of::<$type>())*, "padding");

        #[allow(unsafe_code)]
        // SAFETY: the bounds make every field plain, and the assertion above rules out padding.
        unsafe impl $crate::format::Plain for $name where $($type: $crate::format::Plain,)* {}
    )*};
}

/// Declares an enum that is stored as a number. A later compiler may add numbers, and those read as
/// `Unknown`.
macro_rules! coded {
    ($(
        $(#[$meta:meta])*
        pub enum $name:ident {
            $(#[$first_meta:meta])* $first:ident = 0,
            $($(#[$variant_meta:meta])* $variant:ident = $code:literal,)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(missing_docs, reason = "stored codes are not public API")]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_meta])* #[default] $first = 0,
            $($(#[$variant_meta])* $variant = $code,)*
            /// Something that a later version of levelpack added.
            Unknown = 255,
        }

        impl $name {
            #[inline]
            #[allow(dead_code, reason = "some codes are read only with a feature")]
            pub(crate) fn from_code(code: u32) -> Self {
                match code {
                    0 => Self::$first,
                    $($code => Self::$variant,)*
                    _ => Self::Unknown,
                }
            }
        }
    )*};
}

/// The bytes of some records.
pub fn bytes_of<T: Plain>(records: &[T]) -> &[u8] {
    // SAFETY: plain records have no padding, so all of these bytes are initialised.
    unsafe { core::slice::from_raw_parts(records.as_ptr().cast(), size_of_val(records)) }
}

/// The record whose bytes are all zero.
pub(crate) const fn zeroed<T: Plain>() -> T {
    // SAFETY: any bytes are a plain value.
    unsafe { core::mem::zeroed() }
}

/// The record with these bytes, which need no alignment.
pub fn from_bytes<T: Plain>(bytes: &[u8]) -> Option<T> {
    // SAFETY: there are enough bytes, and any bytes are a plain value.
    (bytes.len() == size_of::<T>()).then(|| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}

/// The `count` records at `offset`, if they are all there and aligned.
pub(super) fn records_at<T: Plain>(bytes: &[u8], offset: usize, count: usize) -> Option<&[T]> {
    let bytes = bytes.get(offset..)?.get(..count.checked_mul(size_of::<T>())?)?;
    let first = bytes.as_ptr().cast::<T>();
    // SAFETY: `bytes` holds `count` records, is aligned for them, and any bytes are a plain value.
    first.is_aligned().then(|| unsafe { core::slice::from_raw_parts(first, count) })
}
