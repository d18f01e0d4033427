//! Keeps checked views together with the bytes that they point into.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::MaybeUninit;

#[cfg(any(feature = "std", feature = "zstd"))]
use alloc::{sync::Arc, vec::Vec};

/// Keeps shared bytes alive. Borrowed bytes need nothing.
#[cfg(any(feature = "std", feature = "zstd"))]
type Owner = Option<Arc<dyn Send + Sync + core::panic::RefUnwindSafe>>;
#[cfg(not(any(feature = "std", feature = "zstd")))]
type Owner = Option<core::convert::Infallible>;

/// A `Copy` struct of references, named by its `'static` form.
pub(crate) trait View: Copy + 'static {
    type At<'b>: Copy;

    fn from_static(view: Self::At<'static>) -> Self;

    /// Compiles only for a covariant view, which [`Held::get`] relies on.
    fn shorten(&self) -> &Self::At<'_>;
}

macro_rules! impl_view {
    ($name:ident) => {
        impl $crate::bytes::View for $name<'static> {
            type At<'b> = $name<'b>;

            fn from_static(view: Self) -> Self {
                view
            }

            fn shorten(&self) -> &$name<'_> {
                self
            }
        }
    };
}
pub(crate) use impl_view;

/// A view of bytes that are either borrowed for `'a` or kept alive by this value.
#[derive(Clone)]
pub(crate) struct Held<'a, V: View> {
    /// Always initialised. The wrapper lets the references dangle while the owner is dropped.
    view: MaybeUninit<V>,
    owner: Owner,
    borrow: PhantomData<&'a [u8]>,
}

/// Bytes that have not been checked or read yet.
#[derive(Clone, Copy)]
pub(crate) struct Raw<'a>(pub(crate) &'a [u8]);
impl_view!(Raw);

impl<'a, V: View> Held<'a, V> {
    #[inline]
    pub(crate) fn get(&self) -> &V::At<'_> {
        // SAFETY: every constructor initialises the view.
        unsafe { self.view.assume_init_ref() }.shorten()
    }

    /// Another view of the same bytes.
    pub(crate) fn map<W: View, E>(
        &self,
        derive: impl for<'b> FnOnce(V::At<'b>, PhantomData<&'b ()>) -> Result<W::At<'b>, E>,
    ) -> Result<Held<'a, W>, E> {
        let view = derive(*self.get(), PhantomData)?;
        // SAFETY: `derive` works for any lifetime, so its result points into the held bytes or at
        // statics.
        Ok(unsafe { Held::new(view, Owner::clone(&self.owner)) })
    }

    /// As [`Held::map`], for bytes that are not needed in their old view.
    pub(crate) fn into_view<W: View>(
        self,
        derive: impl for<'b> FnOnce(V::At<'b>, PhantomData<&'b ()>) -> Option<W::At<'b>>,
    ) -> Option<Held<'a, W>> {
        // SAFETY: every constructor initialises the view.
        let view = derive(*unsafe { self.view.assume_init_ref() }.shorten(), PhantomData)?;
        // SAFETY: as in `map`.
        Some(unsafe { Held::new(view, self.owner) })
    }

    /// # Safety
    ///
    /// `view` points only at statics, at bytes that `owner` keeps alive, and at bytes that are
    /// borrowed for `'a`.
    unsafe fn new(view: V::At<'_>, owner: Owner) -> Self {
        // SAFETY: only the lifetime changes, and `get` lends the view for no longer than it lives.
        let view = unsafe { core::mem::transmute_copy::<V::At<'_>, V::At<'static>>(&view) };
        Self { view: MaybeUninit::new(V::from_static(view)), owner, borrow: PhantomData }
    }
}

#[cfg(feature = "edit")]
impl<V: View> Held<'_, V> {
    /// A view of the same bytes and of `more`, which the result holds too.
    pub(crate) fn joined<T: Send + Sync + core::panic::RefUnwindSafe + 'static>(
        &self,
        more: T,
        derive: impl for<'b> FnOnce(V::At<'b>, &'b T) -> V::At<'b>,
    ) -> Self {
        let owner = Arc::new((Owner::clone(&self.owner), more));
        let view = derive(*self.get(), &owner.1);
        // SAFETY: as in `map`. `more` stays where it is in its `Arc`, which the result keeps alive.
        unsafe { Self::new(view, Some(owner.clone())) }
    }
}

impl<'a> Held<'a, Raw<'static>> {
    pub(crate) fn borrowed(bytes: &'a [u8]) -> Self {
        // SAFETY: the result cannot outlive `'a`, and lends the bytes for no longer than it lives.
        let view = MaybeUninit::new(Raw(unsafe { &*core::ptr::from_ref(bytes) }));
        Self { view, owner: None, borrow: PhantomData }
    }

    #[cfg(any(feature = "std", feature = "zstd"))]
    fn shared(
        owner: impl AsRef<[u8]> + Send + Sync + core::panic::RefUnwindSafe + 'static,
    ) -> Self {
        let owner = Arc::new(owner);
        // SAFETY: the bytes of a buffer or a map stay where they are until it is dropped, and the
        // result and its clones keep it alive.
        let view = MaybeUninit::new(Raw(unsafe { &*core::ptr::from_ref((*owner).as_ref()) }));
        Self { view, owner: Some(owner), borrow: PhantomData }
    }

    /// Lets `fill` write into `len` aligned zeros, and holds them.
    #[cfg(any(feature = "std", feature = "zstd"))]
    pub(crate) fn filled<E>(
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut storage = alloc::vec![0; len + crate::format::ALIGN];
        let start = storage.as_ptr().addr().wrapping_neg() % crate::format::ALIGN;
        fill(&mut storage[start..start + len])?;
        Ok(Self::shared(Buffer { storage, used: start..start + len }))
    }

    #[cfg(all(feature = "std", any(unix, windows)))]
    pub(crate) fn mapped(file: &std::fs::File) -> std::io::Result<Self> {
        // SAFETY: a map is sound while nothing changes the file in place. The compiler never does,
        // and `Pack::map` documents the hazard.
        Ok(Self::shared(unsafe { memmap2::Mmap::map(file) }?))
    }
}

#[cfg(any(feature = "std", feature = "zstd"))]
struct Buffer {
    storage: Vec<u8>,
    used: core::ops::Range<usize>,
}

#[cfg(any(feature = "std", feature = "zstd"))]
impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.storage[self.used.clone()]
    }
}
