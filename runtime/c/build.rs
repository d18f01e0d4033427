//! Names the shared library, so that a program finds it by that name and not by where it was built.

fn main() {
    let is = |key, value| std::env::var(key).is_ok_and(|own| own == value);
    if is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/liblevelpack_c.dylib");
    } else if is("CARGO_CFG_TARGET_FAMILY", "unix") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,liblevelpack_c.so");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
