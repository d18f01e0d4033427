//! Problems in the input, written for the level designer: where, what, and how to mend it.

mod code;
mod fold;

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::SourcePath;
pub use code::Code;

/// Separates a message from its help. Some parsers can return only one text as their error.
pub(crate) const HELP_SEPARATOR: &str = "\0help: ";
/// Ends such a text if it is about a limit. The diagnostic then gets [`Code::PastLimit`], whatever
/// code its caller gives.
pub(crate) const LIMIT_MARK: &str = "\0limit";

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Severity {
    /// The editor tolerates it, and so does the build.
    Warning,
    /// The pack would be wrong or incomplete, so none is written.
    Error,
}

/// One problem in the input. It prints as `error: where: what [code]`, then perhaps a line of help.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Details {
    severity: Severity,
    code: Code,
    place: Place,
    message: String,
    help: Option<String>,
    /// Whether it is about a file that the project names and the disk lacks.
    is_missing_file: bool,
    /// Whether it is an error only because warnings are denied.
    is_denied: bool,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, place: &Place, message: impl fmt::Display) -> Self {
        let text = message.to_string();
        let (text, code) =
            text.strip_suffix(LIMIT_MARK).map_or((&*text, code), |text| (text, Code::PastLimit));
        let (message, help) = text.split_once(HELP_SEPARATOR).unzip();
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            place: place.clone(),
            message: message.unwrap_or(text).to_owned(),
            help: help.map(str::to_owned),
            is_missing_file: false,
            is_denied: false,
        }))
    }

    pub(crate) fn warning(code: Code, place: &Place, message: impl fmt::Display) -> Self {
        Self::error(code, place, message).with_severity(Severity::Warning)
    }

    pub(crate) fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    pub(crate) fn with_code(mut self, code: Code) -> Self {
        self.0.code = code;
        self
    }

    /// Whether it is a warning with one of these codes.
    pub(crate) fn is_allowed_by(&self, codes: &[Code]) -> bool {
        self.severity() == Severity::Warning && codes.contains(&self.code())
    }

    /// Makes a warning an error.
    pub(crate) fn denied(mut self) -> Self {
        self.0.is_denied = self.severity() == Severity::Warning;
        self.with_severity(Severity::Error)
    }

    pub(crate) fn about_missing_file(mut self, is_missing: bool) -> Self {
        self.0.is_missing_file = is_missing;
        self
    }

    /// Adds to the help of an error about a missing file.
    pub(crate) fn with_way_round_missing_file(mut self, way: &str) -> Self {
        if self.0.is_missing_file && self.severity() == Severity::Error {
            self.0.help.iter_mut().for_each(|help| *help = format!("{help}; {way}"));
        }
        self
    }

    /// Turns a path within a project into one that the user can open.
    pub(crate) fn rooted(mut self, root: &Path) -> Self {
        if std::mem::take(&mut self.0.place.in_project) {
            self.0.place.file = root.join(&self.0.place.file);
        }
        self
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The file that it is in.
    pub fn file(&self) -> &Path {
        &self.0.place.file
    }

    /// Its kind.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The way to it within the file, such as `level "Caves", cell (12, 7)`.
    pub fn place(&self) -> Option<&str> {
        self.0.place.within.strip_prefix(", ")
    }

    /// Its line and column, from 1, if it is a fault in the file's text.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.place.line_and_column
    }

    /// What is wrong. It may quote the project's own text, control characters included.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where and what, on one line.
    pub fn summary(&self) -> impl fmt::Display {
        Printable(format!("{}: {}", self.0.place, self.0.message))
    }

    /// How to mend it.
    pub fn advice(&self) -> Option<impl fmt::Display> {
        self.0.help.as_ref().map(Printable)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.severity() == Severity::Error { "error" } else { "warning" };
        write!(f, "{label}: {} [{}]", self.summary(), self.code())?;
        self.advice().map_or(Ok(()), |help| write!(f, "\n  help: {help}"))
    }
}

/// Prints text with its control characters escaped, so that a name from a project can neither
/// drive a terminal nor start a line of its own.
pub struct Printable<T>(pub T);

impl<T: fmt::Display> fmt::Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut escaped = String::new();
        for letter in self.0.to_string().chars() {
            if letter.is_control()
                || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            {
                escaped.extend(letter.escape_default());
            } else {
                escaped.push(letter);
            }
        }
        f.pad(&escaped)
    }
}

/// A file, and the way to something in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Place {
    file: PathBuf,
    /// Whether `file` is still relative to the project's folder.
    in_project: bool,
    within: String,
    line_and_column: Option<(usize, usize)>,
}

impl Place {
    pub(crate) fn file(path: &SourcePath) -> Self {
        Self { file: path.as_str().into(), in_project: true, ..Self::default() }
    }

    /// A file or folder as the user named it.
    pub(crate) fn given(path: impl AsRef<Path>) -> Self {
        Self { file: path.as_ref().into(), ..Self::default() }
    }

    /// Adds a step such as `level "Caves"`.
    pub(crate) fn named(&self, kind: &str, name: &str) -> Self {
        self.at(format_args!("{kind} {name:?}"))
    }

    /// Adds a step such as `cell (12, 7)`.
    pub(crate) fn at(&self, step: impl fmt::Display) -> Self {
        let mut place = self.clone();
        write!(place.within, ", {step}").expect("strings grow");
        place
    }

    pub(crate) fn line(&self, line: usize, column: usize) -> Self {
        let place = self.at(format_args!("line {line}, column {column}"));
        Self { line_and_column: Some((line, column)), ..place }
    }

    /// The line and column of a byte of the file's text.
    pub(crate) fn offset(&self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count());
        self.line(before.matches('\n').count() + 1, column + 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file.display(), self.within)
    }
}

/// The problems found so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Problems(Vec<Diagnostic>);

impl Problems {
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub(crate) fn extend(&mut self, others: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(others);
    }

    /// The value, or `None` once its problem has been noted.
    pub(crate) fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    #[cfg(feature = "tiled")]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }
}

impl IntoIterator for Problems {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Advice for a name that matches none of `known`.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => "there are none to choose from".into(),
    }
}

pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    known.into_iter().min_by_key(|other| strsim::osa_distance(&name, &other.to_lowercase()))
}

/// Why a build failed: every problem that it found, warnings included.
pub struct Error(pub(crate) Vec<Diagnostic>);

impl Error {
    /// The problems. At least one is an error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the levels did not compile")?;
        Diagnostic::fold(&self.0).iter().try_for_each(|diagnostic| write!(f, "\n{diagnostic}"))
    }
}

// `main` prints errors through `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
