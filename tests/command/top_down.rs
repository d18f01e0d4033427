//! The top-down example, which `.ci/run` compiles, and the page that explains it.

use super::build_script::{edit, game, run};
use crate::support::cargo::cargo;
use crate::support::{Output, files_under, repository};

#[test]
fn all_the_code_of_the_page_is_in_the_example() {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let example = repository().join("examples/top-down");
    let texts =
        files_under(&example).into_iter().filter_map(|file| std::fs::read_to_string(file).ok());
    let sources = squeezed(&texts.collect::<String>());
    let page = std::fs::read_to_string(repository().join("docs/how-to/top-down.md")).unwrap();
    let blocks: Vec<_> = page.split("```").skip(1).step_by(2).collect();
    assert!(blocks.len() > 5);
    for block in blocks {
        let (_language, code) = block.split_once('\n').unwrap();
        assert!(sources.contains(&squeezed(code)), "the example lacks:\n{code}");
    }
}

#[test]
fn a_renamed_clip_or_slice_fails_the_check_and_the_compile() {
    if crate::support::skips_slow_test() {
        return;
    }
    let sandbox = game("clips", r#"levelpack_compiler::build("maps/glade.tmx")"#);
    let main = r#"
        levelpack::include_levels!(glade);
        use glade::sprites::{hen, hero};
        fn main() {
            let pack = glade::open().unwrap();
            let [cheer, peck] = [hero::CHEER, hen::PECK].map(|name| pack.definitions().clip(name).unwrap());
            let feet = cheer.frame_at(0.0).slice(hero::slices::FEET).unwrap().rect;
            eprintln!("{:?} {:?} {} {}", cheer.seconds(), peck.seconds(), feet.x, feet.y);
            for path in std::env::args().skip(1) {
                eprintln!("{}", glade::check(&levelpack::Pack::read(path).unwrap()).unwrap_err());
            }
        }"#;
    sandbox.write("game/src/main.rs", main);
    for copy in ["game/maps", "clip", "slice"] {
        sandbox.copy_folder(&repository().join("examples/top-down/maps"), copy);
    }
    edit(&sandbox, "clip/levelpack.toml", "clips.peck", "clips.eat");
    let mut hero = sandbox.read("slice/hero.aseprite");
    let name = hero.windows(4).position(|name| name == b"feet").unwrap();
    hero[name] = b'm';
    sandbox.write("slice/hero.aseprite", hero);
    for copy in ["clip", "slice"] {
        sandbox.run(&format!("build {copy}/glade.tmx --deny-warnings")).ok();
    }
    Output::of(&mut cargo(&sandbox, "run -- ../clip/glade.lpk ../slice/glade.lpk")).ok().says(&[
        "Some(0.6) None -5 -5",
        "clip \"peck\" of sprite \"hen\" was removed",
        "slice \"feet\" of sprite \"hero\" was removed",
    ]);

    edit(&sandbox, "game/maps/levelpack.toml", "clips.peck", "clips.eat");
    run(&sandbox).says(&["cannot find value `PECK`"]);
}
