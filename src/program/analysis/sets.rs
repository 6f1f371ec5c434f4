//! The values that share a buffer under the decisions so far, and what speaks against one more.

use std::collections::BTreeMap;

use super::graph::{Graph, UseId};
use crate::program::ir::ValueId;

/// Why a use cannot be in place.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// The write would reach the buffer of a value that may not be written.
    Frozen {
        value: ValueId,
        write: UseId,
    },
    /// The iterations of a parallel loop would all write to one buffer.
    Race {
        write: UseId,
    },
    Conflict {
        read: UseId,
        write: UseId,
    },
}

/// Some values that share a buffer.
#[derive(Default)]
struct Set {
    values: Vec<ValueId>,
    /// Every use that reads, whatever was decided for it.
    reads: Vec<UseId>,
    /// The uses that write in place.
    writes: Vec<UseId>,
    frozen: Option<ValueId>,
}

pub struct Sets<'p> {
    pub graph: Graph<'p>,
    /// The key in `sets` of each value.
    keys: BTreeMap<ValueId, ValueId>,
    sets: BTreeMap<ValueId, Set>,
    pub in_place: Vec<bool>,
}

impl<'p> Sets<'p> {
    /// A set for each value.
    pub fn new(graph: Graph<'p>, is_frozen: impl Fn(&Graph, ValueId) -> bool) -> Self {
        let mut sets = BTreeMap::<ValueId, Set>::new();
        for (id, used) in graph.uses.iter().enumerate().rev() {
            for value in used.aliases.iter().map(|(alias, _)| *alias).chain([used.value]) {
                let frozen = is_frozen(&graph, value).then_some(value);
                let set = sets.entry(value).or_insert_with(|| Set {
                    values: vec![value],
                    frozen,
                    ..Set::default()
                });
                set.reads.extend((used.reads && value == used.value).then_some(id));
            }
        }
        let keys = sets.keys().map(|value| (*value, *value)).collect();
        Self { in_place: vec![false; graph.uses.len()], graph, keys, sets }
    }

    pub fn share(&self, a: ValueId, b: ValueId) -> bool {
        a == b || self.keys.get(&a).is_some_and(|key| self.keys.get(&b) == Some(key))
    }

    /// Whether anything writes to a value's buffer in place.
    pub fn is_written(&self, value: ValueId) -> bool {
        self.keys.get(&value).is_some_and(|key| !self.sets[key].writes.is_empty())
    }

    /// The values that share a buffer with this one.
    pub fn sharers(&self, value: ValueId) -> &[ValueId] {
        self.keys.get(&value).map_or(&[], |key| &self.sets[key].values)
    }

    /// Decides that a use is in place.
    pub fn join(&mut self, id: UseId) {
        self.in_place[id] = true;
        let mut keys = self.joined(id);
        keys.sort_by_key(|key| self.sets[key].values.len());
        let Some(key) = keys.pop() else { return };
        let mut all = self.sets.remove(&key).unwrap_or_default();
        for set in keys.iter().filter_map(|key| self.sets.remove(key)) {
            self.keys.extend(set.values.iter().map(|value| (*value, key)));
            all.values.extend(set.values);
            all.reads.extend(set.reads);
            all.writes.extend(set.writes);
            all.frozen = all.frozen.or(set.frozen);
        }
        all.writes.extend(self.graph.uses[id].writes.then_some(id));
        self.sets.insert(key, all);
    }

    /// What would go wrong if a use were in place. Each set is sound on its own, so only pairs
    /// from different sets, or with the use's own write, need to be looked at.
    pub fn obstacle(&self, id: UseId) -> Option<Obstacle> {
        let (graph, uses) = (&self.graph, &self.graph.uses);
        let sets: Vec<&Set> = self.joined(id).iter().map(|key| &self.sets[key]).collect();
        let own = uses[id].writes.then_some(id);
        let new_writes = |set: usize| {
            let others = sets.iter().enumerate().filter(move |(other, _)| *other != set);
            own.into_iter().chain(others.flat_map(|(_, other)| other.writes.iter().rev().copied()))
        };
        let frozen = |(at, set): (usize, &&Set)| {
            Some(Obstacle::Frozen { value: set.frozen?, write: new_writes(at).next()? })
        };
        let race = || {
            let is_read = sets.iter().any(|set| !set.reads.is_empty());
            let unchecked =
                sets.iter().filter(|set| set.reads.is_empty()).flat_map(|set| &set.writes);
            let write =
                own.iter().chain(unchecked).find(|write| is_read && graph.races(&uses[**write]));
            write.map(|write| Obstacle::Race { write: *write })
        };
        let conflict = |(at, set): (usize, &&Set)| {
            let mut pairs =
                new_writes(at).flat_map(|write| set.reads.iter().map(move |read| (*read, write)));
            let (read, write) =
                pairs.find(|(read, write)| graph.conflicts(&uses[*read], &uses[*write]))?;
            Some(Obstacle::Conflict { read, write })
        };
        let sets = || sets.iter().enumerate();
        sets().find_map(frozen).or_else(race).or_else(|| sets().find_map(conflict))
    }

    /// The keys of the sets that would become one.
    fn joined(&self, id: UseId) -> Vec<ValueId> {
        let used = &self.graph.uses[id];
        let values = [used.value].into_iter().chain(used.aliases.iter().map(|(alias, _)| *alias));
        let mut keys = Vec::new();
        for key in values.map(|value| self.keys[&value]) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }
}
