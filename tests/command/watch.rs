//! `levelpack watch`.

use std::fs::{self, File};
use std::process::Child;
use std::time::{Duration, Instant};

use levelpack::Pack;

use crate::support::ldtk::Ldtk;
use crate::support::{Sandbox, coordinates_image};

struct Watch<'a>(Child, &'a Sandbox, Sandbox);

impl<'a> Watch<'a> {
    fn start(sandbox: &'a Sandbox, path: &str) -> Self {
        let logs = Sandbox::new();
        let log = File::create(logs.path("log")).unwrap();
        let child = sandbox
            .command()
            .args(["watch", path])
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        Self(child, sandbox, logs)
    }

    fn log(&self) -> String {
        String::from_utf8(self.2.read("log")).unwrap()
    }

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn() -> bool) {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(60), "never saw {what}:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits until the pack is the one that a build would give now.
    #[track_caller]
    fn catches_up(&self, what: &str, project: &str) {
        let (expected, pack) = (self.1.pack(project), self.1.path(project).with_extension("lpk"));
        self.until(what, || {
            Pack::read(&pack).is_ok_and(|pack| pack.as_bytes() == expected.as_bytes())
        });
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn every_dependency_is_followed_and_the_last_good_pack_is_kept() {
    let sandbox = Sandbox::new();
    Ldtk::from_grid(&["1."]).save_external(&sandbox);
    let watch = Watch::start(&sandbox, "world.ldtk");
    watch.catches_up("the first build", "world.ldtk");
    Ldtk::from_grid(&["12"]).save_external(&sandbox);
    watch.catches_up("a level", "world.ldtk");
    sandbox.write("levelpack.toml", "[collision.Layer]");
    watch.catches_up("new settings", "world.ldtk");
    sandbox.write_image("new.png", &image::imageops::rotate90(&coordinates_image(64, 64)));
    fs::rename(sandbox.path("new.png"), sandbox.path("tiles.png")).unwrap();
    watch.catches_up("a replaced image", "world.ldtk");

    let good = sandbox.read("world.lpk");
    sandbox.write("world/Room.ldtkl", "{\"identifier\": \"Ro");
    watch.until("the error", || watch.log().contains("half-written"));
    fs::remove_dir_all(sandbox.path("world")).unwrap();
    watch.until("the missing file", || watch.log().contains("\"world/Room.ldtkl\" is missing"));
    assert!(sandbox.read("world.lpk") == good);
    Ldtk::from_grid(&["33"]).save_external(&sandbox);
    watch.catches_up("the mended level", "world.ldtk");
    Ldtk::from_grid(&["44"]).save_external(&sandbox);
    watch.catches_up("a level in the folder that was made again", "world.ldtk");
}

#[test]
fn a_watched_folder_picks_up_new_projects_and_then_rests() {
    let sandbox = Sandbox::new();
    Ldtk::from_grid(&["1"]).save(&sandbox);
    let watch = Watch::start(&sandbox, ".");
    watch.catches_up("the first build", "world.ldtk");
    for file in ["tiles.png", "world.ldtk"] {
        sandbox.write(format!("more/deep/{file}"), sandbox.read(file));
    }
    watch.catches_up("a new project", "more/deep/world.ldtk");
    let is_still = || {
        let before = watch.log();
        std::thread::sleep(Duration::from_millis(500));
        watch.log() == before
    };
    watch.until("a pause", is_still);
}

#[test]
fn a_file_that_cannot_be_a_level_causes_no_build() {
    let sandbox = Sandbox::with_example();
    let watch = Watch::start(&sandbox, ".");
    let builds = || watch.log().matches("world.lpk").count();
    watch.until("the first build", || builds() == 1);
    sandbox.write("watch.log", "a line");
    std::thread::sleep(Duration::from_millis(200));
    sandbox.write("levelpack.toml", "unknown = 1");
    watch.until("the error", || watch.log().contains("unknown key"));
    assert_eq!(builds(), 1);
}

#[test]
fn a_new_tiled_project_above_the_map_is_noticed() {
    let sandbox = super::maps::sandbox();
    super::maps::write_level(&sandbox, "deep/m.tmx", 1);
    let watch = Watch::start(&sandbox, "in/deep/m.tmx");
    watch.until("the first build", || watch.log().contains("m.lpk"));
    let before = sandbox.read("in/deep/m.lpk");
    let project = r#"{"properties": [{"name": "gravity", "type": "int", "value": 9}]}"#;
    sandbox.write("Any Name.tiled-project", project);
    watch.catches_up("the project", "in/deep/m.tmx");
    assert!(sandbox.read("in/deep/m.lpk") != before);
}
