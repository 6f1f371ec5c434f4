//! Files as people have them.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use num_complex::Complex64;
use serde_json::Value;
use sparsescope::io::{Share, ShareReader};
use sparsescope::{ElementType, MemoryLimit, Tensor, io};

use crate::tool::{Verdict, accepted, ask, check_cases, list, refused_at, same, text};

pub const MATRIX: &str =
    "%%MatrixMarket matrix coordinate real general\n% note\n2 3 2\n1 3 1.5\n2 1 -2\n";

pub fn read(bytes: &[u8], name: &str) -> sparsescope::Result<Tensor> {
    io::read(bytes, name, MemoryLimit::default()).map(|loaded| loaded.tensor)
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn sample_files_are_read_or_refused() {
    check_cases("files/expected.jsonl", |case| sample("tests/files", case));
}

fn sample(folder: &str, case: &Value) -> Verdict {
    let answer = ask(&["pack", &format!("{folder}/{}", text(&case["file"])), "-f", "coo"], "");
    if case["refuse"] == true {
        return refused_at(&answer, &case["line"]);
    }
    let answer = accepted(answer)?;
    let real = |part: &Value| part.as_f64().unwrap_or_else(|| text(part).parse().unwrap());
    let mut cells = BTreeMap::<Vec<u64>, Complex64>::new();
    for (slot, value) in list(&answer["values"]).iter().map(list).enumerate() {
        let cell = list(&answer["coordinates"]).iter().map(|level| level[slot].as_u64().unwrap());
        *cells.entry(cell.collect()).or_default() +=
            Complex64::new(real(&value[0]), value.get(1).map_or(0.0, real));
    }
    same(&answer["shape"], &case["shape"])?;
    same(
        &cells.values().filter(|value| **value != Complex64::ZERO).count().into(),
        &case["nonzeros"],
    )?;

    let weight = |cell: &[u64]| {
        let terms = (1..).zip(cell).map(|(dim, at)| (dim * dim * 31 + at % 97) * (at % 97));
        (1 + terms.sum::<u64>() % 97) as f64
    };
    let finite = cells.iter().filter(|(_, value)| value.is_finite());
    let got: Complex64 = finite.map(|(cell, value)| value * weight(cell)).sum();
    let want = Complex64::new(real(&case["checksum"][0]), real(&case["checksum"][1]));
    let is_close = (got - want).norm() <= 1e-9 * want.norm().max(1.0);
    is_close.then_some(()).ok_or(format!("checksum: got {got}, want {want}"))
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let utf16 = [0xfeff].into_iter().chain(MATRIX.encode_utf16()).flat_map(u16::to_le_bytes);
    let (head, tail) = MATRIX.as_bytes().split_at(60);
    let variants = [
        MATRIX.replace('\n', "\r\n").into_bytes(),
        MATRIX.replace('\n', "\r").into_bytes(),
        MATRIX.replace('\n', "  \n\n").replace(' ', "\t").into_bytes(),
        format!("\u{feff}{}", MATRIX.trim_end()).into_bytes(),
        utf16.collect(),
        [gzipped(head), gzipped(tail)].concat(),
    ];
    for variant in variants {
        assert_eq!(read(&variant, "a"), read(MATRIX.as_bytes(), "a"), "{variant:?}");
    }
}

#[test]
fn a_fault_far_into_a_file_has_its_line() {
    let lines = "1 1 0.123456789\n".repeat(300_000);
    let file =
        format!("%%MatrixMarket matrix coordinate real general\n2 2 600001\n{lines}1 x 1\n{lines}");
    assert_eq!(read(file.as_bytes(), "a.mtx").unwrap_err().line(), Some(300_003));
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb = gzipped("1 1 1\n".repeat(1 << 20).as_bytes());
    let error = io::read(&bomb[..], "a.tns.gz", MemoryLimit(1 << 20)).unwrap_err();
    assert!(error.message.contains("1 MiB"), "{error}");
    let refusals = [
        ("[".repeat(10_000), "a", "16"),
        (format!("{}1", "1 ".repeat(17)), "a.tns", "16"),
        ("1".repeat(17 << 20), "a.tns", "16 MiB"),
    ];
    for (text, name, limit) in refusals {
        let error = read(text.as_bytes(), name).unwrap_err();
        assert!(error.message.contains(limit), "{error}");
    }
}

#[test]
fn whole_numbers_stay_whole_however_they_are_written() {
    for first in ["1000000000000001", "+5", "5"] {
        let file = format!("1 {first}\n2 9007199254740993\n3 5\n4 7");
        let tensor = read(file.as_bytes(), "a.tns").unwrap();
        assert_eq!(tensor.element(), ElementType::I64, "{first}");
        assert_eq!(tensor.entries().nth(1).unwrap().value, 9_007_199_254_740_993.into());
    }
}

/// Each share goes through bytes, as it does on its way between workers.
fn read_in_shares(text: &str, name: &str, all: u64) -> Option<sparsescope::Result<io::Loaded>> {
    let (file, limit) = (&mut Cursor::new(text), MemoryLimit::default());
    let mut shares = Vec::new();
    for nth in 0..all {
        let mut reader = ShareReader::new(file, name, [nth, all], limit)?;
        let wanted = reader.wanted();
        for bytes in text.as_bytes()[wanted.start as usize..wanted.end as usize].chunks(99_991) {
            let share = reader.push(bytes.len(), |into| into.copy_from_slice(bytes)).ok()?;
            shares.extend(share.and_then(|share| Share::from_bytes(&share.into_bytes())));
        }
    }
    Some(Share::join(file, name, shares, limit))
}

#[test]
fn shares_join_to_what_one_reader_finds() {
    const LINES: u64 = 80_000;
    let line =
        |n: u64| format!("{} {} {}\r\n", n % 991 + 1, n * n % 997 + 1, n * 7919 % 10_000_019);
    let body: String = (1..LINES).map(line).chain(["\n5 5 0.5".to_owned()]).collect();
    let mtx = |kind: &str, sizes: String| format!("%%MatrixMarket matrix {kind}\n%\n{sizes}\n");
    let files = [
        (mtx("coordinate integer symmetric", format!("999 999 {LINES}")) + &body, "a.mtx"),
        (
            mtx("array real general", "400 400".into()) + &"1.2345\n0.00000\n".repeat(80_000),
            "a.mtx",
        ),
        (format!("2 {LINES}\n999 999\n{body}"), "a.tns"),
        (format!("# note\n{body}"), "a.tns"),
        (format!("2 {}\n999 999\n{body}", LINES - 1), "a.tns"),
    ];
    let plainly = |loaded: io::Loaded| {
        let (tensor, element) = (&loaded.tensor, loaded.tensor.element());
        let entries: Vec<_> =
            tensor.entries().map(|it| (it.cell, element.hold(it.value))).collect();
        (tensor.shape().clone(), element, entries, loaded.notes)
    };
    for (text, name) in files {
        let alone = io::read(text.as_bytes(), name, MemoryLimit::default()).map(plainly);
        assert!(read_in_shares(&text, name, 3).unwrap().map(plainly) == alone, "{}", &text[..40]);
    }
    assert!(read_in_shares(&format!("{body}\n1 x 1\n"), "a.tns", 3).is_none());
}
