//! The commands that run the compiler once, and how their results are printed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use levelpack_compiler::{
    Compiled, Compiler, Diagnostic, Printable, Report, Severity, Skipped, tool,
};

use crate::args::{Input, MessageFormat, Rule};
use crate::messages::{self, Message};
use crate::{Failure, complain, count};

/// A build that is over sooner than this shows no progress bar.
const LONG: Duration = Duration::from_millis(250);

pub(crate) fn build(
    input: &Input,
    header: Option<&Path>,
    rule: &Rule,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (report, time) = run(input, |compiler| {
        let report = compiler.build(input.output.as_deref());
        tool::and_then(report, |report| {
            header.map_or(Ok(()), |path| tool::write_header(report, path))?;
            let Some(depfile) = &rule.depfile else { return Ok(()) };
            let packs = report.packs().iter().filter_map(Compiled::output);
            match &rule.depfile_target {
                Some(target) => tool::write_depfile(report, depfile, &[target]),
                None => tool::write_depfile(report, depfile, &Vec::from_iter(packs))
                    .and_then(|()| tool::touch_packs(report)),
            }
        })
    });
    print_built(input, &report, time, out)
}

pub(crate) fn print_built(
    input: &Input,
    report: &Report,
    time: Duration,
    out: &mut impl Write,
) -> Result<(), Failure> {
    if input.message_format == MessageFormat::Json {
        return messages::print(report, report.packs().iter().map(Message::from), out);
    }
    let outcome = print_problems(report.diagnostics(), input.all_warnings);
    let printed = (|| {
        let milliseconds = format!("in {:.1} ms", time.as_secs_f64() * 1000.0);
        for pack in report.packs() {
            let path = pack.output().unwrap_or(pack.name().as_ref());
            let time =
                if report.packs().len() == 1 { format!(", {milliseconds}") } else { String::new() };
            writeln!(
                out,
                "{}: {}, {}{time}",
                Printable(path.display()),
                contents(pack),
                count(pack.summary().bytes, "byte")
            )?;
            print_unused_collision(pack.summary(), out)?;
        }
        print_skipped(report, out)?;
        if let images @ 1.. = report.repeated_images() {
            let hint = "`one_pack = true` in the scanned folder's levelpack.toml stores each once";
            writeln!(out, "packs repeat {}: {hint}", count(images, "image"))?;
        }
        if report.packs().len() > 1 {
            writeln!(out, "{} {milliseconds}", count(report.packs().len(), "pack"))?;
        }
        Ok(())
    })();
    outcome.and(printed)
}

fn print_unused_collision(
    summary: &levelpack_compiler::Summary,
    out: &mut impl Write,
) -> std::io::Result<()> {
    const MOST_NAMES: usize = 8;
    let quoted = |names: &[&String]| {
        let shown = names.iter().take(MOST_NAMES).map(|name| format!("{name:?}"));
        let more =
            (names.len() > MOST_NAMES).then(|| format!("and {} more", names.len() - MOST_NAMES));
        Vec::from_iter(shown.chain(more)).join(", ")
    };
    let (whole, marked): (Vec<_>, Vec<_>) =
        summary.unused_collision.iter().partition(|own| own.marks.is_empty());
    let mut layers = Vec::from_iter(
        summary.grids_without_collision.iter().chain(whole.iter().map(|own| &own.layer)),
    );
    // The hint names the first layer, so the likeliest goes there.
    layers.sort_by_key(|name| !name.to_lowercase().contains("colli"));
    if let Some(first) = layers.first() {
        let hint = format!(
            "name a layer in levelpack.toml (see `levelpack init`), or pass --collision {first:?}"
        );
        writeln!(out, "  no collision from {}: {}", Printable(quoted(&layers)), Printable(hint))?;
    }
    marked.iter().try_for_each(|own| {
        let (marks, layer) = (quoted(&Vec::from_iter(&own.marks)), &own.layer);
        let line =
            format!("{marks} in layer {layer:?}: list what should collide in levelpack.toml");
        writeln!(out, "  no collision from {}", Printable(line))
    })
}

pub(crate) fn check(input: &Input, out: &mut impl Write) -> Result<(), Failure> {
    let (report, _) = run(input, tool::diagnose);
    if input.message_format == MessageFormat::Json {
        return messages::print(&report, report.packs().iter().map(Message::from), out);
    }
    print_problems(report.diagnostics(), input.all_warnings)?;
    for pack in report.packs() {
        writeln!(out, "{}: {}", Printable(tool::label(pack).display()), contents(pack))?;
    }
    Ok(print_skipped(&report, out)?)
}

pub(crate) fn deps(input: &Input, rule: &Rule, out: &mut impl Write) -> Result<(), Failure> {
    let target = rule.depfile_target.as_deref().or(input.output.as_deref());
    if rule.depfile.is_some() && target.is_none() {
        return Err(Failure::Usage(
            "--depfile needs the rule's target: name the pack with -o".into(),
        ));
    }
    let (report, _) = run(input, |compiler| {
        tool::and_then(tool::diagnose(compiler), |report| match &rule.depfile {
            Some(depfile) => tool::write_depfile(report, depfile, target.as_slice()),
            None => Ok(()),
        })
    });
    if input.message_format == MessageFormat::Json {
        let needed = report.dependencies().iter().map(|path| Message::Dependency { path });
        return messages::print(&report, needed, out);
    }
    let outcome = print_problems(report.diagnostics(), input.all_warnings);
    let printed =
        report.dependencies().iter().try_for_each(|path| writeln!(out, "{}", Printable(path)));
    outcome.and(printed.map_err(Failure::from))
}

pub(crate) fn export(
    input: &Input,
    dir: &Path,
    sources: bool,
    force: bool,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let export = if sources { Compiler::export_sources } else { Compiler::export };
    let (report, _) = run(input, |compiler| export(&compiler.clone().force(force), dir));
    if input.message_format == MessageFormat::Json {
        let written =
            report.exported().iter().map(|path| Message::Exported { path: path.to_string_lossy() });
        let removed =
            report.removed().iter().map(|path| Message::Removed { path: path.to_string_lossy() });
        return messages::print(&report, written.chain(removed), out);
    }
    let outcome = print_problems(report.diagnostics(), input.all_warnings);
    let written = report.exported().iter().map(|path| ("", path));
    let mut lines = written.chain(report.removed().iter().map(|path| ("removed ", path)));
    let printed =
        lines.try_for_each(|(verb, path)| writeln!(out, "{verb}{}", Printable(path.display())));
    // Standard output is a list for programs here.
    let _ = print_skipped(&report, &mut std::io::stderr());
    outcome.and(printed.map_err(Failure::from))
}

pub(crate) fn init(
    path: PathBuf,
    config: Option<PathBuf>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    match config.into_iter().fold(Compiler::new(path), Compiler::settings).init() {
        Ok(written) => Ok(writeln!(out, "wrote {}", Printable(written.display()))?),
        Err(error) => print_problems(error.diagnostics(), false),
    }
}

/// Runs the compiler, with a progress bar if standard error is a terminal and the work is long.
pub(crate) fn run(input: &Input, work: impl FnOnce(&Compiler) -> Report) -> (Report, Duration) {
    let start = Instant::now();
    let style =
        ProgressStyle::with_template("compiling [{bar:40}] {percent}%").expect("a valid template");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
    let (shared, shown) = (bar.clone(), std::sync::Once::new());
    let report = work(&input.compiler().on_progress(move |done, steps| {
        if start.elapsed() > LONG {
            shown.call_once(|| shared.set_draw_target(ProgressDrawTarget::stderr()));
            shared.set_length(steps as u64);
            shared.set_position(done as u64);
        }
    }));
    bar.finish_and_clear();
    (report, start.elapsed())
}

/// A line for each reason, with the first few paths.
fn print_skipped(report: &Report, out: &mut impl Write) -> std::io::Result<()> {
    const NAMED: usize = 3;
    for alike in report.skipped().chunk_by(|a, b| a.reason() == b.reason()) {
        let folders = alike.iter().filter(|skipped| skipped.path().is_dir()).count();
        let amounts = [(alike.len() - folders, "file"), (folders, "folder")];
        let amounts = amounts.iter().filter(|(amount, _)| *amount > 0);
        let amounts: Vec<_> = amounts.map(|&(amount, noun)| count(amount, noun)).collect();
        let named = alike.iter().take(NAMED).map(Skipped::path);
        let mut names: Vec<_> = named.map(|path| path.display().to_string()).collect();
        names.extend((alike.len() > NAMED).then(|| format!("and {} more", alike.len() - NAMED)));
        let (amounts, names) = (amounts.join(" and "), Printable(names.join(", ")));
        writeln!(out, "skipped {amounts} ({}): {names}", alike[0].reason())?;
    }
    Ok(())
}

fn contents(pack: &Compiled) -> String {
    let summary = pack.summary();
    format!(
        "{}, {}, {}, {} merged into {}",
        count(summary.levels, "level"),
        count(summary.tiles, "tile"),
        count(summary.entities, "entity"),
        count(summary.collision_cells, "cell"),
        count(summary.collision_shapes, "shape"),
    )
}

/// Fails if any is an error.
fn print_problems(diagnostics: &[Diagnostic], all_warnings: bool) -> Result<(), Failure> {
    let shown = if all_warnings { diagnostics.to_vec() } else { Diagnostic::fold(diagnostics) };
    shown.iter().for_each(complain);
    if shown.len() < diagnostics.len() {
        complain("note: --all-warnings lists each warning that was folded");
    }
    match diagnostics.iter().filter(|problem| problem.severity() == Severity::Error).count() {
        0 => Ok(()),
        1 => Err(Failure::Reported),
        errors => {
            complain(count(errors, "error"));
            Err(Failure::Reported)
        }
    }
}
