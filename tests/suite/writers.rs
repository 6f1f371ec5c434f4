//! What is written reads back as it was, and `convert` writes a whole file or none.

use std::fs;
use std::path::Path;

use num_complex::Complex64;
use proptest::prelude::*;
use sparsescope::encoding::Preset;
use sparsescope::io::{Export, Exported};
use sparsescope::{ElementType, Encoding, Entry, Scalar, Shape, Storage, Tensor};

use crate::files::read;
use crate::random::{arrays, case, nonzeros, seeded};
use crate::tool::{ask, command};

fn written(export: Export, tensor: &Tensor, encoding: Option<&Encoding>) -> Option<Vec<u8>> {
    let mut file = Vec::new();
    export.write(&Exported { encoding, ..Exported::of(tensor) }, &mut file).ok().map(|()| file)
}

/// Any bit pattern of any type, in distinct cells of a matrix that may be vast.
fn extreme() -> impl Strategy<Value = Tensor> {
    let real = || prop_oneof![prop::num::f64::ANY, -9.0..9.0, (0..9).prop_map(f64::from)];
    let whole = (any::<i64>(), 0..64).prop_map(|(whole, shift)| whole >> shift);
    let entries = prop::collection::btree_map([0..5u64, 0..5u64], (whole, real(), real()), 0..12);
    let types = prop::sample::select(&ElementType::ALL[..]);
    (types, 0..59, entries).prop_map(|(element, spread, entries)| {
        let entries = entries.into_iter().map(|([row, column], (whole, re, im))| {
            let value = match element {
                _ if element.is_integer() => Scalar::Int(whole >> (64 - 8 * element.bytes())),
                _ if element.is_complex() => Scalar::Complex(Complex64::new(re, im)),
                _ => Scalar::Real(re),
            };
            Entry::new([row, column << spread], element.hold(value).unwrap())
        });
        Tensor::typed(Shape::new([5, 5u64 << spread]).unwrap(), element, entries).unwrap()
    })
}

/// Text tells -0 from 0, and takes NaN to equal NaN.
fn spelled(tensor: &Tensor, element: ElementType) -> Vec<String> {
    tensor.entries().map(|it| format!("{:?} {:?}", it.cell, element.hold(it.value))).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_survive_exactly(tensor in extreme()) {
        let element = tensor.element();
        for export in Export::ALL.into_iter().filter(|export| export.needs_entries()) {
            let Some(file) = written(export, &tensor, None) else {
                prop_assert!(export == Export::Frostt && element.is_complex());
                continue;
            };
            let back = read(&file, "a").unwrap();
            prop_assert_eq!(back.shape(), tensor.shape());
            prop_assert_eq!(spelled(&back, element), spelled(&tensor, element), "{:?}", export);
            prop_assert!(back.is_empty() || back.element().is_integer() == element.is_integer());
        }
    }

    #[test]
    fn any_storage_reads_back(case in case()) {
        for export in Export::ALL.into_iter().filter(|export| export.needs_entries()) {
            let Some(file) = written(export, &case.tensor, Some(&case.encoding)) else {
                prop_assert_ne!(export, Export::Json);
                continue;
            };
            let back = read(&file, "a").unwrap();
            prop_assert_eq!(back.shape(), case.tensor.shape());
            prop_assert_eq!(nonzeros(&back), nonzeros(&case.tensor), "{:?}", export);
        }
    }

    #[test]
    fn each_format_of_scipy_reads_back(case in case()) {
        let tensor = case.tensor.resized(Shape::new([6, 6]).unwrap());
        for name in ["coo", "csr", "csc", "bsr:2x3", "bsr:1x2", "bsr:3x1", "dia"] {
            let encoding = Preset::named(name).unwrap().encoding(2).unwrap();
            let back = read(&written(Export::Npz, &tensor, Some(&encoding)).unwrap(), "a").unwrap();
            prop_assert_eq!(nonzeros(&back), nonzeros(&tensor), "{}", name);
        }
    }

    #[test]
    fn an_encoding_reads_back(case in case()) {
        for export in [Export::Encoding, Export::Encoding2022] {
            if let Some(text) = written(export, &case.tensor, Some(&case.encoding)) {
                let back: Encoding = String::from_utf8(text).unwrap().parse().unwrap();
                let storage = Storage::build(&case.tensor, &back).unwrap();
                prop_assert_eq!(arrays(&storage), arrays(&case.storage()));
            }
        }
    }

    #[test]
    fn a_programs_constant_reads_back(tensor in extreme()) {
        let program = String::from_utf8(written(Export::Mlir, &tensor, None).unwrap()).unwrap();
        prop_assume!(!tensor.is_empty());
        let start = program.find("%entries =").unwrap();
        let back = read(&program.as_bytes()[start..program.find("%tensor =").unwrap()], "").unwrap();
        prop_assert_eq!(spelled(&back, back.element()), spelled(&tensor, tensor.element()));
    }
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_failed_conversion_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old.tns"), folder.path().join("new.tns.gz"));
    fs::write(&old, "precious").unwrap();
    // The last of these fails only after most of the file has been written.
    let late = format!("# FROSTT\n{}1 1 300\n", "1 1 1\n".repeat(200_000));
    for (input, element) in [("[[1, 2], [3]]", "f64"), ("[[1j]]", "complex<f64>"), (&late, "i8")] {
        for out in [&old, &new] {
            let answer = ask(&["convert", "-", out.to_str().unwrap(), "-t", element], input);
            assert!(answer.get("error").is_some(), "{answer}");
            assert_eq!(fs::read_to_string(&old).unwrap(), "precious");
            assert_eq!(files_in(folder.path()), 1);
        }
    }
}

#[test]
fn a_file_can_be_converted_onto_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx.gz");
    let name = path.to_str().unwrap();
    fs::write(&path, "[[0, 2], [3, 0]]").unwrap();
    command(&["convert", name, name, "-f", "csc"], "").assert().success();
    let back = read(&fs::read(&path).unwrap(), name).unwrap();
    assert_eq!(back.entries().collect::<Vec<_>>(), [Entry::new([1, 0], 3), Entry::new([0, 1], 2)]);
    assert_eq!(files_in(folder.path()), 1);
}

#[test]
fn code_is_written_for_scipy_and_pytorch() {
    let code = |(kind, format)| {
        let mut command = command(&["convert", "-", "-", "--as", kind, "-f", format], "[[0, 1.5]]");
        String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
    };
    let all = [("scipy", "csr"), ("pytorch", "csc"), ("pytorch", "coo"), ("mlir", "csr")].map(code);
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn code_names_its_own_file_and_the_data_that_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let big = format!("[{}]", "1, ".repeat(5000));
    for (name, wanted) in
        [("it's v1.2.mlir", r"mlir-opt 'it'\''s v1.2.mlir'"), ("a.b.py", "(\"a.b.npz\")")]
    {
        let path = folder.path().join(name);
        let mut convert = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sparsescope"));
        let done = convert.args(["convert", "-"]).arg(&path).write_stdin(&*big).assert().success();
        assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("loads its entries"));
        assert!(std::fs::read_to_string(path).unwrap().contains(wanted), "{name}");
    }
}
