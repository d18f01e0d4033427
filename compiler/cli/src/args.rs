//! The command line. Other programs rely on these spellings.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};
use levelpack::Vec2;
use levelpack_compiler::Compiler;

/// Compiles LDtk, Tiled, Metroidvania Studio and tile-map projects into packs that a game reads in place.
#[derive(Parser)]
#[command(name = "levelpack", version)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Compile a project, or each one under a folder
    Build {
        #[command(flatten)]
        input: Input,
        /// Also write C constants for the levels, layers, values, enums and entity types
        #[arg(long, value_name = "FILE")]
        header: Option<PathBuf>,
        #[command(flatten)]
        rule: Rule,
    },
    /// Report every problem, and write nothing
    Check(Input),
    /// Write a levelpack.toml that lists the project's layers, values and entities
    Init {
        /// A project or map file
        path: PathBuf,
        /// Write this file, and not levelpack.toml beside the project
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Build again whenever the project, a file that it needs or the settings are saved
    Watch(Input),
    /// List the files that a project needs, relative to its folder
    Deps {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        rule: Rule,
    },
    /// Write what ships: the pack, the files that it refers to, and a manifest
    Export {
        #[command(flatten)]
        input: Input,
        /// The folder to write into
        dir: PathBuf,
        /// Copy the editor's project and its dependencies instead
        #[arg(long, conflicts_with_all = ["collision", "compress"])]
        sources: bool,
        /// Replace or remove files that were edited, and replace those that are in the way
        #[arg(long)]
        force: bool,
    },
    /// Summarise a pack: levels, counts and bytes by section
    Inspect { pack: PathBuf },
    /// Print a pack as JSON
    Dump {
        pack: PathBuf,
        /// Only the level with this name or id
        #[arg(long, value_name = "NAME")]
        level: Option<String>,
        /// A JSON list of edits to make first
        #[arg(long, value_name = "FILE")]
        edits: Option<PathBuf>,
    },
    /// Check every byte of a pack
    Verify { pack: PathBuf },
    /// Draw a level, a layer, a camera's view or a world as a PNG
    Render(Render),
}

#[derive(clap::Args)]
pub(crate) struct Input {
    /// A project or map file, or a folder to scan
    pub(crate) path: PathBuf,
    /// For build and watch: the pack, or a folder of them [default: beside each project]
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    /// The settings [default: levelpack.toml beside the project]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Make every non-empty cell of this layer solid; may be repeated
    #[arg(long, value_name = "LAYER")]
    collision: Vec<String>,
    /// Compress the pack with zstd: quickly, or at --compress=LEVEL, from 1 to 19
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=19))]
    compress: Option<Option<u8>>,
    /// Build without the files that are missing, with a placeholder for an image
    #[arg(long)]
    allow_missing: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// List every warning, and do not fold many like ones into one
    #[arg(long)]
    pub(crate) all_warnings: bool,
    /// How to print problems and results
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub(crate) message_format: MessageFormat,
}

#[derive(clap::Args)]
pub(crate) struct Rule {
    /// Write what the pack depends on, as a rule for Make and Ninja
    #[arg(long, value_name = "FILE")]
    pub(crate) depfile: Option<PathBuf>,
    /// The rule's target [default: the packs that are built, or OUT]
    #[arg(long, value_name = "NAME", requires = "depfile")]
    pub(crate) depfile_target: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum MessageFormat {
    /// Results on standard output, and problems on standard error
    Human,
    /// One JSON object a line, all on standard output
    Json,
}

impl Input {
    pub(crate) fn compiler(&self) -> Compiler {
        let compiler = Compiler::new(&self.path)
            .compress(self.compress.is_some())
            .allow_missing(self.allow_missing)
            .deny_warnings(self.deny_warnings);
        let compiler =
            self.compress.flatten().into_iter().fold(compiler, Compiler::compression_level);
        let compiler = self.config.iter().fold(compiler, Compiler::settings);
        self.collision.iter().fold(compiler, Compiler::solid_layer)
    }
}

#[derive(clap::Args)]
pub(crate) struct Render {
    pub(crate) pack: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    pub(crate) output: PathBuf,
    /// Replace the picture even if levelpack did not write it
    #[arg(long)]
    pub(crate) force: bool,
    /// The level's name or id; needed if there are several
    #[arg(long, value_name = "NAME")]
    pub(crate) level: Option<String>,
    /// Draw a whole world: the first, or --world=NAME
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, conflicts_with = "level")]
    pub(crate) world: Option<Option<String>>,
    /// With --world, the depths to draw [default: 0, or else that of the first level]
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        requires = "world",
        allow_hyphen_values = true
    )]
    pub(crate) depth: Vec<i32>,
    /// A JSON list of edits to make first
    #[arg(long, value_name = "FILE")]
    pub(crate) edits: Option<PathBuf>,
    /// Draw this layer alone over transparency, even if it is hidden
    #[arg(long, value_name = "NAME")]
    pub(crate) layer: Option<String>,
    /// What to draw
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "color,image,tiles,grids,entities"
    )]
    pub(crate) parts: Vec<Shown>,
    /// Draw the collision shapes and outlines on top
    #[arg(long)]
    pub(crate) collision: bool,
    /// The middle of the view, in level pixels (world pixels with --world); turns parallax on
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "view", allow_hyphen_values = true)]
    pub(crate) camera: Option<Vec2>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", value_parser = size, requires = "camera")]
    pub(crate) view: Option<[u32; 2]>,
    /// Picture pixels for each level pixel
    #[arg(long, default_value_t = 1.0, value_parser = zoom)]
    pub(crate) zoom: f32,
    /// Turn the camera clockwise
    #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = finite, requires = "camera", allow_hyphen_values = true)]
    pub(crate) rotate: f32,
    /// The clock of animated tiles and drifting layers
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    pub(crate) time: f64,
    /// The project's folder, for external textures [default: the pack's folder]
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Shown {
    /// The level's background colour
    Color,
    /// Its background image, image layers and backdrops
    Image,
    /// Tiles
    Tiles,
    /// The coloured squares of grids
    Grids,
    /// The pictures of entities
    Entities,
    /// The editor's markers for entities that have no picture
    Shapes,
    /// Hidden layers too
    Hidden,
}

fn finite(text: &str) -> Result<f32, &'static str> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}

fn zoom(text: &str) -> Result<f32, &'static str> {
    finite(text)
        .ok()
        .filter(|zoom| (0.001..=1000.0).contains(zoom))
        .ok_or("expected a number from 0.001 to 1000")
}

fn point(text: &str) -> Result<Vec2, &'static str> {
    let (x, y) = text.split_once(',').ok_or("expected two numbers, such as 320,180")?;
    Ok(Vec2::new(finite(x)?, finite(y)?))
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let parsed =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    parsed.ok_or("expected a width and a height, such as 640x360")
}
