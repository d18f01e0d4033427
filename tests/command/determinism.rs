//! The same input gives the same bytes.

use crate::support::{Output, Sandbox, example_world, files_under, shared};

#[test]
fn threads_and_directories_change_nothing() {
    for options in [&[][..], &["--compress"]] {
        let build = |folder: &str, threads: &str, from_inside: bool| {
            let sandbox = Sandbox::new();
            sandbox.copy_folder(example_world().parent().unwrap(), folder);
            let (cwd, project) = if from_inside {
                (sandbox.path(folder), "world.ldtk".into())
            } else {
                (sandbox.path(""), sandbox.path(folder).join("world.ldtk"))
            };
            let mut command = sandbox.command();
            Output::of(
                command
                    .current_dir(cwd)
                    .env("RAYON_NUM_THREADS", threads)
                    .arg("build")
                    .arg(project)
                    .arg("-o")
                    .arg(sandbox.path("out.lpk"))
                    .args(options),
            )
            .ok();
            sandbox.read("out.lpk")
        };
        assert!(build("a", "1", true) == build("some where/élse", "7", false));
    }
}

#[test]
fn the_whole_corpus_is_the_same_on_one_thread_and_on_many() {
    if crate::support::skips_slow_test() {
        return;
    }
    let Some(corpus) = shared("corpus") else { return };
    let sandbox = Sandbox::new();
    let [one, many] = ["1", "5"].map(|threads| {
        // A few files of the corpus are broken on purpose, so the status is not 0.
        Output::of(
            sandbox.command().env("RAYON_NUM_THREADS", threads).arg("build").arg(&corpus).args([
                "--allow-missing",
                "-o",
                threads,
            ]),
        );
        let packs = files_under(&sandbox.path(threads))
            .into_iter()
            .filter(|file| file.extension().is_some_and(|extension| extension == "lpk"));
        packs.map(|file| std::fs::read(file).unwrap()).collect::<Vec<_>>()
    });
    assert!(one.len() > 50 && one == many);
}
