//! Plays a C program that keeps the header's contract, and is otherwise careless.
//!
//! The input chooses each call and its arguments, and the damage to each pack.

#![no_main]
#![allow(unsafe_op_in_unsafe_fn, reason = "all of it stands in for C")]

mod arguments;
mod calls;
mod outputs;
mod program;
mod results;

use levelpack_c::{LP_ABI_VERSION, lp_abi_version};
use program::Program;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    assert_eq!(lp_abi_version(), LP_ABI_VERSION);
    let mut program = Program::new(input);
    // SAFETY: the program passes only null pointers and live ones, with true lengths.
    unsafe {
        calls::open_a_level(&mut program);
        while program.has_input() {
            let call = program.choose(calls::ALL);
            call(&mut program);
            program.end_call();
        }
        program.close_all();
    }
});
