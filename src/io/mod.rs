//! Reading and writing tensors. Readers stream, and never trust a header with memory.

mod archive;
mod arrays;
mod binary;
mod body;
mod capped;
mod constant;
mod export;
mod frostt;
mod lines;
mod literal;
mod matrix_market;
mod npy;
mod npz;
mod numbers;
mod reading;
mod safetensors;
mod share;
mod smtx;
mod table;

use std::io::{Cursor, Read, Seek};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub use self::export::{Export, Exported, Number, Slots};
use self::lines::Text;
pub use self::reading::{Alternative, Loaded, Reading, TableKind};
pub use self::share::{Share, ShareReader};
use crate::error::{Error, Result, refuse};
use crate::limits::{MAX_LINE, MemoryLimit};
use crate::tensor::Tensor;
use crate::words::count;

/// A file in which one can move about, as a zip archive needs.
pub trait File: Read + Seek {}
impl<T: Read + Seek> File for T {}

/// Where the bytes come from.
pub enum Bytes<'a> {
    /// From a pipe or a decompressor. A zip archive then has to be held whole.
    Stream(&'a mut dyn Read),
    /// From a file.
    File(&'a mut dyn File),
}

/// What the readers need besides the bytes.
#[derive(Clone, Copy)]
struct Job<'a> {
    name: &'a str,
    reading: &'a Reading,
    limit: MemoryLimit,
    /// How many archives and compressions are around the bytes.
    depth: u8,
}

/// Reads any kind of file that we know, in the usual way. See [`open`].
///
/// ```
/// let file = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 5\n2 1 7\n";
/// let loaded = sparsescope::io::read(file.as_bytes(), "a.mtx", Default::default())?;
/// assert_eq!(loaded.tensor.len(), 3);
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub fn read(mut source: impl Read, name: &str, limit: MemoryLimit) -> Result<Loaded> {
    open(Bytes::Stream(&mut source), name, &Reading::default(), limit)
}

/// Reads a tensor. The content decides the kind of file; only FROSTT and DLMC's matrices, which
/// have no mark of their own, need a `name` that ends in `.tns` or `.smtx`.
pub fn open(bytes: Bytes, name: &str, reading: &Reading, limit: MemoryLimit) -> Result<Loaded> {
    dispatch(bytes, Job { name, reading, limit, depth: 0 }).map(Loaded::with_zeros_noted)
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

/// Reads a literal such as `[[1, 0], [0, 2]]`.
impl std::str::FromStr for Tensor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        literal::parse(text.as_bytes(), MemoryLimit::default()).map(|loaded| loaded.tensor)
    }
}

impl Loaded {
    fn with_zeros_noted(self) -> Self {
        match self.tensor.explicit_zeros() {
            0 => self,
            zeros => self.noting(format!("Kept {}.", count(zeros as u64, "explicit zero"))),
        }
    }
}

fn dispatch(mut bytes: Bytes, job: Job) -> Result<Loaded> {
    if job.depth > 4 {
        refuse!("the archives nest too deep; unpack the file first");
    }
    let mut start = Vec::new();
    bytes.reader().take(512).read_to_end(&mut start).map_err(unreadable)?;
    let is_safetensors = safetensors::starts(&start);
    match &mut bytes {
        Bytes::File(file) if start.starts_with(b"PK\x03\x04") => return archive::zip(*file, job),
        Bytes::File(file) if is_safetensors => {
            return file.rewind().map_err(unreadable).and_then(|()| safetensors::read(bytes, job));
        }
        _ => {}
    }
    let all = &mut Cursor::new(&start).chain(bytes.reader());
    let foreign = [
        (&b"BZh9"[..], "bzip2"),
        (b"\xfd7zXZ", "xz"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
        (b"7z\xbc\xaf", "7-Zip"),
    ];
    match () {
        () if start.starts_with(&[0x1f, 0x8b]) => {
            let mut inflated = capped::Capped::new(MultiGzDecoder::new(all), job.limit);
            let inner = Job { depth: job.depth + 1, ..job };
            let loaded = dispatch(Bytes::Stream(&mut inflated), inner)?;
            // The checksum is at the very end.
            std::io::copy(&mut inflated, &mut std::io::sink()).map_err(unreadable)?;
            Ok(loaded.noting("Decompressed from gzip."))
        }
        () if start.get(257..262) == Some(b"ustar") => archive::tar(all, job),
        () if start.starts_with(b"PK\x03\x04") => {
            let mut whole = Vec::new();
            capped::Capped::new(all, job.limit).read_to_end(&mut whole).map_err(unreadable)?;
            archive::zip(&mut Cursor::new(whole), job)
        }
        () if start.starts_with(npy::MAGIC) => npy::read(all, job.limit),
        () if is_safetensors => safetensors::read(Bytes::Stream(all), job),
        () if start.starts_with(b"MATLAB ") || start.starts_with(b"\x89HDF") => {
            refuse!("this is a MATLAB or HDF5 file; save the tensor as Matrix Market, .npz or CSV")
        }
        () => match foreign.iter().find(|(magic, _)| start.starts_with(magic)) {
            Some((_, name)) => {
                refuse!("this is compressed with {name}; unpack it first, or use gzip or zip")
            }
            None => read_text(Text::new(&mut decoded(all))?, job),
        },
    }
}

fn read_text(mut text: Text, job: Job) -> Result<Loaded> {
    text.skip_blank_lines()?;
    let start = text.ahead().trim_ascii_start();
    let first_line =
        start[..start.len().min(200)].split(|byte| *byte == b'\n').next().unwrap_or_default();
    let first_line = String::from_utf8_lossy(first_line).to_ascii_lowercase();
    let (name, limit) = (job.name.to_ascii_lowercase(), job.limit);
    let name = name.trim_end_matches(".gz");
    match () {
        () if start.is_empty() => refuse!("there is nothing to read: the input is empty"),
        () if matrix_market::is_banner(&first_line) => matrix_market::read(text, limit),
        () if ["<!doctype", "<html", "<head", "<?xml", "<!--"]
            .iter()
            .any(|tag| first_line.starts_with(tag)) =>
        {
            refuse!(
                "this is an HTML page, not a tensor; the download probably failed, so fetch the raw file again"
            )
        }
        () if first_line.starts_with("version https://git-lfs") => {
            refuse!(
                "this is a Git LFS pointer, not the file itself; run `git lfs pull` to fetch the file"
            )
        }
        () if start.starts_with(b"{") => arrays::read(text, limit),
        () if constant::starts(start) => text.whole(limit, |all| constant::parse(all, limit)),
        () if literal::starts(start) => text.whole(limit, |all| literal::parse(all, limit)),
        () if name.ends_with(".tns")
            || (first_line.starts_with('#') && first_line.contains("frostt")) =>
        {
            frostt::read(text, limit)
        }
        () if name.ends_with(".smtx") => smtx::read(text, limit),
        () if name.ends_with(".mtx") => Err(text.error_ahead(
            "expected a banner such as `%%MatrixMarket matrix coordinate real general`",
        )),
        () if start[..start.len().min(512)].contains(&0) => {
            refuse!("this is a binary file of a kind that we do not know")
        }
        () => table::read(text, job),
    }
}

impl Bytes<'_> {
    /// The bytes from here on.
    pub fn reader(&mut self) -> &mut dyn Read {
        match self {
            Self::Stream(stream) => stream,
            Self::File(file) => file,
        }
    }
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

fn unreadable(error: std::io::Error) -> Error {
    error.downcast().unwrap_or_else(|error: std::io::Error| {
        Error::new(match error.kind() {
            std::io::ErrorKind::UnexpectedEof => {
                "the data ends early; the download was probably cut short".to_owned()
            }
            _ => format!("the data could not be read: {error}"),
        })
    })
}
