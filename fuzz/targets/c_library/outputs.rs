//! Gives calls room for their results, and holds them to what the header promises of those.

use std::ffi::CStr;
use std::ptr::null_mut;
use std::slice;

use levelpack_c::lp_status::{LP_INTERNAL, LP_OK, LP_SHORT_BUFFER};
use levelpack_c::{lp_error_message, lp_mesh, lp_status};

use crate::program::Program;
use crate::results::Given;

/// What an output holds before the call.
const UNTOUCHED: u8 = 0xa5;

impl Program<'_> {
    /// For a call with no output. Gives whether it worked.
    pub unsafe fn status(&mut self, status: lp_status) -> bool {
        assert_ne!(status, LP_INTERNAL);
        let message = CStr::from_ptr(lp_error_message()).to_str().unwrap();
        assert!(status == LP_OK || !message.is_empty());
        status == LP_OK
    }

    pub unsafe fn one<T: Given>(&mut self, call: impl FnOnce(&mut Self, *mut T) -> lp_status) {
        let output = self.room::<T>(1);
        if !output.is_null() {
            output.write_bytes(UNTOUCHED, 1);
        }
        let status = call(self, output);
        match (self.status(status), output.is_null()) {
            (true, false) => output.read().take(self),
            (false, false) => {
                let bytes = slice::from_raw_parts(output.cast::<u8>(), size_of::<T>());
                assert!(bytes.iter().all(|&byte| byte == UNTOUCHED), "a failure wrote its output");
            }
            (_, true) => {}
        }
    }

    pub unsafe fn list<T: Given>(
        &mut self,
        call: impl FnOnce(&mut Self, *mut T, usize, *mut usize) -> lp_status,
    ) {
        let capacity = self.choose(&[8, 0, 1, 2, 300]);
        let items = if capacity == 0 && self.flag() { null_mut() } else { self.room(capacity) };
        let count = self.array([0]);
        let status = call(self, items, capacity, count);
        if self.status(status) || status == LP_SHORT_BUFFER {
            assert_eq!(status == LP_SHORT_BUFFER, *count > capacity && !items.is_null());
            (0..capacity.min(*count)).for_each(|at| items.add(at).read().take(self));
        }
    }

    pub unsafe fn mesh(&mut self, call: impl FnOnce(&mut Self, *mut lp_mesh) -> lp_status) {
        let (quads, draws) = (self.choose(&[200, 0, 1, 5]), self.choose(&[20, 0, 1]));
        let counts = [0, 0, 0, 1, 5, 1000, usize::MAX];
        let before = lp_mesh {
            vertices: self.room(4 * quads),
            indices16: if self.flag() { self.room(6 * quads) } else { null_mut() },
            indices32: if self.flag() { self.room(6 * quads) } else { null_mut() },
            quad_capacity: quads,
            quad_count: self.choose(&counts),
            draws: self.room(draws),
            draw_capacity: draws,
            draw_count: self.choose(&counts),
        };
        let mesh = self.array([before]);
        let status = call(self, mesh);
        if self.status(status) {
            let (after, mut next) = (*mesh, before.quad_count);
            assert!(after.quad_count <= quads && after.draw_count <= draws);
            for draw in (before.draw_count..after.draw_count).map(|at| after.draws.add(at).read()) {
                assert!(draw.first_quad == next && draw.quad_count > 0);
                next += draw.quad_count;
            }
            assert_eq!(next, after.quad_count);
        }
    }

    pub fn room<T: 'static>(&mut self, count: usize) -> *mut T {
        self.array(Box::<[T]>::new_uninit_slice(count)).cast()
    }
}
