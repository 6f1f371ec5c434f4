//! Archives, binary files and the formats of other tools, whole and damaged.

use std::io::{Cursor, Write};

use sparsescope::io::{self, Bytes, Export, Exported, Loaded, Reading};
use sparsescope::{Entry, MemoryLimit, Remedy, Result, Shape, Storage, Tensor};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::files::{MATRIX, gzipped, read};

const SMALL: MemoryLimit = MemoryLimit(1 << 20);

/// Reads from a file and from a stream, which must agree.
fn open(bytes: &[u8], tensor: Option<&str>) -> Result<Loaded> {
    let reading = Reading { tensor: tensor.map(Into::into), ..Reading::default() };
    let loaded = io::open(Bytes::File(&mut Cursor::new(bytes)), "a", &reading, SMALL);
    assert_eq!(io::open(Bytes::Stream(&mut &*bytes), "a", &reading, SMALL), loaded);
    loaded
}

fn zipped<T: AsRef<[u8]>>(members: &[(&str, T)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(members: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, text) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(text.len() as u64);
        tar.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn npy(descr: &str, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), bytes]
        .concat()
}

fn npz(format: &str, arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let array = |bytes: &[u8]| npy("|i1", &format!("{},", bytes.len()), bytes);
    let mut members: Vec<_> = arrays.iter().map(|(name, bytes)| (*name, array(bytes))).collect();
    members.push(("format.npy", npy("|S4", "", format!("{format:\0<4}").as_bytes())));
    zipped(&members)
}

fn weights() -> Vec<u8> {
    let header = r#"{"a": {"dtype": "I8", "shape": [2, 2], "data_offsets": [0, 4]},
        "b": {"dtype": "BF16", "shape": [2], "data_offsets": [4, 8]}}"#;
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[0, 255, 3, 0, 0, 0, 0xc0, 0x3f]]
        .concat()
}

fn entries(loaded: Result<Loaded>) -> Vec<Entry> {
    loaded.unwrap().tensor.entries().collect()
}

#[test]
fn an_archive_gives_its_main_matrix_or_the_chosen_one() {
    let members = [("x/._x.mtx", "junk"), ("x/x_b.mtx", "[7]"), ("x/x.mtx", MATRIX), ("READ", "")];
    for archive in [zipped(&members), tarred(&members), gzipped(&tarred(&members))] {
        let loaded = open(&archive, None).unwrap();
        assert_eq!(Ok(loaded.tensor), read(MATRIX.as_bytes(), ""));
        assert_eq!(loaded.alternatives[0].label, "Open x/x_b.mtx");
        assert_eq!(entries(open(&archive, Some("x_b.mtx"))), [Entry::new([0], 7)]);
        assert!(open(&archive, Some("y")).unwrap_err().message.contains("no tensor `y`"));
    }
}

#[test]
fn one_of_several_weights_is_chosen() {
    let names = vec!["a".to_owned(), "b".to_owned()];
    assert_eq!(open(&weights(), None).unwrap_err().remedy, Some(Remedy::Choose(names)));
    let a = [Entry::new([0, 1], -1), Entry::new([1, 0], 3)];
    assert_eq!(entries(open(&weights(), Some("a"))), a);
    assert_eq!(entries(open(&weights(), Some("b"))), [Entry::new([1], 1.5)]);
}

#[test]
fn weights_in_an_archive_are_named_after_their_file() {
    let archive = zipped(&[("m.safetensors", weights())]);
    let names = ["m.safetensors/a", "m.safetensors/b"].map(String::from);
    assert_eq!(open(&archive, None).unwrap_err().remedy, Some(Remedy::Choose(names.to_vec())));
    let first = open(&archive, Some(&names[0])).unwrap();
    let other = first.alternatives[0].reading.tensor.as_deref();
    assert_eq!(entries(open(&archive, other)), [Entry::new([1], 1.5)]);
}

#[test]
fn arrays_of_several_chunks_are_read_whole() {
    let limit = MemoryLimit::default();
    // Rows of every length from none to more than a chunk, and zeros between the entries.
    let lens = [0, 3, 0, 0, 70_000, 1, 0, 65_532, 9, 0];
    let row = |(row, len): (u64, u64)| {
        (0..len).map(move |at| Entry::new([row, 2 * at], (row + at + 1) as i64))
    };
    let tensor =
        Tensor::new(Shape::new([10, 140_000]).unwrap(), (0..).zip(lens).flat_map(row)).unwrap();
    let read = |file: &[u8]| {
        let tensor = io::read(file, "a", limit).unwrap().tensor;
        assert!(tensor.is_in_order());
        Storage::build(&tensor, &"csr".parse().unwrap()).unwrap()
    };
    let wanted = Storage::build(&tensor, &"csr".parse().unwrap()).unwrap();
    for format in ["csr", "csc", "coo"] {
        let (encoding, mut file) = (Some(&format.parse().unwrap()), Vec::new());
        let (shape, element) = (tensor.shape(), tensor.element());
        let exported =
            Exported { stem: "a", shape, tensor: Some(&tensor), encoding, element, limit };
        Export::Npz.write(&exported, &mut file).unwrap();
        assert!(read(&file) == wanted, "{format}");
    }
    let mut cells = vec![0; 1_400_000];
    tensor.entries().for_each(|it| {
        cells[tensor.shape().flatten(&it.cell) as usize] = it.value.to_whole().unwrap()
    });
    let bytes: Vec<u8> = cells.iter().flat_map(|cell| cell.to_be_bytes()).collect();
    assert!(read(&npy(">i8", "10, 140000", &bytes)) == wanted);
}

#[test]
fn a_download_that_was_cut_anywhere_is_refused() {
    let files = [
        (gzipped(MATRIX.as_bytes()), None),
        (gzipped(&tarred(&[("x.mtx", MATRIX)])), None),
        (zipped(&[("x.mtx", MATRIX)]), None),
        (npy("<i2", "2,", &[1, 0, 2, 0]), None),
        (weights(), Some("a")),
    ];
    for (file, tensor) in files {
        open(&file, tensor).unwrap();
        for len in 9..file.len() {
            let error = open(&file[..len], tensor).unwrap_err();
            assert!(error.message.contains("cut short"), "{len} of {file:?}: {error}");
        }
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let huge =
        "%%MatrixMarket matrix coordinate real general\n9 9 1000000000000000\n1 1 1\n".as_bytes();
    let zeros = "0 0\n".repeat(1 << 19);
    let csr = |indptr: &[u8], indices: &[u8]| {
        let arrays = [("indptr.npy", indptr), ("indices.npy", indices)];
        npz("csr", &[&arrays[..], &[("shape.npy", &[2, 2]), ("data.npy", &[5, 6])]].concat())
    };
    let nested = (0..6).fold(MATRIX.as_bytes().to_vec(), |inner, _| gzipped(&inner));
    let deep = "[".repeat(10_000) + &"]".repeat(10_000);
    let refusals: [(Vec<u8>, &str); 19] = [
        (b"\n<!DOCTYPE html>\n<html>".into(), "HTML page"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        (b" \n".into(), "empty"),
        (b"BZh91AY".into(), "bzip2"),
        (huge.into(), "promises 1,000,000,000,000,000 entries"),
        (npy("<f8", "1000000000, 1000000", &[0; 8]), "cut short"),
        (npy("|O", "1,", &[0; 8]), "object dtype"),
        (gzipped(zeros.as_bytes()), "limit of 1 MiB"),
        (zipped(&[("a.csv", &zeros)]), "limit of 1 MiB"),
        (zipped(&[("xl/workbook.xml", "")]), "Excel"),
        (zipped(&[("model/data.pkl", "")]), "pickle"),
        (nested, "nest too deep"),
        (format!("dense<{deep}>").into(), "deep"),
        (format!("dense<{deep}> : tensor<1xi8>").into(), "expected a number"),
        (b"dense<1.0> : tensor<999999x999999xf32>".into(), "limit of 1 MiB"),
        (csr(&[0, 2, 1], &[0, 1]), "`indptr[2]` is 1"),
        (csr(&[1, 1, 2], &[0, 1]), "`indptr[0]` is 1"),
        (csr(&[0, 1, 2], &[0]), "`indices` has 1"),
        (csr(&[0, 1, 2], &[0, 2]), "(1, 2) is not a cell"),
    ];
    for (file, cause) in refusals {
        let error = open(&file, None).unwrap_err();
        assert!(error.message.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn constants_dlmc_and_vectors_are_read() {
    let vector = npz("gcxs", &[("shape.npy", &[3]), ("indices.npy", &[1]), ("data.npy", &[7])]);
    let files: [(&[u8], &str); 5] = [
        (&vector, "[0, 7, 0]"),
        (b"%c = arith.constant dense<7> : tensor<1x2xi64>", "[[7, 7]]"),
        (b"sparse<[[0, 1]], [1.5]> : tensor<2x2xf64>", "[[0, 1.5], [0, 0]]"),
        (b"dense<[[0, 1],\n[2, 0]]>", "[[0, 1], [2, 0]]"),
        (b"2, 2, 1\r\n0 0 1 \r\n1 \r\n", "[[0, 0], [0, 1]]"),
    ];
    for (file, literal) in files {
        let (got, want) = (read(file, "a.smtx").unwrap(), literal.parse::<Tensor>().unwrap());
        assert_eq!(got.shape(), want.shape());
        assert!(got.entries().eq(want.entries()), "{got:?}");
    }
    for (file, line) in [("2, 2, 1\n0 1 0\n1\n", 2), ("2, 2, 1\n0 1 1\n2\n", 3), ("1, 0, 1\n", 1)] {
        assert_eq!(read(file.as_bytes(), "a.smtx").unwrap_err().line(), Some(line));
    }
}
