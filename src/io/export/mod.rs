//! Writing a tensor, its arrays or its encoding. Values survive exactly.

mod json;
mod mlir;
mod npz;
mod python;
mod text;

use std::io::{self, Write};

pub use self::json::{Number, Slots};
use crate::encoding::{Encoding, LevelKind, Preset};
use crate::error::{Error, Result, refuse};
use crate::limits::MemoryLimit;
use crate::storage::{CoordinateList, Storage};
use crate::tensor::{ElementType, Shape, Tensor};

/// What can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[allow(missing_docs)]
pub enum Export {
    MatrixMarket,
    Frostt,
    Npz,
    Json,
    Encoding,
    Encoding2022,
    Mlir,
    Scipy,
    Pytorch,
}

/// The tensor to write, and how it is stored.
pub struct Exported<'a> {
    /// The name of the file, without its extension. Code for a big tensor reads one of the same name.
    pub stem: &'a str,
    /// The tensor's shape.
    pub shape: &'a Shape,
    /// The tensor. Code can do without it, and then reads a file.
    pub tensor: Option<&'a Tensor>,
    /// The encoding. Without one, a list of entries is written as it is, and arrays are CSR or COO.
    pub encoding: Option<&'a Encoding>,
    /// The type of the values.
    pub element: ElementType,
    /// The memory that building the arrays may take.
    pub limit: MemoryLimit,
}

/// The most stored values that are written out in code.
const INLINE: u128 = 4096;

impl Export {
    /// Every kind, in the order of the menu.
    pub const ALL: [Self; 9] = {
        use Export::*;
        [MatrixMarket, Frostt, Npz, Json, Encoding, Encoding2022, Mlir, Scipy, Pytorch]
    };

    /// The kind's name on the command line.
    pub fn key(self) -> &'static str {
        ["mtx", "tns", "npz", "json", "encoding", "encoding-2022", "mlir", "scipy", "pytorch"]
            [self as usize]
    }

    /// The kind's name in a menu.
    pub fn title(self) -> &'static str {
        [
            "Matrix Market",
            "FROSTT",
            "SciPy .npz",
            "Arrays (JSON)",
            "Encoding",
            "Encoding (2022)",
            "MLIR program",
            "SciPy code",
            "PyTorch code",
        ][self as usize]
    }

    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        ["mtx", "tns", "npz", "json", "txt", "txt", "mlir", "py", "py"][self as usize]
    }

    /// Whether it is data, which holds every entry, and not code to read and copy.
    pub fn needs_entries(self) -> bool {
        matches!(self, Self::MatrixMarket | Self::Frostt | Self::Npz | Self::Json)
    }

    /// Refuses an encoding that this kind has no way to express.
    pub fn suits(self, encoding: &Encoding) -> Result<()> {
        use Preset::*;
        match (self, Preset::of(encoding)) {
            (Self::MatrixMarket, _) if encoding.rank() > 2 => {
                refuse!("Matrix Market ends at rank 2; use FROSTT")
            }
            (Self::Npz | Self::Scipy, Some(Coo | Csr | Csc | Bsr(..) | Dia))
            | (Self::Pytorch, Some(Coo | Csr | Csc | Bsr(..))) => Ok(()),
            (Self::Npz | Self::Scipy, _) => refuse!("SciPy has only COO, CSR, CSC, BSR and DIA"),
            (Self::Pytorch, _) => refuse!("PyTorch has only COO, CSR, CSC and BSR of ours"),
            (Self::Mlir, _) => {
                encoding.mlir_objection().map_or(Ok(()), |objection| Err(Error::new(objection)))
            }
            _ => Ok(()),
        }
    }

    /// Writes the whole file.
    ///
    /// ```
    /// use sparsescope::io::{Export, Exported};
    /// let (tensor, mut file) = ("[[0, 0.1]]".parse::<sparsescope::Tensor>()?, Vec::new());
    /// Export::Frostt.write(&Exported::of(&tensor), &mut file)?;
    /// assert_eq!(file, b"# extended FROSTT format\n2 1\n1 2\n1 2 0.1\n");
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn write(self, exported: &Exported, out: &mut dyn Write) -> Result<()> {
        let rank = exported.shape.rank();
        let encoding = exported
            .encoding
            .cloned()
            .map_or_else(|| if rank == 2 { Preset::Csr } else { Preset::Coo }.encoding(rank), Ok)?;
        encoding.check_rank(rank).and_then(|()| self.suits(&encoding))?;
        exported.check(self, &encoding)?;
        let list = || {
            exported
                .tensor
                .map(|tensor| {
                    CoordinateList::new(
                        tensor,
                        &encoding,
                        exported.element,
                        exported.limit,
                        &mut (),
                    )
                })
                .transpose()
        };
        let storage =
            || list()?.ok_or_else(|| Error::new("open the tensor's file first"))?.build(&mut ());
        let small = || {
            list()?
                .filter(|list| list.cost().stored() <= INLINE)
                .map(|list| list.build(&mut ()))
                .transpose()
        };
        let code = match (self, exported.tensor.filter(|_| exported.encoding.is_none())) {
            (Self::MatrixMarket | Self::Frostt, Some(tensor)) => {
                return text::write(self, tensor, exported.element, out);
            }
            (Self::MatrixMarket | Self::Frostt, None) => {
                return text::write(self, &entries(&storage()?), exported.element, out);
            }
            (Self::Npz, _) => return npz::write(&storage()?, out).map_err(unwritable),
            (Self::Json, _) => return json::write(&storage()?, out).map_err(unwritable),
            (Self::Encoding, _) => encoding.to_string() + "\n",
            (Self::Encoding2022, _) => encoding.in_2022_syntax()? + "\n",
            (Self::Mlir, _) => mlir::program(exported, &encoding, small()?.as_ref())?,
            (Self::Scipy | Self::Pytorch, _) => {
                python::code(self, exported.stem, &encoding, small()?.as_ref())
            }
        };
        out.write_all(code.as_bytes()).map_err(unwritable)
    }
}

impl Export {
    /// The export that this code loads, if the tensor has too many entries to be written in it.
    pub fn data(self, entries: u64, element: ElementType) -> Option<Self> {
        match self {
            _ if u128::from(entries) <= INLINE => None,
            Self::Mlir if element.is_complex() => Some(Self::MatrixMarket),
            Self::Mlir => Some(Self::Frostt),
            Self::Scipy | Self::Pytorch => Some(Self::Npz),
            _ => None,
        }
    }
}

impl std::str::FromStr for Export {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::words::choose(&Self::ALL, Self::key, text, "a kind of file")
    }
}

impl<'a> Exported<'a> {
    /// A tensor as it is.
    pub fn of(tensor: &'a Tensor) -> Self {
        Self {
            stem: "tensor",
            shape: tensor.shape(),
            tensor: Some(tensor),
            encoding: None,
            element: tensor.element(),
            limit: MemoryLimit::default(),
        }
    }

    fn check(&self, export: Export, encoding: &Encoding) -> Result<()> {
        if export == Export::Frostt && self.element.is_complex() {
            refuse!("FROSTT has no complex values; use Matrix Market or .npz");
        }
        let needs_whole_blocks =
            matches!(export, Export::Npz | Export::Mlir | Export::Scipy | Export::Pytorch);
        if let Some((dim, size)) = encoding.ragged_block(self.shape).filter(|_| needs_whole_blocks)
        {
            let library = export.title().split(' ').next().unwrap_or_default();
            refuse!(
                "{library} needs blocks that divide the shape, and {size} does not divide {}",
                self.shape[dim]
            );
        }
        Ok(())
    }
}

/// The entries in storage order. Only a structured level's padding is among them, since MLIR does
/// not add that itself.
fn entries(storage: &Storage) -> Tensor {
    let levels = storage.encoding().levels();
    if levels.iter().any(|level| matches!(level.kind, LevelKind::Structured { .. })) {
        return storage.to_tensor(&mut ());
    }
    let mut writer = crate::tensor::TensorWriter::new(storage.shape().rank());
    storage.for_each_entry(|cell, _, value| writer.push(cell, value));
    writer.finish(storage.shape().clone(), storage.element())
}

fn unwritable(error: io::Error) -> Error {
    Error::new(format!("the file could not be written: {error}"))
}
