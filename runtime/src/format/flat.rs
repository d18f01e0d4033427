//! Arrays of plain records in an rkyv root, which are checked in constant time.
//!
//! rkyv's own validation goes element by element, which costs milliseconds in a debug build. It also
//! makes code for each table, which adds 7 KB to a WebAssembly game.

#![allow(unsafe_code)]

use core::ptr;

use rkyv::munge::munge;
use rkyv::primitive::ArchivedUsize;
use rkyv::rancor::Fallible;
use rkyv::ser::{Writer, WriterExt};
use rkyv::with::{ArchiveWith, SerializeWith};
use rkyv::{Place, Portable, RelPtr};

use super::{Plain, bytes_of};

/// What a table of records of this size starts on a multiple of. The size decides, because 32-bit
/// targets may align 64-bit numbers to only four.
pub fn table_alignment(record_size: usize) -> usize {
    1 << record_size.trailing_zeros().min(4)
}

/// Archives a slice of plain records as a [`FlatArray`].
pub struct Flat;

/// Points at an array. Its length counts records, whose size only the section knows.
#[derive(Portable)]
#[repr(transparent)]
pub struct FlatArray {
    records: RelPtr<[u8]>,
}

impl<T: Plain> ArchiveWith<&[T]> for Flat {
    type Archived = FlatArray;
    type Resolver = usize;

    fn resolve_with(field: &&[T], position: usize, out: Place<FlatArray>) {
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

/// A slice of records of any type. Its length counts the records.
pub(super) type AnySlice = *const [u8];

/// The size of a record. This compiles only if an `AnySlice` can stand for a slice of them.
pub const fn record_size<T: Plain>() -> u8 {
    assert!(0 < size_of::<T>() && size_of::<T>() <= u8::MAX as usize && align_of::<T>() <= 16);
    let slice: *const [T] = ptr::slice_from_raw_parts(ptr::null(), 1);
    // SAFETY: both are pointers to slices, and any bits are such a pointer.
    assert!(unsafe { core::mem::transmute::<*const [T], AnySlice>(slice) }.len() == 1);
    size_of::<T>() as u8
}

/// A slice of no records, of any type.
pub(super) const NO_RECORDS: AnySlice = ptr::slice_from_raw_parts(ptr::without_provenance(16), 0);

/// One of the arrays of the root that ends `bytes`, if its records lie aligned before the root. The
/// root has `count` arrays.
pub(super) fn array(
    bytes: &[u8],
    number: usize,
    count: usize,
    record_size: u8,
) -> Option<AnySlice> {
    let root = bytes.len().checked_sub(count * size_of::<FlatArray>())?;
    let position = root + number * size_of::<FlatArray>();
    let array = bytes.get(position..)?.get(..size_of::<FlatArray>())?.as_ptr().cast::<FlatArray>();
    // SAFETY: its bytes are there and aligned. It is two integers, so any bytes are a value.
    let array = array.is_aligned().then(|| unsafe { &*array })?;
    let (start, len) = (array.records.offset(), array.records.metadata().to_native() as usize);
    let rest = bytes.get(position.checked_add_signed(start)?..root)?;
    let is_aligned = rest.as_ptr().addr().is_multiple_of(table_alignment(record_size.into()));
    (is_aligned && len.checked_mul(record_size.into())? <= rest.len())
        .then_some(ptr::slice_from_raw_parts(rest.as_ptr(), len))
}
