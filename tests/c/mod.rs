//! The C library, as C programs use it.

#![cfg(target_os = "linux")]

mod building;
mod transcript;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use levelpack::Pack;
use levelpack_compiler::Compiler;

use crate::support::*;
use transcript::Transcript;

const STRICT: &str = "-Wall -Wextra -Wpedantic -Werror";
const SANITIZERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";

fn include_folder() -> PathBuf {
    repository().join("runtime/c/include")
}

/// Cargo builds the library beside this test, which depends on it.
fn link(cc: &mut Command) -> &mut Command {
    let folder = env::current_exe().unwrap().parent().unwrap().to_owned();
    // This puts the folder before Cargo's search path, which may have an older build of the library.
    cc.arg("-Wl,--disable-new-dtags");
    cc.arg(folder.join("liblevelpack_c.so")).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder)
}

/// Compiles one of the programs in this folder, and returns where it is.
fn compile(sandbox: &Sandbox, name: &str, flags: &str) -> PathBuf {
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-g"]).args(STRICT.split(' ')).args(flags.split_whitespace());
    cc.arg(repository().join(format!("tests/c/{name}.c"))).arg("-I").arg(include_folder());
    Output::of(link(&mut cc).arg("-o").arg(sandbox.path(name))).ok();
    sandbox.path(name)
}

fn build_examples(sandbox: &Sandbox) -> [PathBuf; 2] {
    let glade = repository().join("examples/top-down/maps/glade.tmx");
    [(example_world(), "world.lpk"), (glade, "glade.lpk")].map(|(project, name)| {
        assert!(Compiler::new(project).build(Some(&sandbox.path(name))).is_ok());
        sandbox.path(name)
    })
}

fn check_transcript(sandbox: &Sandbox, packs: &[PathBuf]) -> String {
    let printed = Output::of(Command::new(compile(sandbox, "transcript", SANITIZERS)).args(packs));
    assert_eq!((printed.status, &*printed.stderr), (0, ""));
    let mut expected = Transcript::default();
    packs.iter().for_each(|path| expected.pack(&Pack::map(path).unwrap()));
    let mut level = "";
    for (from_c, from_rust) in printed.stdout.lines().zip(expected.text.lines()) {
        level = if from_rust.starts_with("level ") { from_rust } else { level };
        assert_eq!(from_c, from_rust, "after {level}");
    }
    assert_eq!(printed.stdout.len(), expected.text.len());
    expected.text
}

#[test]
fn c_reads_from_the_examples_what_rust_does() {
    let sandbox = Sandbox::new();
    let mut packs = build_examples(&sandbox).to_vec();
    packs.extend(files_under(&repository().join("tests/fixtures")));
    let text = check_transcript(&sandbox, &packs);
    for label in "neighbour target draw run sprite hit chain polygon edge texture".split(' ') {
        assert!(text.contains(&format!("\n{label} ")), "no {label} was compared");
    }
}

#[test]
fn c_reads_from_the_corpus_what_rust_does() {
    let Some(corpus) = shared("corpus") else { return };
    let (sandbox, mut packs) = (Sandbox::new(), Vec::new());
    let projects: &[&str] = match is_thorough() {
        true => &["ldtk/samples", "tiled/examples", "metroidvania-studio"],
        false => &[
            "ldtk/samples/Typical_TopDown_example.ldtk",
            "tiled/examples/sticker-knight/map/sandbox2.tmx",
        ],
    };
    for (number, project) in projects.iter().enumerate() {
        let compiler = Compiler::new(corpus.join(project)).allow_missing(true);
        let report = compiler.build(Some(&sandbox.path(format!("{number}/"))));
        assert!(!report.packs().is_empty(), "{:?}", report.diagnostics());
        packs.extend(report.packs().iter().filter_map(|pack| pack.output().map(Path::to_owned)));
    }
    assert!(check_transcript(&sandbox, &packs).contains("\nhit "));
}

fn assert_calls_every_function(program: &str) {
    let header = fs::read_to_string(include_folder().join("levelpack.h")).unwrap();
    let declared = header.lines().filter(|line| !line.starts_with(['/', ' ', '#']));
    let functions = declared.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let is_called =
        |name: &&str| ["(", ","].iter().any(|next| program.contains(&format!("{name}{next}")));
    let (called, missed): (Vec<_>, Vec<_>) = functions.partition(is_called);
    assert!(called.len() > 90 && missed.is_empty(), "{} called, but not {missed:?}", called.len());
}

#[test]
fn the_fuzzer_calls_every_function() {
    let files = files_under(&repository().join("fuzz/targets/c_library"));
    let sources = files.iter().map(|file| fs::read_to_string(file).unwrap());
    assert_calls_every_function(&sources.collect::<String>());
}

/// The sanitizers see only the C side and the heap. Valgrind watches the library's own code too.
#[test]
fn every_function_refuses_bad_arguments() {
    assert_calls_every_function(&[include_str!("misuse.c"), include_str!("check.h")].concat());

    let sandbox = Sandbox::new();
    let packs = build_examples(&sandbox);
    let run =
        |command: &mut Command| Output::of(command.args(&packs).current_dir(sandbox.path(""))).ok();
    run(&mut Command::new(compile(&sandbox, "misuse", SANITIZERS)));
    if is_thorough() && can_run(Command::new("valgrind").arg("--version")) {
        let options = ["-q", "--error-exitcode=1", "--leak-check=full"];
        run(Command::new("valgrind").args(options).arg(compile(&sandbox, "misuse", "")));
    }
}

#[test]
fn the_header_is_clean_cpp() {
    if can_run(Command::new("c++").arg("--version")) {
        let mut cpp = Command::new("c++");
        cpp.args(["-std=c++17", "-fsyntax-only", "-xc++"]).args(STRICT.split(' '));
        Output::of(cpp.arg(include_folder().join("levelpack.h"))).ok();
    }
}
