//! Keeps include/levelpack.h current. `UPDATE_HEADER=1 cargo test -p levelpack-c` writes it.

use std::path::Path;
use std::{env, fs};

/// In the order that a reader meets them. cbindgen would sort the modules of `lib.rs` by name.
const MODULES: &str = "status shared text pack level entity field layer definitions index texture \
                       stage draw sprite collision query edit reload";

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let library = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    let docs = library.lines().map_while(|line| line.strip_prefix("//!"));
    let opening = docs.filter(|line| !line.contains("```")).map(|line| format!("//{line}"));

    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    config.header = Some(Vec::from_iter(opening).join("\n"));
    let sources = MODULES.split(' ').chain(["lib"]).map(|name| root.join(format!("src/{name}.rs")));
    let builder = cbindgen::Builder::new().with_config(config);
    let mut made = Vec::new();
    sources.fold(builder, cbindgen::Builder::with_src).generate().unwrap().write(&mut made);

    let path = root.join("include/levelpack.h");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &made).unwrap();
    }
    // Git may have given the file Windows' line ends.
    let kept = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(kept.as_bytes() == made, "run `UPDATE_HEADER=1 cargo test -p levelpack-c`");
}
