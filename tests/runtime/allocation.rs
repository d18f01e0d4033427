//! The runtime needs no allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use levelpack::{Pack, Rect};

use crate::support::cargo::{cargo, write_manifest};
use crate::support::{Output, Sandbox, example_pack, repository, visit};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn opening_and_visiting_everything_allocates_nothing() {
    let built = example_pack();
    let before = ALLOCATIONS.get();
    assert!(before > 0, "the counter counts");
    let pack = Pack::from_bytes(built.as_bytes()).unwrap();
    assert_eq!(visit::everything(&pack, Rect::new(200.0, 200.0, 320.0, 180.0)), 5);
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn the_runtime_links_without_an_allocator() {
    if crate::support::skips_slow_test() {
        return;
    }
    let sandbox = Sandbox::new();
    let manifest = r#"
        [lib]
        crate-type = ["staticlib"]
        [dependencies]
        levelpack = { {runtime}, default-features = false, features = ["scene"] }
        [profile.dev]
        panic = "abort"
        debug = false"#;
    write_manifest(&sandbox, "bare", manifest);
    sandbox.write(
        "game/src/visit.rs",
        std::fs::read(repository().join("tests/support/visit.rs")).unwrap(),
    );
    sandbox.write("game/src/world.lpk", example_pack().as_bytes());
    let source = r#"
        #![no_std]
        mod visit;
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
        #[unsafe(no_mangle)]
        pub extern "C" fn levels() -> usize {
            levelpack::include_pack!("world.lpk").map_or(0, |pack| visit::everything(&pack, Default::default()))
        }"#;
    sandbox.write("game/src/lib.rs", source);
    Output::of(&mut cargo(&sandbox, "build")).ok();
    // The same crate fails once anything does allocate, so the build above proves something.
    sandbox.write("game/src/lib.rs", format!("{source} extern crate alloc;"));
    Output::of(&mut cargo(&sandbox, "build")).says(&["no global memory allocator"]);
}
