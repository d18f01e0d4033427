//! What the tests share: a scratch folder, the command, and the corpus.

pub mod aseprite;
pub mod cargo;
pub mod edits;
pub mod ldtk;
pub mod reseal;
pub mod visit;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use image::RgbaImage;
use levelpack::Pack;
use levelpack_compiler::Compiler;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_levelpack");

pub fn repository() -> PathBuf {
    // Under Wine, Cargo's path still lacks a drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()).unwrap()
}

pub fn example_world() -> PathBuf {
    repository().join("examples/world/world.ldtk")
}

pub fn example_pack() -> Pack<'static> {
    Compiler::new(example_world()).compile().unwrap().open().unwrap()
}

/// Says that the running test is skipped. In CI nothing may be missing.
pub fn skip(missing: &str) {
    assert!(env::var_os("CI").is_none(), "{missing} is missing, and CI is set");
    // Not `eprintln!`, whose output the harness hides.
    let test = std::thread::current().name().unwrap_or("test").to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {test}: {missing} is missing");
}

/// Whether to run the slow checks too. CI may skip nothing, so it always runs them.
pub fn is_thorough() -> bool {
    ["LEVELPACK_THOROUGH", "CI"].iter().any(|name| env::var_os(name).is_some())
}

/// Whether to leave out a slow test. If so, this says that it is skipped.
pub fn skips_slow_test() -> bool {
    if !is_thorough() {
        skip("LEVELPACK_THOROUGH=1");
    }
    !is_thorough()
}

/// A path under the `shared` folder beside the repository, or `None` after skipping.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = repository().parent().unwrap().join("shared").join(path);
    if !full.exists() {
        skip(&format!("../shared/{path}"));
    }
    full.exists().then_some(full)
}

/// Whether an outside program runs. Skips if it does not.
pub fn can_run(command: &mut Command) -> bool {
    let works = command.output().is_ok_and(|output| output.status.success());
    if !works {
        skip(&format!("{command:?}"));
    }
    works
}

/// Every file under a folder, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks for status 1, and for each phrase in standard error.
    #[track_caller]
    pub fn fails_with(self, phrases: &[&str]) -> Self {
        assert_eq!(self.status, 1, "{}{}", self.stdout, self.stderr);
        self.says(phrases)
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            let is_there = self.stderr.contains(phrase)
                || cfg!(windows) && self.stderr.replace('\\', "/").contains(phrase);
            assert!(is_there, "{phrase:?} is not in:\n{}", self.stderr);
        }
        self
    }
}

/// A temporary folder, in which the command runs. Paths are relative to it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        // The default name is hidden, which is a special case for scans and watches.
        Self(TempDir::with_prefix("levelpack-test-").unwrap())
    }

    /// With the example world at its top.
    pub fn with_example() -> Self {
        let sandbox = Self::new();
        sandbox.copy_folder(example_world().parent().unwrap(), "");
        sandbox
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn write_image(&self, path: &str, image: &RgbaImage) {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::from_path(path).unwrap()).unwrap();
        self.write(path, bytes.into_inner());
    }

    pub fn copy_folder(&self, from: &Path, to: &str) {
        for file in files_under(from)
            .iter()
            .filter(|file| file.extension().is_none_or(|extension| extension != "lpk"))
        {
            self.write(
                Path::new(to).join(file.strip_prefix(from).unwrap()),
                fs::read(file).unwrap(),
            );
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path());
        command
    }

    /// Runs `levelpack` with arguments that are split at spaces.
    pub fn run(&self, line: &str) -> Output {
        self.run_with(line.split_whitespace())
    }

    pub fn run_with(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
        Output::of(self.command().args(args))
    }

    /// Compiles a project through the library, and opens the pack.
    #[track_caller]
    pub fn pack(&self, project: impl AsRef<Path>) -> Pack<'static> {
        Compiler::new(self.path(project)).compile().unwrap().open().unwrap()
    }

    /// Builds a project into `out.lpk`.
    #[track_caller]
    pub fn build(&self, project: impl AsRef<Path>, options: &str) -> Output {
        let args =
            ["build".as_ref(), project.as_ref().as_os_str(), "-o".as_ref(), "out.lpk".as_ref()];
        Output::of(self.command().args(args).args(options.split_whitespace()))
    }

    /// Builds a project into `out.lpk`, and dumps that.
    #[track_caller]
    pub fn dump(&self, project: impl AsRef<Path>, options: &str) -> Value {
        self.build(project, options).ok();
        serde_json::from_str(&self.run("dump out.lpk").ok().stdout).unwrap()
    }

    /// Draws `out.lpk`.
    #[track_caller]
    pub fn render(&self, options: &str) -> RgbaImage {
        self.run(&format!("render out.lpk -o out.png {options}")).ok();
        image::open(self.path("out.png")).unwrap().into_rgba8()
    }
}

/// An image in which every pixel of the first 256 by 256 has its own colour: red is x, green is y.
pub fn coordinates_image(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 200, 255].into())
}

/// How many pixels differ by more than `tolerance` in some channel. Clear pixels are all equal.
pub fn differing_pixels(a: &RgbaImage, b: &RgbaImage, tolerance: u8) -> usize {
    assert_eq!(a.dimensions(), b.dimensions());
    let differs = |a: [u8; 4], b: [u8; 4]| {
        (a[3] > 0 || b[3] > 0) && (0..4).any(|at| a[at].abs_diff(b[at]) > tolerance)
    };
    a.pixels().zip(b.pixels()).filter(|(a, b)| differs(a.0, b.0)).count()
}

/// Runs a shell line in the sandbox, with the command as `$0`.
#[cfg(unix)]
pub fn shell(sandbox: &Sandbox, line: &str) -> Output {
    Output::of(
        Command::new("sh")
            .current_dir(sandbox.path(""))
            .env("RAYON_NUM_THREADS", "2")
            .args(["-c", line, BINARY]),
    )
}

/// Runs `check` with 256 MiB to allocate and five seconds of processor time.
#[cfg(target_os = "linux")]
pub fn capped_check(sandbox: &Sandbox, project: &str) -> Output {
    shell(sandbox, &format!("ulimit -d 262144 && ulimit -t 5 && exec \"$0\" check {project}"))
}
