//! An independent script checks the cover, the minimum and the outlines of every real grid.

use std::process::Command;

use crate::ldtk::corpus::{list, projects, read_json};
use crate::support::{Output, Sandbox, can_run, shared};

#[test]
fn every_grid_of_the_corpus_passes_the_independent_check() {
    let (Some(projects), Some(script)) = (projects(), shared("checks/collision.py")) else {
        return;
    };
    if !can_run(Command::new("python3").args(["-c", "import numpy, scipy"])) {
        return;
    }
    let (sandbox, mut worlds, mut filled) = (Sandbox::new(), Vec::new(), 0);
    for (file, options) in projects {
        let project = read_json(&file);
        let grids =
            list(&project["defs"]["layers"]).iter().filter(|layer| layer["__type"] == "IntGrid");
        let solid: String = grids
            .map(|layer| format!(" --collision {}", layer["identifier"].as_str().unwrap()))
            .collect();
        let mut dump = sandbox.dump(&file, &format!("{options}{solid}"));
        let dumped = dump["worlds"].as_array_mut().unwrap();
        for level in dumped.iter_mut().flat_map(|world| world["levels"].as_array_mut().unwrap()) {
            for layer in level["layers"].as_array_mut().unwrap() {
                filled += usize::from(list(&layer["grid"]).iter().any(|value| value != 0));
                layer["tiles"].take();
            }
        }
        worlds.append(dumped);
    }
    sandbox.write("all.json", serde_json::json!({"worlds": worlds}).to_string());
    let input = std::fs::File::open(sandbox.path("all.json")).unwrap();
    let output = Output::of(Command::new("python3").arg(script).stdin(input)).ok();
    assert_eq!(output.stdout, format!("{filled} layers checked, 0 problems\n"));
    assert!(filled > 200, "{filled}");
}
