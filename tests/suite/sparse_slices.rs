//! `insert_slice` on sparse storage gives what it gives on a dense tensor.

use fastrand::Rng;
use proptest::prelude::*;
use sparsescope::encoding::{LevelKind, Property};
use sparsescope::tensor::Slice;
use sparsescope::words::join;
use sparsescope::{Encoding, Entry, MemoryLimit, Shape, Storage, Tensor};

use crate::programs::results;
use crate::random::{Case, arrays, case, nonzeros, seeded};

/// A slice inside a shape, and entries for about half of its cells.
fn patch(shape: &Shape, seed: u64) -> (Slice, Vec<Entry>) {
    let mut rng = Rng::with_seed(seed);
    let mut slice = Slice::solid(Vec::new(), Vec::new());
    for size in shape.iter() {
        let (offset, stride) = (rng.u64(..*size), rng.u64(1..4));
        slice.offsets.push(offset as i64);
        slice.strides.push(stride as i64);
        slice.sizes.push(rng.u64(1..=(size - offset).div_ceil(stride)));
    }
    let small = Shape::new(&slice.sizes[..]).unwrap();
    let entry = |flat| rng.bool().then(|| Entry::new(small.unflatten(flat), rng.i64(10..20)));
    let entries = (0..small.cells() as u64).filter_map(entry).collect();
    (slice, entries)
}

/// A program that inserts the patch into the tensor, whose type ends with `encoding`.
fn program(tensor: &Tensor, slice: &Slice, patch: &[Entry], encoding: &str) -> String {
    let [big, small] = [&tensor.shape()[..], &slice.sizes].map(|sizes| join(sizes, "x"));
    let constant = |entries: Vec<(&Vec<u64>, String)>| match &entries[..] {
        [] => "arith.constant dense<0>".to_owned(),
        _ => format!(
            "arith.constant sparse<[{}], [{}]>",
            join(entries.iter().map(|(cell, _)| format!("{cell:?}")), ", "),
            join(entries.iter().map(|(_, value)| value), ", ")
        ),
    };
    let old = constant(nonzeros(tensor).iter().map(|(cell, it)| (cell, it.to_string())).collect());
    let new = constant(patch.iter().map(|it| (&it.cell, it.value.to_string())).collect());
    let Slice { offsets, sizes, strides } = slice;
    format!(
        "%old = {old} : tensor<{big}xi32>
         %new = {new} : tensor<{small}xi32>
         %t = sparse_tensor.convert %old : tensor<{big}xi32> to tensor<{big}xi32{encoding}>
         %r = tensor.insert_slice %new into %t{offsets:?} {sizes:?} {strides:?}
             : tensor<{small}xi32> into tensor<{big}xi32{encoding}>
         return %r, %t : tensor<{big}xi32{encoding}>, tensor<{big}xi32{encoding}>"
    )
}

/// Whether no level limits how many children a parent has.
fn holds_any_tensor(encoding: &Encoding) -> bool {
    let levels = encoding.levels();
    levels.iter().enumerate().all(|(at, level)| match level.kind {
        LevelKind::Singleton => at > 0 && levels[at - 1].has(Property::Nonunique),
        kind => !matches!(kind, LevelKind::Structured { .. }),
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_arrays_are_those_of_the_patched_tensor(case in case(), seed: u64) {
        let (tensor, (slice, patch)) = (&case.tensor, patch(case.tensor.shape(), seed));
        let at = |element: &[u64]| -> Vec<u64> {
            let along = |(dim, k)| slice.offsets[dim] as u64 + k * slice.strides[dim] as u64;
            element.iter().enumerate().map(along).collect()
        };
        let small = Shape::new(&slice.sizes[..]).unwrap();
        let window: Vec<_> = (0..small.cells() as u64).map(|flat| at(&small.unflatten(flat))).collect();
        let kept = tensor.entries().filter(|entry| !window.contains(&entry.cell));
        let entries = kept.chain(patch.iter().map(|it| Entry::new(at(&it.cell), it.value)));
        let patched = Tensor::typed(tensor.shape().clone(), tensor.element(), entries).unwrap();
        // An encoding such as 2:4 cannot hold every tensor, and then both must refuse.
        let got = case.storage().with_slice(&slice, patch, MemoryLimit::default());
        let want = Storage::build(&patched, &case.encoding);
        prop_assert_eq!(got.as_ref().map(arrays).ok(), want.as_ref().map(arrays).ok());
    }

    #[test]
    fn a_program_gives_the_dense_result(Case { tensor, encoding, .. } in case(), seed: u64) {
        prop_assume!(holds_any_tensor(&encoding));
        let (slice, patch) = patch(tensor.shape(), seed);
        let [sparse, dense] = [&format!(", {encoding}"), ""]
            .map(|encoding| results(&program(&tensor, &slice, &patch, encoding), false));
        prop_assert_eq!(dense.len(), 2);
        prop_assert_eq!(sparse, dense);
    }
}

#[test]
fn the_shape_costs_nothing() {
    let size = 1 << 40;
    let entries = [Entry::new([0, 0], 1), Entry::new([7, size - 1], 2)];
    let tensor = Tensor::new(Shape::new([size; 2]).unwrap(), entries).unwrap();
    let dcsr = Storage::build(&tensor, &"dcsr".parse().unwrap()).unwrap();
    let odd_rows = Slice { offsets: vec![1, 0], sizes: vec![size / 2, size], strides: vec![2, 1] };
    let new = dcsr.with_slice(&odd_rows, [Entry::new([5, 6], 3)], MemoryLimit(1 << 20)).unwrap();
    let cells = [(vec![0, 0], 1), (vec![11, 6], 3)];
    assert_eq!(nonzeros(&new.to_tensor(&mut ())), cells.into());
}
