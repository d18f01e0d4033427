//! `--message-format json`: a run's problems and results, one object a line.

use std::borrow::Cow;
use std::io::{self, Write};

use levelpack_compiler::{Code, Compiled, Diagnostic, Report, Severity, tool};
use serde::Serialize;

use crate::Failure;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Message<'a> {
    Diagnostic {
        severity: &'static str,
        code: Code,
        file: Cow<'a, str>,
        line: Option<usize>,
        column: Option<usize>,
        place: Option<&'a str>,
        message: &'a str,
        help: Option<String>,
        rendered: String,
    },
    Pack {
        source: String,
        levels: usize,
        tiles: u64,
        entities: u64,
        output: Option<Cow<'a, str>>,
        bytes: Option<u64>,
    },
    Skipped {
        path: Cow<'a, str>,
        reason: String,
    },
    Dependency {
        path: &'a str,
    },
    Exported {
        path: Cow<'a, str>,
    },
    Removed {
        path: Cow<'a, str>,
    },
    Finished {
        ok: bool,
        errors: usize,
        warnings: usize,
    },
}

impl<'a> From<&'a Diagnostic> for Message<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let (line, column) = diagnostic.line_and_column().unzip();
        Self::Diagnostic {
            severity: if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
            code: diagnostic.code(),
            file: diagnostic.file().to_string_lossy(),
            line,
            column,
            place: diagnostic.place(),
            message: diagnostic.message(),
            help: diagnostic.advice().map(|help| help.to_string()),
            rendered: diagnostic.to_string(),
        }
    }
}

impl<'a> From<&'a Compiled> for Message<'a> {
    fn from(pack: &'a Compiled) -> Self {
        let summary = pack.summary();
        Self::Pack {
            source: tool::label(pack).to_string_lossy().into_owned(),
            levels: summary.levels,
            tiles: summary.tiles,
            entities: summary.entities,
            output: pack.output().map(|path| path.to_string_lossy()),
            bytes: pack.output().map(|_| summary.bytes),
        }
    }
}

/// Prints a run's problems, then `results`, and then its end. Fails if it had an error.
pub(crate) fn print<'a>(
    report: &'a Report,
    results: impl Iterator<Item = Message<'a>>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let problems = report.diagnostics();
    let errors = problems.iter().filter(|problem| problem.severity() == Severity::Error).count();
    let skipped = report.skipped().iter().map(|skipped| Message::Skipped {
        path: skipped.path().to_string_lossy(),
        reason: skipped.reason().to_string(),
    });
    let end = Message::Finished { ok: errors == 0, errors, warnings: problems.len() - errors };
    let mut all = problems.iter().map(Message::from).chain(results).chain(skipped).chain([end]);
    let printed = all.try_for_each(|message| -> io::Result<()> {
        serde_json::to_writer(&mut *out, &message)?;
        writeln!(out)
    });
    if errors > 0 { Err(Failure::Reported) } else { Ok(printed?) }
}
