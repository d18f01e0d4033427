//! All the compiler's parallel work, on rayon's threads.
//!
//! Every game has to build this code. So it uses only rayon's core, through one function that is not
//! generic.

use std::ops::Range;
use std::sync::Mutex;

use crate::diagnostic::Problems;

/// The results are in the order of the items.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let jobs: Vec<_> = items.into_iter().map(Job::new).collect();
    for_each(0..jobs.len(), &|number| jobs[number].run(&work));
    jobs.into_iter().map(Job::result).collect()
}

/// Like [`map`], for work that finds problems. Those too come in the order of the items.
pub(crate) fn map_reporting<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    problems: &mut Problems,
    work: impl Fn(T, &mut Problems) -> R + Sync,
) -> Vec<R> {
    let alone = |item| {
        let mut found = Problems::default();
        (work(item, &mut found), found)
    };
    let (results, found): (Vec<_>, Vec<_>) = map(items, alone).into_iter().unzip();
    problems.extend(found.into_iter().flatten());
    results
}

pub(crate) fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let jobs = (Job::new(first), Job::new(second));
    for_each(0..2, &|number| match number {
        0 => jobs.0.run(|work| work()),
        _ => jobs.1.run(|work| work()),
    });
    (jobs.0.result(), jobs.1.result())
}

/// Like [`join`], but on this thread alone unless the work is worth waking another.
pub(crate) fn join_if<A: Send, B: Send>(
    is_worth_it: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_it { join(first, second) } else { (first(), second()) }
}

/// Does some work without waiting for it.
pub(crate) fn spawn(work: impl FnOnce() + Send + 'static) {
    rayon_core::spawn(work);
}

/// Frees a value without waiting for that.
pub(crate) fn discard(value: impl Send + 'static) {
    spawn(move || drop(value));
}

fn for_each(numbers: Range<usize>, work: &(dyn Fn(usize) + Sync)) {
    // One job alone starts no threads, so a small project need not wait for them.
    if numbers.len() < 2 {
        return numbers.for_each(work);
    }
    let middle = numbers.start.midpoint(numbers.end);
    rayon_core::join(
        || for_each(numbers.start..middle, work),
        || for_each(middle..numbers.end, work),
    );
}

/// An item, and then its result.
struct Job<T, R>(Mutex<(Option<T>, Option<R>)>);

impl<T, R> Job<T, R> {
    fn new(item: T) -> Self {
        Self(Mutex::new((Some(item), None)))
    }

    fn run(&self, work: impl FnOnce(T) -> R) {
        let (item, result) = &mut *self.0.lock().expect("no panics");
        *result = item.take().map(work);
    }

    fn result(self) -> R {
        self.0.into_inner().expect("no panics").1.expect("every job has run")
    }
}
