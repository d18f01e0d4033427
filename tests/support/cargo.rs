//! Runs Cargo on crates that tests write outside the repository.

use std::process::Command;

use super::{Sandbox, repository};

/// Writes `game/Cargo.toml`. `{runtime}` and `{compiler}` in `rest` become paths to our crates.
pub fn write_manifest(sandbox: &Sandbox, name: &str, rest: &str) {
    let path = |folder: &str| format!("path = {:?}", repository().join(folder));
    let rest = rest.replace("{runtime}", &path("runtime")).replace("{compiler}", &path("compiler"));
    let head =
        format!("[package]\nname = {name:?}\nversion = \"0.0.0\"\nedition = \"2024\"\n[workspace]");
    sandbox.write("game/Cargo.toml", format!("{head}\n{rest}"));
    // The same versions as the repository's, which are downloaded already.
    sandbox.write("game/Cargo.lock", std::fs::read(repository().join("Cargo.lock")).unwrap());
}

/// Such crates share a target folder, so that the compiler is built for them only once.
pub fn target() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("games")
}

pub fn cargo(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(sandbox.path("game"))
        .env("CARGO_TARGET_DIR", target())
        .env("CARGO_TERM_COLOR", "never");
    command.env("CARGO_INCREMENTAL", "0").args(arguments.split_whitespace());
    command
}
