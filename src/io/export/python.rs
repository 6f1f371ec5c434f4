//! Code that constructs the same arrays in SciPy or in PyTorch.

use super::Export;
use crate::encoding::{Encoding, Preset};
use crate::storage::Array::{self, Coordinates, Positions, Values};
use crate::storage::Storage;
use crate::tensor::{ElementType, Scalar};
use crate::words::join;

/// Our arrays as SciPy groups and names them.
pub struct Parts {
    pub format: &'static str,
    /// Each name with the arrays that are its rows, and its shape. The values come last.
    pub arrays: Vec<(&'static str, Vec<Array>, Vec<u64>)>,
    /// SciPy has no 16-bit floats, so those are `f32`, which holds them exactly.
    pub element: ElementType,
}

impl Parts {
    /// The encoding must be one that [suits](Export::suits) SciPy.
    pub fn of(storage: &Storage) -> Self {
        let (format, rank, len) =
            (format(storage.encoding()), storage.shape().rank(), storage.len(Values));
        let plain = |name, array| (name, vec![array], vec![storage.len(array)]);
        let mut arrays = match format {
            "coo" if rank == 2 => vec![plain("row", Coordinates(0)), plain("col", Coordinates(1))],
            "coo" => vec![("coords", (0..rank).map(Coordinates).collect(), vec![rank as u64, len])],
            "dia" => vec![plain("offsets", Coordinates(0))],
            _ => vec![plain("indptr", Positions(1)), plain("indices", Coordinates(1))],
        };
        let shape = match Preset::of(storage.encoding()) {
            Some(Preset::Bsr(rows, columns)) => {
                vec![storage.len(Coordinates(1)), rows.into(), columns.into()]
            }
            Some(Preset::Dia) => vec![storage.len(Coordinates(0)), storage.shape()[1]],
            _ => vec![len],
        };
        arrays.push(("data", vec![Values], shape));
        let is_half = matches!(storage.element(), ElementType::F16 | ElementType::Bf16);
        Self { format, arrays, element: if is_half { ElementType::F32 } else { storage.element() } }
    }
}

fn format(encoding: &Encoding) -> &'static str {
    match Preset::of(encoding) {
        Some(Preset::Csr) => "csr",
        Some(Preset::Csc) => "csc",
        Some(Preset::Bsr(..)) => "bsr",
        Some(Preset::Dia) => "dia",
        _ => "coo",
    }
}

/// With no `storage`, the code loads the `.npz` of the same tensor.
pub fn code(export: Export, stem: &str, encoding: &Encoding, storage: Option<&Storage>) -> String {
    let (format, is_scipy) = (format(encoding), export == Export::Scipy);
    let Some(storage) = storage else {
        let load = format!(
            "import scipy.sparse\n\n# The tensor is too big to write out here, so export it as .npz too.\nA = scipy.sparse.load_npz({})\n",
            serde_json::Value::from(format!("{stem}.npz"))
        );
        let arrays = if format == "coo" { "np.array(A.coords)" } else { "A.indptr, A.indices" };
        return if is_scipy {
            load
        } else {
            format!(
                "import numpy as np\nimport torch\n{load}A = torch.sparse_{format}_tensor({arrays}, A.data, size=A.shape)\n"
            )
        };
    };
    let parts = Parts::of(storage);
    let dtype = |element: ElementType| {
        let kind = if element.is_complex() {
            "complex"
        } else if element.is_integer() {
            "int"
        } else if element == ElementType::Bf16 {
            "bfloat"
        } else {
            "float"
        };
        format!("{kind}{}", 8 * u32::from(element.bytes()))
    };
    let (imports, module, make) = if is_scipy {
        ("import numpy as np\nimport scipy.sparse", "np", "array")
    } else {
        ("import torch", "torch", "tensor")
    };
    let line = |(name, arrays, shape): &(&str, Vec<Array>, Vec<u64>)| {
        let numbers = arrays.iter().flat_map(|array| {
            (0..storage.len(*array)).map(|slot| literal(storage.get(*array, slot)))
        });
        let element = if arrays[0] != Values {
            ElementType::I64
        } else if is_scipy {
            parts.element
        } else {
            storage.element()
        };
        let reshape = if shape.len() > 1 {
            format!(".reshape({})", join(shape, ", "))
        } else {
            String::new()
        };
        format!(
            "{name} = {module}.{make}([{}], dtype={module}.{}){reshape}\n",
            join(numbers, ", "),
            dtype(element)
        )
    };
    let arguments = match (parts.arrays[0].0, is_scipy) {
        ("row", true) => "(data, (row, col))",
        ("row", false) => "torch.stack([row, col]), data",
        ("coords", true) => "(data, tuple(coords))",
        ("coords", false) => "coords, data",
        ("offsets", _) => "(data, offsets)",
        (_, true) => "(data, indices, indptr)",
        (_, false) => "indptr, indices, data",
    };
    let (call, key) = if is_scipy {
        (format!("scipy.sparse.{format}_array"), "shape")
    } else {
        (format!("torch.sparse_{format}_tensor"), "size")
    };
    let sizes =
        join(storage.shape().iter(), ", ") + if storage.shape().rank() == 1 { "," } else { "" };
    format!(
        "{imports}\n\n{}A = {call}({arguments}, {key}=({sizes}))\n",
        join(parts.arrays.iter().map(line), "")
    )
}

fn literal(value: Scalar) -> String {
    match value {
        Scalar::Int(whole) => whole.to_string(),
        Scalar::Real(real) if real.is_finite() => format!("{real:?}"),
        Scalar::Real(_) => format!("float(\"{value}\")"),
        Scalar::Complex(z) => {
            format!("complex({}, {})", literal(z.re.into()), literal(z.im.into()))
        }
    }
}
