//! All the compiler's parallel work, on rayon's threads.
//!
//! Rayon is reached through one function that is not generic, because each use of its iterators adds
//! to the code that every game has to build.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::diagnostic::Problems;

/// The results are in the order of the items.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let jobs: Vec<_> = items.into_iter().map(Job::new).collect();
    for_each(jobs.len(), &|number| jobs[number].run(&work));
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
    for_each(2, &|number| match number {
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
    rayon::spawn(work);
}

/// Frees a value without waiting for that.
pub(crate) fn discard(value: impl Send + 'static) {
    spawn(move || drop(value));
}

fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    match count {
        // A small project need not wait for the threads to start.
        0 | 1 => (0..count).for_each(work),
        _ => (0..count).into_par_iter().with_max_len(1).for_each(work),
    }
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
