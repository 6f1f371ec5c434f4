//! The `.npz` that `scipy.sparse.load_npz` opens.

use std::io::{self, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::python::Parts;
use crate::storage::{Array, Storage};
use crate::tensor::{ElementType, Scalar};
use crate::words::join;

pub fn write(storage: &Storage, out: &mut dyn Write) -> io::Result<()> {
    let (parts, mut zip) = (Parts::of(storage), ZipWriter::new_stream(out));
    let mut member = |name: &str,
                      descr: &str,
                      shape: &[u64],
                      body: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>| {
        let is_large = shape.iter().product::<u64>() >= 1 << 27;
        // Values hardly compress, so the quickest level loses little.
        zip.start_file(
            format!("{name}.npy"),
            SimpleFileOptions::default().compression_level(Some(1)).large_file(is_large),
        )?;
        let dict = format!(
            "{{'descr': '{descr}', 'fortran_order': False, 'shape': ({})}}",
            join(shape.iter().map(|size| format!("{size}, ")), "")
        );
        let header = format!("{dict:0$}\n", (dict.len() + 11).next_multiple_of(64) - 11);
        zip.write_all(
            &[b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()]
                .concat(),
        )?;
        body(&mut zip)
    };
    let is_narrow =
        storage.shape().iter().chain([&storage.len(Array::Values)]).all(|size| *size < 1 << 31);
    for (name, arrays, shape) in &parts.arrays {
        let element = match (arrays[0], is_narrow) {
            (Array::Values, _) => parts.element,
            (_, true) => ElementType::I32,
            (_, false) => ElementType::I64,
        };
        let kind = if element.is_complex() {
            'c'
        } else if element.is_integer() {
            'i'
        } else {
            'f'
        };
        let mut body = |out: &mut dyn Write| {
            arrays.iter().try_for_each(|array| numbers(storage, *array, element, out))
        };
        member(name, &format!("<{kind}{}", element.bytes()), shape, &mut body)?;
    }
    let sizes: Vec<u8> = storage.shape().iter().flat_map(|size| size.to_le_bytes()).collect();
    member("shape", "<i8", &[storage.shape().rank() as u64], &mut |out| out.write_all(&sizes))?;
    member("format", "|S3", &[], &mut |out| out.write_all(parts.format.as_bytes()))?;
    member("_is_array", "|b1", &[], &mut |out| out.write_all(&[1]))?;
    Ok(zip.finish().map(drop)?)
}

fn numbers(
    storage: &Storage,
    array: Array,
    element: ElementType,
    out: &mut dyn Write,
) -> io::Result<()> {
    const BLOCK: u64 = 1 << 14;
    let (len, is_single, mut bytes) = (
        storage.len(array),
        matches!(element, ElementType::F32 | ElementType::ComplexF32),
        Vec::new(),
    );
    let real = |bytes: &mut Vec<u8>, real: f64| {
        if is_single {
            bytes.extend((real as f32).to_le_bytes())
        } else {
            bytes.extend(real.to_le_bytes())
        }
    };
    (0..len).step_by(BLOCK as usize).try_for_each(|start| {
        bytes.clear();
        for slot in start..len.min(start + BLOCK) {
            match storage.get(array, slot) {
                Scalar::Int(whole) => {
                    bytes.extend_from_slice(&whole.to_le_bytes()[..element.bytes().into()])
                }
                Scalar::Real(value) => real(&mut bytes, value),
                Scalar::Complex(z) => {
                    [z.re, z.im].into_iter().for_each(|part| real(&mut bytes, part))
                }
            }
        }
        out.write_all(&bytes)
    })
}
