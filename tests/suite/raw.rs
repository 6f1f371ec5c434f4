//! Arrays that someone else made.

use proptest::prelude::*;
use sparsescope::encoding::{LevelMap, Spelling};
use sparsescope::storage::{Array, RawArrays};
use sparsescope::{Scalar, Shape};

use crate::random::{arrays, case, nonzeros, seeded};

/// The fault in the arrays of a 2 × 3 matrix, which are written with `|` between them.
fn fault(format: &str, numbers: &str) -> String {
    let encoding = Spelling::parse(format, Some(2)).unwrap().encoding;
    let parse = |array: &str| array.split_whitespace().map(|it| it.parse().unwrap()).collect();
    let raw =
        RawArrays(Array::all(&encoding).into_iter().zip(numbers.split('|').map(parse)).collect());
    let map = LevelMap::new(&encoding, &Shape::new([2, 3]).unwrap()).unwrap();
    let breach = raw.decode(&map, false).err();
    breach.map_or("none".to_owned(), |it| format!("{}[{}] {}", it.array, it.slot, it.reason))
}

#[test]
fn the_first_slot_at_fault_is_named() {
    let unordered = "(i, j) -> (i : dense, j : compressed(nonordered))";
    let cases = [
        ("csr", "0 2 3 | 0 2 1 | 5 6 7", "none"),
        ("csr", "1 2 3 | 0 2 1 | 5 6 7", "positions[1][0] is 1, but the first segment starts"),
        ("csr", "0 3 2 | 0 1 2 | 5 6 7", "positions[1][2] is 2, but it may not fall"),
        ("csr", "0 2 4 | 0 2 1 | 5 6 7", "positions[1][2] is 4, but the level has only 3"),
        ("csr", "0 3 | 0 1 2 | 5 6 7", "positions[1][2] is missing"),
        ("csr", "0 2 3 | 0 3 1 | 5 6 7", "coordinates[1][1] is 3, but `j` runs from 0 to 2"),
        ("csr", "0 2 3 | -1 2 1 | 5 6 7", "coordinates[1][0] is -1, but `j` runs"),
        ("csr", "0 2 3 | 0 1.5 1 | 5 6 7", "coordinates[1][1] is 1.5, not a whole"),
        ("csr", "0 2 3 | 2 0 1 | 5 6 7", "coordinates[1][1] is 0, but it follows 2"),
        (unordered, "0 2 3 | 2 0 1 | 5 6 7", "none"),
        ("csr", "0 2 3 | 2 2 1 | 5 6 7", "coordinates[1][1] is 2, but its segment has that"),
        ("csr", "0 2 3 | 0 2 1 | 5 6 7 8", "values[3] is one too many"),
        ("coo", "0 2 | 0 0 | 2 1 | 5 6", "coordinates[1][1] is 1, but it follows 2"),
        ("bsr", "0 1 | 1 | 5 6 7 0", "values[1] is 6, but its slot is padding"),
        ("dia", "0 1 | -2 | 0 0 0", "coordinates[0][0] is -2, but"),
    ];
    for (format, numbers, start) in cases {
        let fault = fault(format, numbers);
        assert!(fault.starts_with(start), "{format} {numbers}: {fault}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn our_arrays_decode_and_damaged_ones_stay_in_the_shape(
        case in case(),
        place: prop::sample::Index,
        number in prop_oneof![-2..9i64, any::<i64>()],
    ) {
        let map = LevelMap::new(&case.encoding, case.tensor.shape()).unwrap();
        let all = Array::all(&case.encoding).into_iter().zip(arrays(&case.storage()));
        let mut raw = RawArrays(all.collect());
        prop_assert_eq!(nonzeros(&raw.decode(&map, false).unwrap()), nonzeros(&case.tensor));

        let mut slots: Vec<&mut Scalar> = raw.0.values_mut().flatten().collect();
        prop_assume!(!slots.is_empty());
        **place.get_mut(&mut slots) = number.into();
        match raw.decode(&map, false) {
            Ok(tensor) => prop_assert!(tensor.entries().all(|it| tensor.shape().contains(&it.cell))),
            Err(breach) => prop_assert!(breach.slot <= raw.0[&breach.array].len() as u64),
        }
    }
}
