//! Rows that need Cargo to build a game.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::inputs::{Inputs, repository, write};
use crate::measure::{Board, Figure, Goal, numbers, output_of, side_by_side, time};
use crate::runtime::{built, largest_level};

/// Writes a crate. `{runtime}` and `{compiler}` in the manifest become paths to ours.
fn new_crate(inputs: &Inputs, name: &str, manifest: &str, files: &[(&str, &str)]) -> PathBuf {
    let (folder, ours) =
        (inputs.path(name), |part: &str| format!("path = {:?}", repository().join(part)));
    let manifest =
        manifest.replace("{runtime}", &ours("runtime")).replace("{compiler}", &ours("compiler"));
    write(
        folder.join("Cargo.toml"),
        format!("[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n{manifest}"),
    );
    write(folder.join("Cargo.lock"), fs::read(repository().join("Cargo.lock")).unwrap());
    files.iter().for_each(|(path, text)| write(folder.join(path), text));
    folder
}

/// Kept between runs, since only `clean-build` is about the time to build.
fn kept_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("scoreboard")
}

fn cargo(folder: &Path, target: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).env("CARGO_TARGET_DIR", target).args(arguments.split(' '));
    command
}

pub fn open_debug(inputs: &Inputs, board: &mut Board) {
    let source = r#"
        fn median(rounds: usize, work: impl Fn()) -> f64 {
            let time = |_| { let start = std::time::Instant::now(); work(); start.elapsed() };
            let mut times: Vec<_> = (0..rounds).map(time).collect();
            times.sort();
            times[rounds / 2].as_secs_f64()
        }
        fn main() {
            let [_, pack, level, project] = &std::env::args().collect::<Vec<_>>()[..] else { panic!() };
            let text = std::fs::read_to_string(project).unwrap();
            println!("{}", median(201, || drop(levelpack::Pack::map(pack).unwrap().level(level).unwrap())));
            println!("{}", median(7, || std::mem::forget(ldtk2::Ldtk::from_str(&text).unwrap())));
        }"#;
    let game = new_crate(
        inputs,
        "open-debug",
        "[dependencies]\nlevelpack = { {runtime} }\nldtk2 = \"0.8\"",
        &[("src/main.rs", source)],
    );
    let project = inputs.ldtk(1, false);
    let pack = built(&project);
    let printed = output_of(
        cargo(&game, &kept_target(), "run --").arg(&pack).arg(largest_level(&pack)).arg(project),
    );
    board.times("", numbers(&printed), "ldtk2, debug", Goal::Faster(100.0));
}

/// A game with the manifest that the manual recommends, whose build script compiles `project`.
fn recommended_game(inputs: &Inputs, name: &str, project: &Path) -> PathBuf {
    let page = fs::read_to_string(repository().join("docs/getting-started.md")).unwrap();
    let manifest = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let manifest = manifest
        .replace("path = \"../levelpack/runtime\"", "{runtime}")
        .replace("path = \"../levelpack/compiler\"", "{compiler}");
    let script = format!(
        "fn main() -> Result<(), levelpack_compiler::Error> {{ levelpack_compiler::build({project:?}) }}"
    );
    new_crate(inputs, name, &manifest, &[("build.rs", &script), ("src/lib.rs", "")])
}

/// Both are whole processes with no previous output.
pub fn build_script(inputs: &Inputs, board: &mut Board) {
    let project = inputs.ldtk(1, false);
    let game = recommended_game(inputs, "build-script", &project);
    let messages = output_of(&mut cargo(&game, &kept_target(), "build --message-format json"));
    let mut messages =
        messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let is_ours = |message: &serde_json::Value| {
        message["target"]["src_path"].as_str() == game.join("build.rs").to_str()
    };
    let script = messages.find(is_ours).unwrap()["filenames"][0].as_str().unwrap().to_owned();

    let out = inputs.path("script-out");
    let run = |command: &mut Command| {
        let _ = fs::remove_dir_all(&out);
        fs::create_dir(&out).unwrap();
        time(|| output_of(command))
    };
    let optimised = || {
        run(Command::new(env!("CARGO_BIN_EXE_levelpack"))
            .arg("build")
            .arg(&project)
            .arg("-o")
            .arg(&out))
    };
    let times = side_by_side(21, || run(Command::new(&script).env("OUT_DIR", &out)), optimised);
    board.times("", times, "levelpack build", Goal::AtMost(3.0));
}

/// Ours also builds the runtime for the game, and runs the script.
pub fn clean_build(inputs: &Inputs, board: &mut Board) {
    let ours = recommended_game(inputs, "clean-ours", &inputs.ldtk(1, false));
    let manifest = r#"
        [build-dependencies]
        ldtk2 = "0.8"
        image = { version = "0.25", default-features = false, features = ["png"] }"#;
    let files = [("build.rs", "fn main() {}"), ("src/lib.rs", "")];
    let theirs = new_crate(inputs, "clean-peer", manifest, &files);
    let build = |game: &Path| {
        let target = game.join("target");
        let _ = fs::remove_dir_all(&target);
        output_of(&mut cargo(game, &target, "fetch"));
        time(|| output_of(&mut cargo(game, &target, "build --offline")))
    };
    let times = side_by_side(3, || build(&ours), || build(&theirs));
    board.times("", times, "ldtk2 and image", Goal::AtMost(1.5));
}

/// `WASM_RUSTC` may name a compiler that has the wasm target, if the usual one has not.
pub fn wasm_size(inputs: &Inputs, board: &mut Board) {
    const TARGET: &str = "wasm32-unknown-unknown";
    let rustc = std::env::var("WASM_RUSTC").unwrap_or("rustc".into());
    let libraries =
        output_of(Command::new(&rustc).args(["--print", "target-libdir", "--target", TARGET]));
    if !Path::new(libraries.trim()).is_dir() {
        return board
            .unmeasured("run `rustup target add wasm32-unknown-unknown`, or set WASM_RUSTC");
    }
    let manifest = r#"
        [lib]
        crate-type = ["cdylib"]
        [features]
        game = []
        [dependencies]
        levelpack = { {runtime} }
        [profile.release]
        opt-level = "s"
        lto = true
        strip = true"#;
    let game =
        new_crate(inputs, "wasm_game", manifest, &[("src/lib.rs", include_str!("wasm_game.rs"))]);
    let size = |features: &str| {
        output_of(
            cargo(&game, &kept_target(), &format!("build --release --target {TARGET}{features}"))
                .env("RUSTC", &rustc),
        );
        fs::metadata(kept_target().join(TARGET).join("release/wasm_game.wasm")).unwrap().len()
            as f64
    };
    board.row(
        "",
        Figure::Bytes(size(" --features game") - size("")),
        "allowed",
        Figure::Bytes(40_000.0),
        Goal::AtMost(1.0),
    );
}
