//! Records for which any bytes are a value, and arrays of them that validate in constant time.
//!
//! rkyv's own slices are validated element by element, which costs milliseconds in a debug build.

#![allow(unsafe_code)]

use rkyv::bytecheck::{CheckBytes, Verify};
use rkyv::munge::munge;
use rkyv::primitive::ArchivedUsize;
use rkyv::rancor::{Fallible, Source};
use rkyv::ser::{Writer, WriterExt};
use rkyv::validation::{ArchiveContext, ArchiveContextExt};
use rkyv::with::{ArchiveWith, SerializeWith};
use rkyv::{Place, Portable, RelPtr};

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

/// What a table of records of this size starts on a multiple of. The size decides, because 32-bit
/// targets may align 64-bit numbers to only four.
pub fn table_alignment(record_size: usize) -> usize {
    1 << record_size.trailing_zeros().min(4)
}

/// Archives a slice of plain records as a [`FlatArray`].
pub struct Flat;

/// An archived slice whose validation checks only its bounds and alignment.
#[derive(CheckBytes)]
#[bytecheck(crate = rkyv::bytecheck, verify)]
#[repr(transparent)]
pub struct FlatArray<T> {
    records: RelPtr<[T]>,
}

// SAFETY: a relative pointer is portable, and plain records have one layout on the little-endian
// targets that this crate builds for.
unsafe impl<T: Plain> Portable for FlatArray<T> {}

// SAFETY: `in_subtree` checks that the records lie aligned inside the buffer, and any bytes are a
// plain value, so there is nothing more to check.
unsafe impl<T: Plain, C> Verify<C> for FlatArray<T>
where
    C: Fallible<Error: Source> + ArchiveContext + ?Sized,
{
    fn verify(&self, context: &mut C) -> Result<(), C::Error> {
        context.in_subtree(self.records.as_ptr_wrapping(), |_| Ok(()))
    }
}

impl<T: Plain> FlatArray<T> {
    pub(crate) fn as_slice(&self) -> &[T] {
        // SAFETY: the only safe way to a `FlatArray` is validation, which checked this pointer.
        unsafe { &*self.records.as_ptr() }
    }
}

impl<T: Plain> ArchiveWith<&[T]> for Flat {
    type Archived = FlatArray<T>;
    type Resolver = usize;

    fn resolve_with(field: &&[T], position: usize, out: Place<FlatArray<T>>) {
        munge!(let FlatArray { records } = out);
        RelPtr::emplace_unsized(position, ArchivedUsize::from_native(field.len() as _), records);
    }
}

impl<T: Plain, S: Fallible + Writer + ?Sized> SerializeWith<&[T], S> for Flat {
    fn serialize_with(field: &&[T], serializer: &mut S) -> Result<usize, S::Error> {
        let position = serializer.align(table_alignment(size_of::<T>()))?;
        serializer.write(bytes_of(field))?;
        Ok(position)
    }
}
