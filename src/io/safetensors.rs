//! safetensors: a JSON header that lists dense tensors, and then their bytes. Pruned weights come so.

use std::io::{Read, SeekFrom};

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
            true => unreadable(std::io::ErrorKind::UnexpectedEof.into()),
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
    let before = info.data_offsets.0 as u64;
    match &mut bytes {
        Bytes::File(file) => {
            file.seek(SeekFrom::Start(before.saturating_add(8 + header.len() as u64)))
        }
        Bytes::Stream(stream) => std::io::copy(&mut stream.take(before), &mut std::io::sink()),
    }
    .map_err(unreadable)?;
    let shape = Shape::new(info.shape.iter().map(|size| *size as u64).collect::<Vec<_>>())?;
    let tensor = Dtype { class, bytes: info.dtype.bitsize() / 8, big_endian: false }.dense(
        bytes.reader(),
        shape,
        false,
        job.limit,
    )?;
    Ok(Loaded::plain(tensor).noting("It is dense there; its zeros are left out.").among(
        name,
        &names,
        "safetensors",
    ))
}
