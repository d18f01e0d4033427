//! What the program holds between calls, and for how long the header lets it.

use std::any::{Any, TypeId};
use std::ffi::CString;
use std::ptr::null_mut;
use std::rc::Rc;

use levelpack_c::{lp_points, lp_shape};

use crate::results::Lent;

/// The most handles, or results, of one type that are held at once.
const MOST_HELD: usize = 24;

pub struct Program<'a> {
    input: &'a [u8],
    handles: Vec<Handle>,
    results: Vec<Kept>,
    /// The handles that this call was given, or that its arguments came from.
    sources: Vec<*mut ()>,
    /// What this call's arguments point to.
    arguments: Vec<Box<dyn Any>>,
    pub ids: Vec<u64>,
    pub names: Vec<CString>,
    /// The bytes of packs that were opened in place.
    pub borrowed: Vec<Vec<u128>>,
    pub saved_edits: Vec<u8>,
    pub folder: Option<tempfile::TempDir>,
}

struct Handle {
    kind: TypeId,
    address: *mut (),
    close: Box<dyn FnOnce()>,
}

struct Kept {
    value: Rc<dyn Any>,
    sources: Vec<*mut ()>,
}

impl<'a> Program<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self {
            input,
            handles: Vec::new(),
            results: Vec::new(),
            sources: Vec::new(),
            arguments: Vec::new(),
            ids: vec![0],
            names: vec![c"".into(), c"\xff".into()],
            borrowed: Vec::new(),
            saved_edits: Vec::new(),
            folder: None,
        }
    }

    pub fn has_input(&self) -> bool {
        !self.input.is_empty()
    }

    /// Past the end of the input, this is 0.
    pub fn byte(&mut self) -> u8 {
        self.input.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count.max(1)
    }

    pub fn choose<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }

    pub fn seldom(&mut self) -> bool {
        self.byte() >= 248
    }

    /// A pointer that lasts for this call, or seldom a null one. The array is allocated at its exact
    /// size, so that a sanitizer sees any step past its end.
    pub fn array<T: 'static>(&mut self, items: impl IntoIterator<Item = T>) -> *mut T {
        let mut items = Vec::from_iter(items);
        items.shrink_to_fit();
        let start = items.as_mut_ptr();
        self.arguments.push(Box::new(items));
        if self.seldom() { null_mut() } else { start }
    }

    /// Holds a new handle, unless there are enough.
    pub unsafe fn hold<T: 'static>(&mut self, handle: *mut T, close: unsafe extern "C" fn(*mut T)) {
        let kind = TypeId::of::<T>();
        if self.handles.iter().filter(|own| own.kind == kind).count() == MOST_HELD {
            return close(handle);
        }
        let close = Box::new(move || close(handle));
        self.handles.push(Handle { kind, address: handle.cast(), close });
    }

    /// An open handle, or null.
    pub fn handle<T: 'static>(&mut self) -> *mut T {
        let all = self.handles.iter().rev().filter(|own| own.kind == TypeId::of::<T>());
        let all = Vec::from_iter(all.map(|own| own.address));
        if all.is_empty() || self.seldom() {
            return null_mut();
        }
        let address = self.choose(&all);
        self.sources.push(address);
        address.cast()
    }

    pub fn keep<T: 'static>(&mut self, value: T) {
        let mut alike = (0..self.results.len()).filter(|&at| self.results[at].value.is::<T>());
        if let Some(oldest) = alike.next().filter(|_| alike.count() + 1 == MOST_HELD) {
            self.results.remove(oldest);
        }
        self.results.push(Kept { value: Rc::new(value), sources: self.sources.clone() });
    }

    /// A result that is still valid, or null.
    pub fn kept<T: 'static>(&mut self) -> *const T {
        let count = self.results.iter().filter(|own| own.value.is::<T>()).count();
        let place = self.below(count);
        let mut alike = self.results.iter().rev().filter(|own| own.value.is::<T>());
        let Some(Kept { value, sources }) = alike.nth(place) else { return null_mut() };
        self.sources.extend(sources);
        self.sources.sort();
        self.sources.dedup();
        self.arguments.push(Box::new(value.clone()));
        Rc::as_ptr(value).cast()
    }

    /// Forgets what an edit of this level spends.
    pub fn spend(&mut self, level: *mut ()) {
        let is_spent = |value: &dyn Any| value.is::<lp_shape>() || value.is::<lp_points>();
        self.results.retain(|own| !(own.sources.contains(&level) && is_spent(&*own.value)));
    }

    /// Checks that nothing which the library has lent has changed.
    pub unsafe fn end_call(&mut self) {
        self.sources.clear();
        self.arguments.clear();
        for lent in self.results.iter().filter_map(|own| own.value.downcast_ref::<Lent>()) {
            lent.check();
        }
    }

    pub fn close_one(&mut self) {
        let place = self.below(self.handles.len());
        if place < self.handles.len() {
            let Handle { address, close, .. } = self.handles.remove(place);
            self.results.retain(|own| !own.sources.contains(&address));
            close();
        }
    }

    pub unsafe fn close_all(&mut self) {
        while !self.handles.is_empty() {
            self.close_one();
            self.end_call();
        }
    }
}
