//! Work on all cores natively, and in turn on wasm32, which has no threads.

#[cfg(not(target_arch = "wasm32"))]
mod imp {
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
        items.into_iter().map(job).collect()
    }

    pub fn overlap<R>(work: impl FnOnce(), meanwhile: impl FnOnce() -> R) -> R {
        work();
        meanwhile()
    }
}

pub(crate) use imp::{map, overlap, threads};
