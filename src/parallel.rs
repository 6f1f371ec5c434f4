//! Work on all cores natively, and in turn on wasm32, which has no threads.

#[cfg(not(target_arch = "wasm32"))]
mod imp {
    use std::collections::VecDeque;
    use std::sync::mpsc;

    use rayon::prelude::*;

    /// How many jobs can run at once.
    pub fn threads() -> usize {
        rayon::current_num_threads()
    }

    /// Runs `job` on every item and returns the results in order.
    pub fn map<T: Send, R: Send>(items: Vec<T>, job: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
        if items.len() < 2 {
            // Small inputs never pay for starting the pool.
            return items.into_iter().map(job).collect();
        }
        items.into_par_iter().map(job).collect()
    }

    /// Runs `job` on the pool for each item, while this thread makes the next few items and hands
    /// the results to `take` in order. No thread waits for a whole batch to end.
    pub fn stream<T: Send, R: Send, E>(
        mut items: impl Iterator<Item = T>,
        job: impl Fn(T) -> R + Sync,
        mut take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let first: Vec<T> = items.by_ref().take(2).collect();
        // A thread of the pool must not wait for the pool, as it may be the only one.
        let is_alone = first.len() < 2 || rayon::current_thread_index().is_some();
        let mut items = first.into_iter().chain(items);
        if is_alone {
            return items.map(job).try_for_each(take);
        }
        rayon::in_place_scope_fifo(|scope| {
            let (job, mut pending) = (&job, VecDeque::new());
            loop {
                for item in items.by_ref().take(2 * threads() + 2 - pending.len()) {
                    let (sender, result) = mpsc::sync_channel(1);
                    scope.spawn_fifo(move |_| drop(sender.send(job(item))));
                    pending.push_back(result);
                }
                // A job that panicked sends nothing, and the scope passes its panic on.
                match pending.pop_front().and_then(|result| result.recv().ok()) {
                    Some(result) => take(result)?,
                    None => return Ok(()),
                }
            }
        })
    }

    /// Runs `work` on the pool while this thread runs `meanwhile`.
    pub fn overlap<R>(work: impl FnOnce() + Send, meanwhile: impl FnOnce() -> R) -> R {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| work());
            meanwhile()
        })
    }
}

#[cfg(target_arch = "wasm32")]
mod imp {
    pub fn threads() -> usize {
        1
    }

    pub fn map<T, R>(items: Vec<T>, job: impl Fn(T) -> R) -> Vec<R> {
        // A job that is called, and not inlined, gets the browser's optimised code for later items.
        items.into_iter().map(std::hint::black_box(&job as &dyn Fn(T) -> R)).collect()
    }

    pub fn stream<T, R, E>(
        items: impl Iterator<Item = T>,
        job: impl Fn(T) -> R,
        take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        items.map(job).try_for_each(take)
    }

    pub fn overlap<R>(work: impl FnOnce(), meanwhile: impl FnOnce() -> R) -> R {
        work();
        meanwhile()
    }
}

/// Has a big vector's spare room mapped by all threads at once. Otherwise the one thread that fills
/// it spends most of its time waiting for the system to clear pages.
pub(crate) fn map_pages(words: &mut Vec<u64>) {
    const PART: usize = 1 << 20;
    if words.capacity() > PART && threads() > 1 {
        map(words.spare_capacity_mut().chunks_mut(PART).collect(), |part| {
            part.iter_mut().step_by(512).for_each(|word| _ = word.write(0));
        });
    }
}

pub(crate) use imp::{map, overlap, stream, threads};
