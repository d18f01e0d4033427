//! The `levelpack` command.

mod args;
mod build;
mod dump;
mod edits;
mod inspect;
mod messages;
mod render;
mod watch;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use args::{Args, Command};
use clap::Parser;
use levelpack::{Id, Level, Pack, Texture, TextureData};
use levelpack_compiler::{Diagnostic, Printable};

/// Why a command failed.
enum Failure {
    /// The problems have been printed.
    Reported,
    Message(String),
    Output(io::Error),
    /// Wrong usage that shows only once the input is known.
    Usage(String),
}

impl Failure {
    fn in_file(path: &Path, message: impl Display) -> Self {
        Self::Message(format!("{}: {message}", path.display()))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        complain(error);
        Self::Reported
    }
}

fn main() -> ExitCode {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let result = run(Args::parse().command, &mut out);
    match result.and(out.flush().map_err(Failure::from)) {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => {
            complain(format_args!("error: cannot print the result: {error}"))
        }
        Err(Failure::Message(message)) => complain(format_args!("error: {}", Printable(message))),
        Err(Failure::Reported) => {}
        Err(Failure::Usage(message)) => {
            complain(format_args!("error: {message}"));
            return ExitCode::from(2);
        }
    }
    ExitCode::FAILURE
}

fn run(command: Command, out: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::Build { input, header, rule } => {
            build::build(&input, header.as_deref(), &rule, out)
        }
        Command::Check(input) => build::check(&input, out),
        Command::Init { path, config } => build::init(path, config, out),
        Command::Watch(input) => watch::watch(&input, out),
        Command::Deps { input, rule } => build::deps(&input, &rule, out),
        Command::Export { input, dir, sources, force } => {
            build::export(&input, &dir, sources, force, out)
        }
        Command::Inspect { pack } => inspect::inspect(&PackFile::open(&pack)?, out),
        Command::Dump { pack, level, edits } => {
            dump::dump(&PackFile::open(&pack)?.edited(edits.as_deref())?, level.as_deref(), out)
        }
        Command::Verify { pack } => {
            PackFile::open(&pack)?.verify()?;
            Ok(writeln!(out, "{} is whole", Printable(pack.display()))?)
        }
        Command::Render(options) => render::render(
            &PackFile::open(&options.pack)?.edited(options.edits.as_deref())?,
            &options,
        ),
    }
}

/// Prints a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn complain(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// A pack, with its path for messages.
struct PackFile<'a> {
    path: &'a Path,
    pack: Pack<'static>,
    edited: BTreeMap<Id, Level<'static>>,
}

impl<'a> PackFile<'a> {
    fn open(path: &'a Path) -> Result<Self, Failure> {
        let pack = Pack::map(path).map_err(|error| Failure::in_file(path, error))?;
        Ok(Self { path, pack, edited: BTreeMap::new() })
    }

    /// The same pack, with the edits that a file lists.
    fn edited(self, list: Option<&Path>) -> Result<Self, Failure> {
        let edited = list.map(|list| edits::apply(&self, list)).transpose()?;
        Ok(Self { edited: edited.unwrap_or_default(), ..self })
    }

    fn check<T>(&self, result: Result<T, levelpack::Error>) -> Result<T, Failure> {
        result.map_err(|error| Failure::in_file(self.path, error))
    }

    /// The pixels of an embedded texture.
    fn decode(&self, texture: &Texture) -> Result<Vec<u8>, Failure> {
        let mut pixels = vec![0; texture.byte_len()];
        self.check(texture.decode_into(&mut pixels))?;
        Ok(pixels)
    }

    /// Checks every byte, and that every texture decodes.
    fn verify(&self) -> Result<(), Failure> {
        self.check(self.pack.verify())?;
        for id in self.pack.textures() {
            let texture = self.check(self.pack.texture(id))?;
            if texture.data() == TextureData::Packed {
                self.decode(&texture)?;
            }
        }
        Ok(())
    }

    fn level(&self, name: &str) -> Result<Level<'static>, Failure> {
        self.with_edits(self.pack.level(name))
    }

    fn level_by_id(&self, id: Id) -> Result<Level<'static>, Failure> {
        self.with_edits(self.pack.level_by_id(id))
    }

    fn with_edits(
        &self,
        opened: Result<Level<'static>, levelpack::Error>,
    ) -> Result<Level<'static>, Failure> {
        self.check(opened).map(|saved| self.edited.get(&saved.id()).cloned().unwrap_or(saved))
    }
}

/// `1 level`, `2 levels`.
fn count(amount: impl TryInto<u64>, noun: &str) -> String {
    match (amount.try_into().unwrap_or(u64::MAX), noun) {
        (1, _) => format!("1 {noun}"),
        (amount, "entity") => format!("{amount} entities"),
        (amount, _) => format!("{amount} {noun}s"),
    }
}
