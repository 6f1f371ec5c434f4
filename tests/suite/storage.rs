//! Properties of the storage algorithms, for any tensor and encoding.

use proptest::prelude::*;
use sparsescope::storage::Array;
use sparsescope::tensor::Random;
use sparsescope::{
    CoordinateList, ElementType, Encoding, Entry, Inserter, MemoryLimit, Scalar, Shape, Storage,
    Tensor,
};

use crate::random::{Case, arrays, case, nonzeros, seeded};

const LIMIT: MemoryLimit = MemoryLimit::PAGE;

/// The entries that a storage holds, without its padding, in its order.
fn entries_of(storage: &Storage) -> Vec<Entry> {
    let mut entries = Vec::new();
    storage.for_each(&mut (), |cell, slot, _| {
        if !storage.is_padding(Array::Values, slot as u64) {
            entries.push(Entry::new(cell, storage.values().get(slot)));
        }
    });
    entries
}

/// Inserts the entries of some storage, and then tries 11 in one more cell.
pub fn inserted(built: &Storage, extra: Option<&[u64]>) -> sparsescope::Result<Storage> {
    let mut inserter =
        Inserter::new(built.shape(), built.encoding(), built.element(), LIMIT, &mut ()).unwrap();
    for Entry { cell, value } in entries_of(built) {
        inserter.insert(&cell, value, &mut ()).unwrap();
    }
    extra.and_then(|cell| inserter.insert(cell, 11.into(), &mut ()).ok());
    inserter.finish(&mut ())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn building_then_enumerating_gives_the_same_nonzeros(case in case()) {
        prop_assert_eq!(nonzeros(&case.storage().to_tensor(&mut ())), nonzeros(&case.tensor));
    }

    #[test]
    fn predicted_bytes_equal_built_bytes(Case { tensor, encoding, .. } in case()) {
        let list = CoordinateList::new(&tensor, &encoding, tensor.element(), LIMIT, &mut ()).unwrap();
        let storage = list.build(&mut ()).unwrap();
        let bits = [encoding.pos_width().bits(), encoding.crd_width().bits(), tensor.element().bytes() * 8];
        let bytes = Array::all(&encoding).into_iter().map(|array| storage.len(array) * u64::from(bits[array.sort()] / 8));
        prop_assert_eq!(list.cost().bytes(), bytes.sum::<u64>() as u128);
    }

    #[test]
    fn watching_changes_nothing(case in case()) {
        let (tensor, mut events) = (&case.tensor, Vec::new());
        let list = CoordinateList::new(tensor, &case.encoding, tensor.element(), LIMIT, &mut events).unwrap();
        prop_assert_eq!(list.build(&mut events).unwrap(), case.storage());
    }

    #[test]
    fn locating_finds_the_value_of_a_cell(case in case()) {
        let storage = case.storage();
        let slots = storage.locate(&case.cell, &mut ()).unwrap().into_iter();
        let found: i64 = slots.map(|slot| storage.values().get(slot).to_whole().unwrap()).sum();
        prop_assert_eq!(found, nonzeros(&case.tensor).remove(&case.cell).unwrap_or(0));
    }

    #[test]
    fn inserting_in_order_equals_building(case in case()) {
        prop_assert_eq!(inserted(&case.storage(), None), Ok(case.storage()));
    }

    #[test]
    fn converting_equals_building_from_what_is_read_back(case in case()) {
        let storage = case.storage();
        let converted = storage.convert(&case.other, LIMIT, &mut ()).ok();
        let built = Storage::build(&storage.to_tensor(&mut ()), &case.other).ok();
        prop_assert_eq!(converted.as_ref().map(arrays), built.as_ref().map(arrays));
    }

    #[test]
    fn setting_a_cell_equals_building_with_it(case in case()) {
        let repeats = case.tensor.entries().filter(|entry| entry.cell == case.cell).count();
        prop_assume!(repeats < 2 || case.encoding.first_nonunique().is_none());
        let set = case.storage().with_cell(&case.cell, 11.into(), LIMIT, &mut ()).ok();
        let built = Storage::build(&case.tensor.with_cell(&case.cell, Some(11.into())).unwrap(), &case.encoding).ok();
        prop_assert_eq!(set, built);
    }

    #[test]
    fn multiplying_equals_the_dense_product(case in case().prop_filter("matrices", |case| case.cell.len() == 2)) {
        let shape = case.tensor.shape();
        let x: Vec<Scalar> = (1..=shape[1] as i64).map(Scalar::Int).collect();
        let mut want = vec![Some(0); shape[0] as usize];
        for (cell, value) in nonzeros(&case.tensor) {
            *want[cell[0] as usize].get_or_insert(0) += value * (cell[1] as i64 + 1);
        }
        let y = case.storage().multiply(&x, &mut ()).unwrap();
        prop_assert_eq!(y.into_iter().map(Scalar::to_whole).collect::<Vec<_>>(), want);
    }

    #[test]
    fn an_encoding_reads_back_from_each_of_its_spellings(Case { encoding, .. } in case()) {
        let old = encoding.in_2022_syntax().ok().filter(|_| encoding.levels().iter().all(|level| !level.soa));
        for text in [encoding.to_string(), encoding.multiline()].into_iter().chain(old) {
            prop_assert_eq!(text.parse::<Encoding>().unwrap().canonical(), encoding.canonical());
        }
    }
}

/// Big enough for several batches and radix passes, and with keys of one word and of two.
#[test]
fn many_entries_are_stored_like_few() {
    let shapes = [
        (vec![900, 700], "csc"),
        (vec![900, 700], "bsr:3x2"),
        (vec![1 << 20, 1 << 20, 1 << 20], "csf"),
    ];
    for (sizes, format) in shapes {
        let shape = Shape::new(sizes).unwrap();
        let drawn =
            Random { density: 150_000.0 / shape.cells() as f64, shape, seed: 1 }.draw().unwrap();
        let stretched =
            Shape::new(drawn.shape().iter().map(|size| size * 60).collect::<Vec<_>>()).unwrap();
        let tensor: Tensor = drawn.resized(stretched);
        let storage = Storage::build(&tensor, &format.parse().unwrap()).unwrap();
        assert!(nonzeros(&storage.to_tensor(&mut ())) == nonzeros(&tensor), "{format}");
        assert!(inserted(&storage, None) == Ok(storage), "{format}");
    }
}

#[test]
fn only_the_total_of_duplicates_has_to_fit_a_dense_target() {
    let to_dense = |values: [i64; 3]| {
        let entries = values.map(|value| Entry::new([0, 0], value));
        let tensor = Tensor::new(Shape::new([1, 1])?, entries)?;
        let list = CoordinateList::new(&tensor, &"coo".parse()?, ElementType::I8, LIMIT, &mut ())?;
        list.into_storage()?.convert(&"dense".parse()?, LIMIT, &mut ())
    };
    assert_eq!(to_dense([100, 100, -100]).unwrap().values().get(0), Scalar::Int(100));
    assert!(to_dense([100, 100, 100]).unwrap_err().message.contains("add up to 300"));
}
