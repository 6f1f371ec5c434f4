//! safetensors: a JSON header that lists dense tensors, and then their bytes. Pruned weights come so.

use std::io::{self, Read, SeekFrom};

use safetensors::Dtype as Stored;
use safetensors::tensor::Metadata;

use super::binary::{Class, Dtype};
use super::{Bytes, Job, Loaded, unreadable};
use crate::error::{Error, Result, quoted, refuse};
use crate::tensor::Shape;

/// The header's length, which the format limits to 100 MB, and then its opening brace.
pub(super) fn starts(start: &[u8]) -> bool {
    matches!(start, [_, _, _, ..6, 0, 0, 0, 0, b'{', ..])
}

pub(super) fn read(mut bytes: Bytes, job: Job) -> Result<Loaded> {
    let (mut len, mut header) = ([0; 8], Vec::new());
    bytes.reader().read_exact(&mut len).map_err(unreadable)?;
    bytes.reader().take(u64::from_le_bytes(len)).read_to_end(&mut header).map_err(unreadable)?;
    let metadata: Metadata =
        serde_json::from_slice(&header).map_err(|error| match error.is_eof() {
            true => unreadable(io::ErrorKind::UnexpectedEof.into()),
            false => Error::new(format!("this safetensors header is damaged: {error}")),
        })?;
    let mut names = metadata.offset_keys();
    names.retain(|name| metadata.info(name).is_some_and(|info| !info.shape.is_empty()));
    names.sort();
    let name = job.reading.choose(&names, None)?;
    let info = metadata.info(name).ok_or_else(|| Error::new("the tensor is missing"))?;
    let class = match info.dtype {
        Stored::BOOL | Stored::U8 | Stored::U16 | Stored::U32 | Stored::U64 => Class::Unsigned,
        Stored::I8 | Stored::I16 | Stored::I32 | Stored::I64 => Class::Signed,
        Stored::F16 | Stored::F32 | Stored::F64 => Class::Float,
        Stored::BF16 => Class::Bfloat,
        Stored::C64 => Class::Complex,
        other => refuse!(
            "{} has the type {other}, which we do not read; save it as F16 or F32",
            quoted(name)
        ),
    };
    let (start, end) = info.data_offsets;
    skip(&mut bytes, start as u64).map_err(unreadable)?;
    let shape = Shape::new(info.shape.iter().map(|size| *size as u64).collect::<Vec<_>>())?;
    let tensor = Dtype { class, bytes: info.dtype.bitsize() / 8, big_endian: false }.dense(
        bytes.reader(),
        shape,
        false,
        job.limit,
    )?;
    skip(&mut bytes, metadata.data_len().saturating_sub(end) as u64).map_err(unreadable)?;
    Ok(Loaded::plain(tensor).noting("It is dense there; its zeros are left out.").among(
        name,
        &names,
        "safetensors",
    ))
}

/// Moves past other tensors, which must all be there.
fn skip(bytes: &mut Bytes, len: u64) -> io::Result<()> {
    let skipped = match bytes {
        Bytes::File(file) => {
            let (here, size) = (file.stream_position()?, file.seek(SeekFrom::End(0))?);
            file.seek(SeekFrom::Start(size.min(here.saturating_add(len))))?.saturating_sub(here)
        }
        Bytes::Stream(stream) => io::copy(&mut stream.take(len), &mut io::sink())?,
    };
    if skipped == len { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
