//! Timing, in this process or in a fresh one, and the printing of rows.

use std::ffi::OsStr;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

pub const CHILD: &str = "--child";

#[derive(Clone, Copy)]
pub enum Figure {
    Seconds(f64),
    Bytes(f64),
}

pub enum Goal {
    /// The peer's figure over ours is at least this.
    Faster(f64),
    /// Ours over the peer's is at most this.
    AtMost(f64),
}

pub struct Board {
    pub key: &'static str,
    pub is_short: bool,
}

impl Board {
    /// `case` follows our figure, and `peer` says what the other one is.
    pub fn row(&mut self, case: &str, ours: Figure, peer: &str, theirs: Figure, goal: Goal) {
        let ((own, own_text), (other, other_text)) = (ours.parts(), theirs.parts());
        let (ratio, goal, is_met) = match goal {
            Goal::Faster(least) => (
                format!("{:.1}x faster", other / own),
                format!(">= {least}x"),
                other / own >= least,
            ),
            Goal::AtMost(most) => {
                (format!("{:.2}x", own / other), format!("<= {most}x"), own / other <= most)
            }
        };
        self.is_short |= !is_met;
        let (ours, theirs) = (format!("{own_text} {case}"), format!("{other_text} {peer}"));
        println!(
            "{:17}{ours:38} {theirs:38} {ratio:>15}  {goal:8} {}",
            self.key,
            if is_met { "met" } else { "SHORT" }
        );
    }

    pub fn times(&mut self, case: &str, [ours, theirs]: [f64; 2], peer: &str, goal: Goal) {
        self.row(case, Figure::Seconds(ours), peer, Figure::Seconds(theirs), goal);
    }

    pub fn unmeasured(&mut self, why: &str) {
        self.is_short = true;
        println!("{:17}not measured: {why}  SHORT", self.key);
    }
}

impl Figure {
    fn parts(self) -> (f64, String) {
        let (value, units) = match self {
            Self::Seconds(seconds) => {
                (seconds, [(1.0, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns")])
            }
            Self::Bytes(bytes) => (bytes, [(1e9, "GB"), (1e6, "MB"), (1e3, "KB"), (1.0, "B")]),
        };
        let (scale, unit) =
            units.into_iter().find(|(scale, _)| value >= *scale).unwrap_or(units[3]);
        (value, format!("{:.1} {unit}", value / scale))
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The time of one call, dropping its result included.
pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    drop(black_box(work()));
    start.elapsed().as_secs_f64()
}

/// Like [`time`], but the result is dropped off the clock.
pub fn time_to_get<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed().as_secs_f64()
}

/// The median of each side. They take turns, so that noise falls on both alike.
pub fn side_by_side(
    rounds: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) -> [f64; 2] {
    let (own, other) = (0..rounds).map(|_| (ours(), theirs())).unzip();
    [median(own), median(other)]
}

pub struct Run {
    pub seconds: f64,
    /// Of the whole process. 0 where the system does not say.
    pub peak_bytes: f64,
}

/// Runs a job in a new process, as a build does: no warm threads, caches or allocator.
pub fn fresh(job: &str, arguments: &[&dyn AsRef<OsStr>]) -> Run {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let printed = output_of(command.args([CHILD, job]).args(arguments));
    let [seconds, peak_bytes] = numbers(&printed);
    Run { seconds, peak_bytes }
}

pub fn run_as_child(job: &str, arguments: &[String]) {
    let seconds = match job {
        "merge" => crate::collision::merge(arguments),
        _ => crate::compile::job(job, arguments),
    };
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok());
    println!("{seconds} {}", peak.unwrap_or(0.0) * 1024.0);
}

pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn numbers<const N: usize>(printed: &str) -> [f64; N] {
    printed
        .split_whitespace()
        .map(|number| number.parse().unwrap())
        .collect::<Vec<_>>()
        .try_into()
        .unwrap()
}
