//! The advisor's sizes against the arrays that are really built.

use proptest::prelude::*;
use serde_json::json;
use sparsescope::advisor::{Advice, Advisor, Candidate};
use sparsescope::storage::Array;
use sparsescope::{Entry, MemoryLimit, Shape, Storage, Tensor};

use crate::random::{case, seeded};
use crate::tool::{ask, command, list, text};

fn advise(tensor: &Tensor) -> Advice {
    let mut advisor = Advisor::new(tensor.clone().into(), tensor.element(), MemoryLimit::PAGE);
    while advisor.advance().unwrap() {}
    advisor.advice()
}

/// The bytes of the positions, coordinates and values, counted in the built arrays.
fn built_parts(storage: &Storage) -> [u128; 3] {
    let (encoding, mut parts) = (storage.encoding(), [0; 3]);
    let [positions, coordinates] = [encoding.pos_width(), encoding.crd_width()];
    let widths = [positions.bits() / 8, coordinates.bits() / 8, storage.element().bytes()];
    for array in Array::all(encoding) {
        parts[array.sort()] += u128::from(storage.len(array)) * u128::from(widths[array.sort()]);
    }
    parts
}

fn check_sizes(tensor: &Tensor) {
    let advice = advise(tensor);
    assert!(advice.candidates.is_sorted_by_key(|it| it.bytes) && advice.candidates.len() > 1);
    for Candidate { name, encoding, bytes, parts, padding, .. } in &advice.candidates {
        let storage = Storage::build(tensor, encoding.as_ref().unwrap())
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        let slots = 0..storage.len(Array::Values);
        let padded = slots.filter(|slot| storage.is_padding(Array::Values, *slot)).count();
        let built = built_parts(&storage);
        assert_eq!((*parts, *bytes, *padding), (built, built.iter().sum(), padded as _), "{name}");
    }
}

/// Tensors with sides that need more than 8 bits, or with more dimensions than can be permuted.
fn larger() -> impl Strategy<Value = Tensor> {
    let side = prop_oneof![1..40u64, 120..135u64, 250..262u64];
    let shape = prop_oneof![
        6 => prop::collection::vec(side, 2),
        1 => prop::collection::vec(1..4u64, 5..8),
    ];
    shape.prop_flat_map(|shape| {
        let cell: Vec<_> = shape.iter().map(|size| 0..*size).collect();
        prop::collection::vec(cell, 0..400).prop_map(move |cells| {
            let entries = cells.into_iter().map(|cell| Entry::new(cell, 1));
            Tensor::new(Shape::new(shape.clone()).unwrap(), entries).unwrap()
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases / 4, ..seeded() })]

    #[test]
    fn every_advised_size_equals_the_built_size(small in case(), large in larger()) {
        check_sizes(&small.tensor);
        check_sizes(&large);
    }
}

#[test]
fn formats_beyond_our_levels_have_the_sizes_of_their_arrays() {
    let advice =
        advise(&"[[1, 2, 0, 0], [2, 0, 0, 3], [0, 0, 0, 0], [0, 3, 0, 0]]".parse().unwrap());
    let parts = |name| advice.others.iter().find(|it| it.name == name).map(|it| it.parts);
    assert_eq!(parts("CSR of one triangle"), Some([5, 3, 3 * 8]));
    assert_eq!(parts("2:4, packed"), Some([0, 2, 8 * 8]));
    assert_eq!(parts("JDS"), Some([3, 5 + 4, 5 * 8]));
    assert_eq!(parts("HYB"), Some([0, 4 + 2 * 2, (4 + 2) * 8]));
    assert_eq!(parts("Sliced ELL 32"), Some([2, 64, 64 * 8]));
    assert_eq!(parts("Blocked ELL 4×4"), Some([0, 1, 16 * 8]));
}

#[test]
fn the_largest_shapes_are_ranked_without_overflow() {
    for rank in [1, 2, 3, 16] {
        let corners = [0, (1 << 62) - 1].map(|at| Entry::new(vec![at; rank], 1));
        let tensor = Tensor::new(Shape::new(vec![1 << 62; rank]).unwrap(), corners).unwrap();
        let best = &advise(&tensor).candidates[0];
        let storage = Storage::build(&tensor, best.encoding.as_ref().unwrap()).unwrap();
        assert_eq!(best.parts, built_parts(&storage));
    }
}

const BLOCKS: &str = "[[1, 2, 0, 0], [3, 4, 0, 0], [0, 0, 5, 6], [0, 0, 7, 8]]";

#[test]
fn pack_accepts_what_advise_prints() {
    let advice = ask(&["advise", "-", "--top", "3"], BLOCKS);
    assert_eq!(list(&advice["candidates"]).len(), 3);
    assert_eq!(advice["candidates"][0]["bytes"], json!(69));
    for candidate in list(&advice["candidates"]) {
        let packed = ask(&["pack", "-", "--format", text(&candidate["encoding"])], BLOCKS);
        assert_eq!(packed["bytes"], candidate["bytes"]);
    }
    let table = command(&["advise", "-"], BLOCKS).output().unwrap().stdout;
    assert!(String::from_utf8(table).unwrap().lines().nth(1).unwrap().starts_with("BSR 2×2"));
}
