//! Tables as spreadsheets, pandas and R save them.

use proptest::prelude::*;
use sparsescope::io::{self, Bytes, Loaded, Reading};
use sparsescope::{MemoryLimit, Tensor};

use crate::files::read;
use crate::random::seeded;

fn open(text: &str, reading: &Reading) -> Loaded {
    io::open(Bytes::Stream(&mut text.as_bytes()), "", reading, MemoryLimit::default()).unwrap()
}

fn assert_reads(text: &str, literal: &str) {
    assert_eq!(read(text.as_bytes(), "a.csv"), literal.parse(), "{text:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases * 4, ..seeded() })]

    #[test]
    fn the_way_a_grid_was_saved_makes_no_difference(
        separator in prop::sample::select(&[",", ", ", ";", "\t", "   "]),
        end in prop::sample::select(&["\n", "\r\n", "\r", "\n\n"]),
        [title, header, labels, commas, quotes, blanks, margins, ended] in any::<[bool; 8]>(),
        code in 0..4,
    ) {
        let is_spaced = separator == "   ";
        let mut rows = vec![vec!["0", "1.5", "0"], vec!["-2", "0", "0"], vec!["0", "0", "2.5e-3"]];
        if labels && header {
            rows.iter_mut().zip(["north", "Süd", "e"]).for_each(|(row, name)| row.insert(0, name));
        }
        if header {
            rows.insert(0, ["region", "a", "b", "c"][usize::from(!labels)..].to_vec());
        }
        let empty = vec![""; rows[0].len()];
        if margins && !is_spaced {
            rows = [vec![empty.clone()], rows, vec![empty.clone(); 2]].concat();
        }
        if title {
            rows.insert(0, [&["Results"], &empty[1..]].concat());
        }
        let cell = |cell: &&str| {
            let cell = if blanks && !is_spaced && *cell == "0" { "" } else { cell };
            let cell = cell.replace('.', if commas && ";\t".contains(separator) { "," } else { "." });
            if quotes && !cell.is_empty() { format!("\"{cell}\"") } else { cell }
        };
        let lines = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(separator));
        let text = lines.collect::<Vec<_>>().join(end) + if ended { end } else { "" };
        let marked = format!("\u{feff}{text}");
        let bytes: Vec<u8> = match code {
            0 => text.clone().into(),
            1 => marked.into(),
            2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        let want = "[[0, 1.5, 0], [-2, 0, 0], [0, 0, 2.5e-3]]".parse::<Tensor>();
        prop_assert_eq!(read(&bytes, "a.csv"), want, "{:?}", text);
    }
}

#[test]
fn headers_labels_and_empty_rows() {
    let tables = [
        ",0,1\n0,5,0\n1,0,6\n",
        "   0  1\n0  5  0\n1  0  6\n",
        "\"V1\" \"V2\"\n\"1\" 5 0\n\"2\" 0 6\n",
        "\"\",\"V1\",\"V2\"\n\"1\",5,0\n\"2\",0,6\n",
        "Sales; by year, net\t\t\n\tq1\tq2\n2023\t5\t\n2024\t\t6\n",
        "\"Sales, net\",\n\"two\nlines\",\"a;b\"\n5,0\n0,6\n",
        "Sales, net;\n5;0\n0;6\n",
        "sep=;\n5;0\n0;6\n",
        "# a; b\n5 0\n# c, d\n0 6",
        ",row,col,value\n0,0,0,5\n1,1,1,6\n",
        "I;J;Weight\n1;1;5\n;;\n2;2;6\n",
    ];
    for table in tables {
        assert_reads(table, "[[5, 0], [0, 6]]");
    }
    assert_reads("1,2\n,\n3,4\n,\n", "[[1, 2], [0, 0], [3, 4]]");
    assert_reads("a,b\n,\n3,4\n", "[[0, 0], [3, 4]]");
    assert_reads("n,a\n,\nx,4\n", "[[0], [4]]");
    assert_reads("TRUE,FALSE\n", "[[1, 0]]");
    for header in ["col,row,value", "j,i,v", "target,source,weight", "dim1,dim0,data"] {
        assert_reads(&format!("{header}\n2,0,7\n"), "[[0, 0, 7]]");
    }
    assert_reads("1\n2\n", "[[1], [2]]");
    assert_reads("dim0 dim1 dim2\n1 1 2\n", "[[[0, 1]]]");
}

#[test]
fn what_could_be_misread_is_refused_at_its_line() {
    let nul = format!("{}1,2\x003\n", "1,2\n".repeat(200));
    let tables = [
        ("1;2\n1.234,5;2\n", 2),
        ("1,5;2\n1.234;2\n", 2),
        ("1,2\n\"1,234\",2\n", 2),
        ("1;2\n1 234;2\n", 2),
        ("1,2\n5%,2\n", 2),
        ("1,2\n(5),2\n", 2),
        ("1,2\n#DIV/0!,2\n", 2),
        ("1,2\n\n1,2,3\n", 3),
        ("1,2\n\"3,4\n", 2),
        ("a,b\nNA,1\n2,3\n", 2),
        ("row,col\n1,1\n1.5,2\n", 3),
        ("row,col\n-1,1\n", 2),
        (&nul, 201),
    ];
    for (table, line) in tables {
        let refusal = read(table.as_bytes(), "a.csv").map_err(|error| error.line());
        assert_eq!(refusal, Err(Some(line)), "{table:?}");
    }
}

#[test]
fn the_report_offers_the_other_readings() {
    let other = |text: &str, label: &str| {
        let offers = open(text, &Reading::default()).alternatives;
        let offer = offers.iter().find(|offer| offer.label == label).expect(label);
        Ok(open(text, &offer.reading).tensor)
    };
    assert_eq!(other("1,2,7\n", "Read as one entry per row"), "[[0, 7]]".parse());
    assert_eq!(other("i,j,v\n1,2,7\n", "Read as a grid"), "[[1, 2, 7]]".parse());
    assert_eq!(other("i,j,v\n1,1,7\n", "Count from 0"), "[[0, 0], [0, 7]]".parse());
    assert_eq!(other("x,1\ny,2\n", "Take the first row as data"), "[[1], [2]]".parse());
    assert_eq!(other("0,1,2\n5,0,6\n", "Take the first row as a header"), "[[5, 0, 6]]".parse());
    let notes = |text: &str| open(text, &Reading::default()).notes.join(" ");
    assert!(notes("1,234\t0\n0\t2,500\n").contains("thousands"));
    assert!(!notes("1,234\t0\n0\t0,500\n").contains("thousands"));
    assert!(notes(",\n1,2\n").contains("1 empty row at the start"));
    assert_eq!(
        open("Sales\n;a\nx;1,5\n", &Reading::default()).notes,
        [
            "A table with semicolons and decimal commas, read as a grid whose zeros are left out.",
            "Dropped 1 title row.",
            "Dropped the header.",
            "Dropped the column of labels."
        ]
    );
}
