//! What the fuzz targets share. `docs/architecture.md` says how to run them.

#[path = "../../tests/support/edits.rs"]
pub mod edits;
#[path = "../../tests/support/reseal.rs"]
pub mod reseal;
#[path = "../../tests/support/visit.rs"]
pub mod visit;

use levelpack::Rect;
use levelpack_compiler::Compiler;

/// Parts an input into files.
const SEPARATOR: u8 = 0x0c;

/// Compiles an input as the files `names`, of which the first is the project. Whatever compiles
/// must open, verify and be safe to read.
pub fn compile(input: &[u8], names: &[&str]) {
    let path = |name: &str| format!("/no/such/folder/{name}");
    let compiler = Compiler::new(path(names[0]))
        .file(path("tiles.png"), *include_bytes!("../seeds/tiles.png"));
    let files = names.iter().zip(input.splitn(names.len(), |&byte| byte == SEPARATOR));
    match files.fold(compiler, |compiler, (name, bytes)| compiler.file(path(name), bytes)).compile()
    {
        Ok(compiled) => {
            let pack = compiled.open().unwrap();
            pack.verify().unwrap();
            visit::everything(&pack, Rect::new(4.0, 4.0, 40.0, 24.0));
        }
        Err(error) => assert!(error.to_string().contains("error: ")),
    }
}

/// Half of the time, swaps one number for an awkward one. That keeps the text valid, which changing
/// bytes seldom does.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    const AWKWARD: &str = "0 -1 1 2 3 7 0.5 -0.25 1e-30 1e30 15 17 255 256 1023 16384 65535 65536 1048575 \
                           -1048576 16777216 2147483647 -2147483648 3221225473 4294967295 1e19";
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut text = data[..size].to_vec();
    let start = (random.usize(..=size)..size).find(|&at| text[at].is_ascii_digit());
    let Some(start) = start.filter(|_| random.bool()) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    let len =
        text[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    text.splice(
        start..start + len,
        random.choice(Vec::from_iter(AWKWARD.split(' '))).unwrap().bytes(),
    );
    text.truncate(max_size);
    data[..text.len()].copy_from_slice(&text);
    text.len()
}

/// Declares the target of a front end.
#[macro_export]
macro_rules! front_end {
    (|$input:ident| $names:expr) => {
        libfuzzer_sys::fuzz_target!(|$input: &[u8]| $crate::compile($input, &$names));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate(data, size, max_size, seed)
        });
    };
}
