//! Sorting for short lists. Each use of the standard sort adds several kilobytes to the page's
//! download, so these share one.

use std::cmp::Ordering;

/// The items in the order of their keys. Equal ones keep their order.
pub(crate) fn sorted_by_key<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let keys: Vec<K> = items.iter().map(key).collect();
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    let order = order(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
    order.into_iter().filter_map(|at| items[at].take()).collect()
}

fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..len).collect();
    order.sort_by(|a, b| compare(*a, *b));
    order
}
