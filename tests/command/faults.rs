//! Whatever goes wrong, the output is the old one or the new one, whole.

#![cfg(unix)]

use std::process::Stdio;
use std::time::Instant;

use crate::support::{Sandbox, files_under, shell};

/// The example, with its pack built, and the pack that `--collision Decor` would give.
fn old_and_new() -> (Sandbox, Vec<u8>, Vec<u8>) {
    let sandbox = Sandbox::with_example();
    let [new, old] = ["--collision Decor", ""].map(|options| {
        sandbox.build("world.ldtk", options).ok();
        sandbox.read("out.lpk")
    });
    assert!(old != new);
    (sandbox, old, new)
}

#[test]
fn a_killed_build_or_export_leaves_a_whole_pack() {
    if crate::support::skips_slow_test() {
        return;
    }
    let (sandbox, old, new) = old_and_new();
    for (line, pack) in
        [("build world.ldtk -o out.lpk", "out.lpk"), ("export world.ldtk dist", "dist/world.lpk")]
    {
        let start = Instant::now();
        sandbox.run(line).ok();
        let whole = start.elapsed();
        for step in 0..20 {
            let mut command = sandbox.command();
            let mut child = command
                .args(line.split(' '))
                .args(["--collision", "Decor"])
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(whole * step / 16);
            child.kill().unwrap();
            child.wait().unwrap();
            assert!([&old, &new].contains(&&sandbox.read(pack)), "{line}, step {step}");
            sandbox.run(line).ok();
            assert!(sandbox.read(pack) == old);
        }
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_pack_and_no_litter() {
    let (sandbox, old, _) = old_and_new();
    sandbox.run("export world.ldtk dist").ok();
    let before = files_under(&sandbox.path(""));
    // A limit on file size fails a write just as a full disk does.
    for line in ["build world.ldtk -o out.lpk", "export world.ldtk dist"] {
        shell(
            &sandbox,
            &format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {line} --collision Decor"),
        )
        .fails_with(&["cannot write"]);
    }
    assert!(sandbox.read("out.lpk") == old && sandbox.read("dist/world.lpk") == old);
    assert_eq!(files_under(&sandbox.path("")), before);
}

#[test]
fn an_output_that_cannot_or_must_not_be_written_is_refused() {
    let sandbox = Sandbox::with_example();
    // No user can make a file here, not even root.
    sandbox.run("build world.ldtk -o world.ldtk/out.lpk").fails_with(&["cannot write"]);
    for input in ["world.ldtk", "./art/../art/terrain.png", "levelpack.toml"] {
        let before = sandbox.read(input);
        sandbox
            .run(&format!("build world.ldtk -o {input}"))
            .fails_with(&["would replace an input"]);
        assert!(sandbox.read(input) == before);
    }
}

#[test]
fn builds_at_the_same_time_leave_one_whole_pack() {
    let (sandbox, old, new) = old_and_new();
    let spawn = |number: usize| {
        let options = [&[][..], &["--collision", "Decor"]][number % 2];
        sandbox
            .command()
            .args(["build", "world.ldtk", "-o", "out.lpk"])
            .args(options)
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in (0..6).map(spawn).collect::<Vec<_>>() {
        assert!([&old, &new].contains(&&sandbox.read("out.lpk")));
        assert!(child.wait().unwrap().success());
    }
    assert!([old, new].contains(&sandbox.read("out.lpk")));
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let (sandbox, ..) = old_and_new();
    for (line, status) in [
        ("dump out.lpk", 0),
        ("inspect out.lpk", 0),
        ("build world.ldtk", 0),
        ("deps world.ldtk", 0),
        ("build gone.ldtk", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = sandbox
            .command()
            .args(line.split(' '))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert_eq!(ended.code(), Some(status), "{line}");
    }
}

#[test]
fn an_output_never_replaces_a_file_of_another_kind() {
    let sandbox = Sandbox::with_example();
    sandbox.write("other.ldtk", "{}");
    sandbox.run("build world.ldtk -o other.ldtk").fails_with(&["not a .lpk"]);
    assert_eq!(sandbox.read("other.ldtk"), b"{}");
    sandbox.run("build world.ldtk -o data.bin").ok();
    sandbox.run("build world.ldtk -o data.bin --compress").ok();
    sandbox.run("render data.bin --level Meadow -o data.bin").fails_with(&["not a .png"]);
    sandbox.run("verify data.bin").ok();
}

#[test]
fn no_output_replaces_an_image_that_levelpack_did_not_write() {
    let sandbox = Sandbox::with_example();
    sandbox.build("world.ldtk", "").ok();
    let render = |rest: &str| sandbox.run(&format!("render out.lpk --level Meadow -o {rest}"));
    let art = sandbox.read("art/terrain.png");
    render("art/terrain.png").fails_with(&["art/terrain.png", "did not write", "--force"]);
    sandbox.write("art.lpk", &art);
    sandbox.run("build world.ldtk -o art.lpk").fails_with(&["not a .lpk"]);
    assert!(sandbox.read("art/terrain.png") == art && sandbox.read("art.lpk") == art);

    render("view.png").ok();
    render("view.png --zoom 0.5").ok();
    // Some image editors keep a file's text chunks, and with them our mark.
    let ours = sandbox.read("view.png");
    let mark = ours.windows(4).rposition(|name| name == b"tEXt").unwrap() - 4;
    sandbox.write("view.png", [&art[..art.len() - 12], &ours[mark..]].concat());
    render("view.png").fails_with(&["did not write"]);
    render("view.png --zoom 0.5 --force").ok();
    assert!(sandbox.read("view.png") == ours);
    let mut reader = png::Decoder::new(std::io::Cursor::new(ours)).read_info().unwrap();
    reader.finish().unwrap();
    assert_eq!(reader.info().uncompressed_latin1_text[0].keyword, "Software");
}

#[test]
fn the_next_run_removes_stale_temporary_files_but_not_those_in_use() {
    let sandbox = Sandbox::with_example();
    for line in ["build world.ldtk -o out/a.lpk", "build . -o out", "export world.ldtk out --force"]
    {
        let stale = ["out/.levelpack-a1B2c3.tmp", "out/.levelpack-folder.tmp/1"];
        let kept = ["out/.levelpack-in-use.tmp", "out/.other.tmp"];
        stale.iter().chain(&kept).for_each(|file| sandbox.write(file, "half"));
        let in_use = std::fs::File::open(sandbox.path(kept[0])).unwrap();
        in_use.lock().unwrap();
        sandbox.run(line).ok();
        assert!(stale.iter().all(|file| !sandbox.path(file).exists()), "{line}");
        assert!(kept.iter().all(|file| sandbox.path(file).exists()), "{line}");
    }
}
