//! Hands each level back to the thread that read it.
//!
//! Writing a level frees it. Allocators keep a heap for each thread, so two threads that free each
//! other's levels keep waiting for each other's lock.

use std::sync::Mutex;

use rayon::prelude::*;

/// A value, and the thread that allocated it.
pub(super) struct Homed<T> {
    home: usize,
    value: T,
}

impl<T> Homed<T> {
    pub(super) fn here(value: T) -> Self {
        Self { home: rayon::current_thread_index().unwrap_or(0), value }
    }
}

/// Maps values, with their numbers, in parallel. A thread takes others' only once its own are done.
pub(super) fn map<T: Send, R: Send>(
    values: Vec<Homed<T>>,
    work: impl Fn(usize, T) -> R + Sync,
) -> Vec<R> {
    let (count, threads) = (values.len(), rayon::current_num_threads());
    let mut queues: Vec<_> = (0..threads).map(|_| Vec::new()).collect();
    for (number, Homed { home, value }) in values.into_iter().enumerate().rev() {
        queues[home % threads].push((number, value));
    }
    let queues: Vec<_> = queues.into_iter().map(Mutex::new).collect();
    let next = |_| {
        let own = rayon::current_thread_index().unwrap_or(0);
        let take = |step: usize| queues[(own + step) % threads].lock().expect("no panics").pop();
        (0..threads).find_map(take).map(|(number, value)| (number, work(number, value)))
    };
    let mut results: Vec<_> = (0..count).into_par_iter().filter_map(next).collect();
    results.sort_unstable_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}
