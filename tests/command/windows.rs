//! What Windows does differently: files in use, drive letters and verbatim paths.

use std::fs;

use levelpack::Pack;

use crate::support::*;

fn change_friction(sandbox: &Sandbox) {
    let settings = String::from_utf8(sandbox.read("levelpack.toml")).unwrap();
    sandbox.write("levelpack.toml", settings.replace("friction = 0.4", "friction = 0.9"));
}

fn friction(pack: &Pack) -> f32 {
    pack.first_level().unwrap().collision().groups().next().unwrap().body().friction
}

#[test]
fn a_pack_is_built_again_while_a_game_has_it_mapped() {
    // A scan puts its packs in their places in another way.
    for path in ["world.ldtk", "."] {
        let sandbox = Sandbox::with_example();
        let build = || sandbox.run(&format!("build {path} -o out/")).ok();
        build();
        let playing = Pack::map(sandbox.path("out/world.lpk")).unwrap();
        change_friction(&sandbox);
        build();
        playing.verify().unwrap();
        let newer = Pack::map(sandbox.path("out/world.lpk")).unwrap();
        assert_eq!([friction(&playing), friction(&newer)], [0.4, 0.9]);
        drop((playing, newer));
        build();
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    }
}

#[test]
fn a_resolved_path_gives_the_same_pack() {
    let sandbox = Sandbox::with_example();
    sandbox.build("world.ldtk", "").ok();
    let expected = sandbox.read("out.lpk");
    // On Windows, the first has a drive letter, and the second starts with `\\?\`.
    for folder in [sandbox.path(""), sandbox.path("").canonicalize().unwrap()] {
        let [project, pack, depfile] =
            ["world.ldtk", "again.lpk", "again.d"].map(|name| folder.join(name));
        let mut command = sandbox.command();
        Output::of(
            command.arg("build").arg(project).arg("-o").arg(&pack).arg("--depfile").arg(depfile),
        )
        .ok();
        assert!(sandbox.read("again.lpk") == expected);
        let rule = String::from_utf8(sandbox.read("again.d")).unwrap();
        assert!(rule.contains("/world/Cave.ldtkl") && !rule.contains('?'), "{rule}");
        fs::remove_file(pack).unwrap();
    }
}

#[cfg(windows)]
mod held {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    use levelpack::reload::Reloader;
    use levelpack_compiler::Compiler;

    use super::*;

    const SHARE_NOTHING: u32 = 0;
    const SHARE_READING: u32 = 1;

    fn hold(sandbox: &Sandbox, path: &str, sharing: u32) -> File {
        File::options().read(true).share_mode(sharing).open(sandbox.path(path)).unwrap()
    }

    #[test]
    fn a_build_waits_for_files_that_a_scanner_holds() {
        for (path, sharing) in [
            ("world/Cave.ldtkl", SHARE_NOTHING),
            ("world.lpk", SHARE_NOTHING),
            ("world.lpk", SHARE_READING),
        ] {
            let sandbox = Sandbox::with_example();
            sandbox.run("build world.ldtk").ok();
            change_friction(&sandbox);
            let held = hold(&sandbox, path, sharing);
            let report = std::thread::scope(|scope| {
                let build = scope.spawn(|| Compiler::new(sandbox.path("world.ldtk")).build(None));
                std::thread::sleep(Duration::from_secs(1));
                drop(held);
                build.join().unwrap()
            });
            assert!(report.is_ok(), "{:?}", report.diagnostics());
            assert_eq!(friction(&Pack::read(sandbox.path("world.lpk")).unwrap()), 0.9);
        }
    }

    #[test]
    fn a_pack_that_stays_held_is_kept_and_reported() {
        let sandbox = Sandbox::with_example();
        sandbox.run("build world.ldtk -o out/").ok();
        change_friction(&sandbox);
        let _held = hold(&sandbox, "out/world.lpk", SHARE_READING);
        sandbox.run("build world.ldtk -o out/").fails_with(&["world.lpk", "cannot write"]);
        assert_eq!(friction(&Pack::read(sandbox.path("out/world.lpk")).unwrap()), 0.4);
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    }

    #[test]
    fn a_reloader_takes_a_pack_once_it_is_let_go() {
        let sandbox = Sandbox::with_example();
        let mut pack = sandbox.pack("world.ldtk");
        let mut reloader = Reloader::new(sandbox.path("world.lpk"));
        change_friction(&sandbox);
        sandbox.run("build world.ldtk").ok();
        let held = hold(&sandbox, "world.lpk", SHARE_NOTHING);
        assert!(reloader.poll(&mut pack).is_err());
        assert_eq!(reloader.poll(&mut pack), Ok(None));
        drop(held);
        assert!(reloader.poll(&mut pack).unwrap().is_some());
        assert_eq!(friction(&pack), 0.9);
    }
}
