//! Reading tensors. Readers take any [`Read`], stream it, and never trust a header with memory.

mod body;
mod frostt;
mod lines;
mod literal;
mod matrix_market;

use std::io::{Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};

use self::lines::Text;
use crate::error::{Error, Result, refuse};
use crate::limits::{MAX_LINE, MemoryLimit};
use crate::tensor::Tensor;
use crate::words::count;

/// A tensor, and the report of how it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    /// The tensor.
    pub tensor: Tensor,
    /// What kind of file it was and what was done to it, a sentence each.
    pub notes: Vec<String>,
}

/// Reads Matrix Market, FROSTT or a literal, gzipped or not.
///
/// The content decides the kind of file. Only FROSTT, which has no banner, needs a `name` that
/// ends in `.tns` or `.tns.gz`, or a first comment that mentions FROSTT.
///
/// ```
/// let file = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 5\n2 1 7\n";
/// let loaded = sparsescope::io::read(file.as_bytes(), "a.mtx", Default::default())?;
/// assert_eq!(loaded.tensor.len(), 3);
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub fn read(mut source: impl Read, name: &str, limit: MemoryLimit) -> Result<Loaded> {
    let mut magic = Vec::new();
    source.by_ref().take(2).read_to_end(&mut magic).map_err(unreadable)?;
    let is_gzip = magic == [0x1f, 0x8b];
    let source = Cursor::new(magic).chain(source);
    let bytes: Box<dyn Read> =
        if is_gzip { Box::new(MultiGzDecoder::new(source)) } else { Box::new(source) };
    let mut decoded = decoded(bytes);

    let mut loaded = read_text(Text::new(&mut decoded)?, name, limit)?;
    if is_gzip {
        loaded.notes.push("Decompressed from gzip.".to_owned());
    }
    match loaded.tensor.explicit_zeros() {
        0 => {}
        zeros => loaded.notes.push(format!("Kept {}.", count(zeros as u64, "explicit zero"))),
    }
    Ok(loaded)
}

/// Reads a whole text of at most 16 MiB, such as a program.
pub fn read_to_string(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    decoded(source).take(MAX_LINE as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_LINE {
        refuse!("the text is longer than the limit of 16 MiB");
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads a literal such as `[[1, 0], [0, 2]]`.
impl std::str::FromStr for Tensor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        literal::parse(text.as_bytes(), MemoryLimit::default()).map(|loaded| loaded.tensor)
    }
}

fn read_text(mut text: Text, name: &str, limit: MemoryLimit) -> Result<Loaded> {
    text.skip_blank_lines()?;
    let start = text.ahead().trim_ascii_start();
    let first_line =
        start[..start.len().min(200)].split(|byte| *byte == b'\n').next().unwrap_or_default();
    let first_line = String::from_utf8_lossy(first_line).to_ascii_lowercase();
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches(".gz");
    let stray = |what: &str| Err(Error::new(format!("this is {what}")));
    match () {
        () if start.is_empty() => refuse!("there is nothing to read: the input is empty"),
        () if matrix_market::is_banner(&first_line) => matrix_market::read(text, limit),
        () if ["<!doctype", "<html", "<head", "<?xml"]
            .iter()
            .any(|tag| first_line.starts_with(tag)) =>
        {
            stray(
                "an HTML page, not a tensor; the download probably failed, so fetch the raw file again",
            )
        }
        () if first_line.starts_with("version https://git-lfs") => {
            stray("a Git LFS pointer, not the file itself; run `git lfs pull` to fetch the file")
        }
        () if start.starts_with(b"PK\x03\x04") || start.get(257..262) == Some(b"ustar") => {
            stray("an archive; unpack it and open the .mtx or .tns file inside")
        }
        () if literal::starts(start) => text.whole(limit, |all| literal::parse(all, limit)),
        () if name.ends_with(".tns")
            || (first_line.starts_with('#') && first_line.contains("frostt")) =>
        {
            frostt::read(text, limit)
        }
        () => Err(text.error_ahead(if name.ends_with(".mtx") {
            "expected a banner such as `%%MatrixMarket matrix coordinate real general`"
        } else {
            "expected a `%%MatrixMarket` banner or a literal such as `[[1, 0], [0, 2]]`; \
             FROSTT needs a name that ends in .tns, or `# FROSTT` as its first line"
        })),
    }
}

fn unreadable(error: std::io::Error) -> Error {
    Error::new(match error.kind() {
        std::io::ErrorKind::UnexpectedEof => {
            "the data ends early; the download was probably cut short".to_owned()
        }
        _ => format!("the data could not be read: {error}"),
    })
}
