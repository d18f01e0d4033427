//! Each speed goal, measured beside its peer in one run.
//!
//! `cargo bench --bench scoreboard -- open cull` picks rows by key; `open*` picks by prefix.

mod builds;
mod c_library;
mod collision;
mod compile;
mod edits;
mod frames;
mod inputs;
mod measure;
mod runtime;
mod sizes;

use std::process::ExitCode;

use inputs::Inputs;
use measure::Board;

type Measure = fn(&Inputs, &mut Board);

const ROWS: &[(&str, Measure)] = &[
    ("open", runtime::open),
    ("open-scale", runtime::open_scale),
    ("open-debug", builds::open_debug),
    ("open-tiled", runtime::open_tiled),
    ("first-frame", frames::first_frame),
    ("draw", frames::draw),
    ("decode", frames::decode),
    ("edit", edits::edit),
    ("edit-scale", edits::edit_scale),
    ("retile", edits::retile),
    ("cull-scale", runtime::cull_scale),
    ("merge-scale", collision::merge_scale),
    ("query", collision::query),
    ("query-edited", collision::query_edited),
    ("c-overhead", c_library::overhead),
    ("reload", runtime::reload),
    ("reload-many", runtime::reload_many),
    ("compile", compile::one_file),
    ("compile-external", compile::external),
    ("compile-tiled", compile::tiled),
    ("compile-games", compile::games),
    ("compress", compile::compress),
    ("rebuild-idle", compile::rebuild_idle),
    ("rebuild-one", compile::rebuild_one),
    ("compile-scale", compile::scale),
    ("memory", compile::memory),
    ("size-default", sizes::default),
    ("size", sizes::compressed),
    ("build-script", builds::build_script),
    ("clean-build", builds::clean_build),
    ("wasm-size", builds::wasm_size),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, job, rest @ ..] = &*arguments
        && flag == measure::CHILD
    {
        measure::run_as_child(job, rest);
        return ExitCode::SUCCESS;
    }
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let Some(inputs) = Inputs::new() else {
        eprintln!("the scoreboard needs ../shared/corpus beside the repository");
        return ExitCode::FAILURE;
    };
    let filters: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with("--")).collect();
    let picks = |filter: &str, key: &str| {
        filter.strip_suffix('*').map_or(key == filter, |start| key.starts_with(start))
    };
    if let Some(unknown) =
        filters.iter().find(|filter| !ROWS.iter().any(|(key, _)| picks(filter, key)))
    {
        eprintln!(
            "no row is called {unknown}; there are {:?}",
            Vec::from_iter(ROWS.iter().map(|(key, _)| key))
        );
        return ExitCode::FAILURE;
    }
    let mut short = Vec::new();
    for &(key, measure) in ROWS {
        if filters.is_empty() || filters.iter().any(|filter| picks(filter, key)) {
            let mut board = Board { key, is_short: false };
            measure(&inputs, &mut board);
            short.extend(board.is_short.then_some(key));
        }
    }
    if short.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("short of their goals: {}", short.join(", "));
    ExitCode::FAILURE
}
