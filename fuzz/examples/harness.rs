//! One libFuzzer harness for every parser. `PARSER` names the one to run; see `run.py`.

#![no_main]

use std::io::{Cursor, Write};
use std::rc::Rc;
use std::sync::LazyLock;

use libfuzzer_sys::{Corpus, fuzz_target};
use sparsescope::encoding::{LevelExpr, Preset};
use sparsescope::io::{self, Bytes, Reading};
use sparsescope::program::{Budget, Run, Snippet, Study, Surroundings};
use sparsescope::session::Document;
use sparsescope::{CoordinateList, Encoding, MemoryLimit, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const LIMIT: MemoryLimit = MemoryLimit(1 << 20);

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER"));

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Some(outcome) = parse(&PARSER, bytes) else { return Corpus::Reject };
    if let Err(error) = outcome {
        assert!(!error.message.is_empty());
        assert!(error.place.is_none_or(|place| place.quote.get(place.mark.clone()).is_some()));
    }
    Corpus::Keep
});

/// `None` if the bytes belong to another parser, so that each spends its time on its own.
fn parse(parser: &str, bytes: &[u8]) -> Option<Result<()>> {
    let text = String::from_utf8_lossy(bytes);
    let file = |is_own: bool, name: &str| is_own.then(|| read(bytes, name));
    match parser {
        "mtx" => file(true, "a.mtx"),
        "frostt" => file(true, "a.tns"),
        "smtx" => file(true, "a.smtx"),
        "tables" => file(!bytes.contains(&b'['), "a.csv"),
        "literals" => file(bytes.contains(&b'['), "a"),
        "constants" => file(text.contains("dense") || text.contains("sparse"), "a"),
        "json" => file(bytes.starts_with(b"{"), "a"),
        "npy" => file(bytes.starts_with(b"\x93NUMPY"), "a"),
        "safetensors" => file(bytes.get(8) == Some(&b'{'), "a"),
        "archives" => {
            let is_tar = bytes.get(257..262) == Some(b"ustar");
            file(is_tar || bytes.starts_with(b"PK") || bytes.starts_with(b"\x1f\x8b"), "a")
        }
        "npz" => Some(read(&zipped(bytes)?, "a.npz")),
        "encodings" => Some(text.parse().map(|encoding| respell(&encoding))),
        "programs" => Some(study(&text)),
        "links" => Some(open(&text)),
        _ => panic!("there is no parser `{parser}`"),
    }
}

/// Reads a file, reads it in one of the other ways that are offered, and stores it.
fn read(bytes: &[u8], name: &str) -> Result<()> {
    let loaded = io::open(Bytes::File(&mut Cursor::new(bytes)), name, &Reading::default(), LIMIT)?;
    let tensor = &loaded.tensor;
    assert!(tensor.entries().all(|entry| tensor.shape().contains(&entry.cell)));
    if let Some(other) = loaded.alternatives.get(bytes.len() % 3) {
        io::open(Bytes::Stream(&mut &*bytes), name, &other.reading, LIMIT)?;
    }
    let coo = Preset::Coo.encoding(tensor.shape().rank())?;
    CoordinateList::new(tensor, &coo, tensor.element(), LIMIT, &mut ())?.build(&mut ()).map(drop)
}

/// A zip archive with right checksums. Each member is a name, `=`, its bytes and the byte 0xfe.
fn zipped(members: &[u8]) -> Option<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for member in members.split(|byte| *byte == 0xfe).take(12) {
        let Some(end) = member.iter().position(|byte| *byte == b'=') else { continue };
        zip.start_file(str::from_utf8(&member[..end]).ok()?, stored).ok()?;
        zip.write_all(&member[end + 1..]).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}

fn respell(encoding: &Encoding) {
    let again: Encoding = encoding.to_string().parse().expect("what is printed can be read");
    // As in MLIR, `i + (2 - s)` is printed without its brackets, and reads back regrouped.
    if !encoding.levels().iter().any(|level| matches!(level.expr, LevelExpr::Other(_))) {
        assert_eq!(again.canonical(), encoding.canonical());
    }
    let _ = encoding.in_2022_syntax();
}

fn study(text: &str) -> Result<()> {
    let study = Study::new(&Snippet::new(text))?;
    assert!(study.decisions().iter().all(|decision| !decision.why().is_empty()));
    study.bufferized();
    let budget = Budget { steps: 200, work: 5000 };
    Run::new(Rc::new(study), Surroundings { budget, ..Surroundings::default() });
    Ok(())
}

/// A link or, since its checksum keeps a fuzzer out, the JSON inside one.
fn open(text: &str) -> Result<()> {
    let document = Document::from_link(text).unwrap_or_else(|| Document::from_json(text))?;
    Document::from_link(&document.to_fragment()).expect("a link").expect("our own link opens");
    Ok(())
}
