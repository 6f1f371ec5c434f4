//! Random tensors and encodings for property tests.

use std::collections::BTreeMap;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsescope::encoding::{Level, LevelExpr, LevelKind, Preset, Property, Width};
use sparsescope::storage::keep_largest;
use sparsescope::{ElementType, Encoding, Entry, MemoryLimit, Scalar, Shape, Storage, Tensor};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// A tensor, two encodings that can store it, and one of its cells.
#[derive(Clone, Debug)]
pub struct Case {
    pub tensor: Tensor,
    pub encoding: Encoding,
    pub other: Encoding,
    pub cell: Vec<u64>,
}

impl Case {
    pub fn storage(&self) -> Storage {
        Storage::build(&self.tensor, &self.encoding).unwrap()
    }
}

pub fn case() -> impl Strategy<Value = Case> {
    let cell = |shape: &Vec<u64>| shape.iter().map(|size| 0..*size).collect::<Vec<_>>();
    let shape =
        prop_oneof![prop::collection::vec(1..7u64, 2), prop::collection::vec(1..5u64, 1..5)];
    let parts = shape.prop_flat_map(move |shape| {
        let entries = prop::collection::vec((cell(&shape), -2..9i64), 0..14);
        (entries, cell(&shape), Just(shape), any::<u64>())
    });
    parts.prop_filter_map(
        "an encoding does not suit the entries",
        |(entries, cell, shape, seed)| {
            let mut rng = Rng::with_seed(seed);
            let entries = entries.into_iter().map(|(cell, value)| Entry::new(cell, value));
            let element = rng.choice(ElementType::ALL)?;
            let (encoding, other) =
                (encoding(&mut rng, shape.len()), encoding(&mut rng, shape.len()));
            let mut tensor = Tensor::typed(Shape::new(shape).ok()?, element, entries).ok()?;
            if matches!(encoding.levels().last()?.kind, LevelKind::Structured { .. }) {
                tensor = keep_largest(&tensor, &encoding, MemoryLimit::default()).ok()?;
            }
            Storage::build(&tensor, &encoding).ok()?;
            Some(Case { tensor, encoding, other, cell })
        },
    )
}

/// A preset, or any levels in any order, some of them blocks.
pub fn encoding(rng: &mut Rng, rank: usize) -> Encoding {
    use LevelKind::*;
    loop {
        let mut exprs = Vec::new();
        for dim in 0..rank {
            let size = rng.u64(2..4);
            let blocks = [LevelExpr::Block(dim, size), LevelExpr::Offset(dim, size)];
            if rng.u8(..4) == 0 { exprs.extend(blocks) } else { exprs.push(LevelExpr::Dim(dim)) }
        }
        rng.shuffle(&mut exprs);
        let level = |expr| {
            let kind = rng
                .choice([Dense, Dense, Compressed, Compressed, LooseCompressed, Singleton])
                .unwrap();
            let taken = Property::ALL.into_iter().filter(|property| kind.takes(*property));
            taken.fold(Level::new(expr, kind), |level, property| {
                level.with(property, rng.u8(..4) == 0)
            })
        };
        let drawn = Encoding::new(rank, exprs.into_iter().map(level).collect());
        let preset = rng.choice(Preset::ALL).unwrap().encoding(rank);
        if let Ok(encoding) = if rng.u8(..3) == 0 { preset } else { drawn } {
            let mut width = || rng.choice(Width::STATED).unwrap();
            return encoding.with_widths(width(), width());
        }
    }
}

/// The sum of each cell whose sum is not zero.
pub fn nonzeros(tensor: &Tensor) -> BTreeMap<Vec<u64>, i64> {
    let mut sums = BTreeMap::new();
    for Entry { cell, value } in tensor.entries() {
        *sums.entry(cell).or_default() += Scalar::to_whole(value).unwrap();
    }
    sums.retain(|_, sum| *sum != 0);
    sums
}

/// The numbers of every array, without the marks of what is padding.
pub fn arrays(storage: &Storage) -> Vec<Vec<Scalar>> {
    let slots = |array| (0..storage.len(array)).map(|slot| storage.get(array, slot)).collect();
    sparsescope::storage::Array::all(storage.encoding()).into_iter().map(slots).collect()
}
