//! The arrays in an `.npz`, each read in pieces that can become the chunks of a tensor as they are.

use std::io::{Cursor, Read};

use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::error::{Result, refuse};
use crate::io::archive::broken;
use crate::io::npy::Header;
use crate::io::{File, unreadable};
use crate::limits::MemoryLimit;
use crate::parallel;
use crate::tensor::{Chunk, Column, Scalar, Values};

/// An array of `len` numbers. Each piece but the last has [`Chunk::FULL`] of them.
pub struct Member<T> {
    pub header: Header,
    pub len: u64,
    pub pieces: Vec<T>,
}

impl Member<Column> {
    #[inline]
    pub fn get(&self, slot: u64) -> u64 {
        self.pieces[slot as usize / Chunk::FULL].get(slot % Chunk::FULL as u64)
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.pieces.iter().flat_map(Column::iter)
    }
}

impl Member<Values> {
    pub fn get(&self, slot: u64) -> Scalar {
        self.pieces[slot as usize / Chunk::FULL].get(slot as usize % Chunk::FULL)
    }

    pub fn iter(&self) -> impl Iterator<Item = Scalar> {
        self.pieces.iter().flat_map(Values::iter)
    }
}

pub struct Members<'a, 'f> {
    archive: &'a mut ZipArchive<&'f mut dyn File>,
    limit: MemoryLimit,
    /// The memory that the arrays read so far take.
    unpacked: u128,
    /// An array of indices that has been read already, and its name.
    ahead: Option<(&'static str, Member<Column>)>,
}

impl<'a, 'f> Members<'a, 'f> {
    pub fn new(archive: &'a mut ZipArchive<&'f mut dyn File>, limit: MemoryLimit) -> Self {
        Self { archive, limit, unpacked: 0, ahead: None }
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(&format!("{name}.npy")).is_some()
    }

    fn open(&mut self, name: &str) -> Result<(Header, u64, impl Read)> {
        if !self.has(name) {
            refuse!("the archive has no array `{name}`, which its format needs");
        }
        let mut member = self.archive.by_name(&format!("{name}.npy")).map_err(broken)?;
        let header = Header::read(&mut member)?;
        let len = header.shape.iter().fold(1u64, |len, size| len.saturating_mul(*size));
        // Each number is held here, and again as a part of an entry.
        self.unpacked += 16 * u128::from(len);
        self.limit.admit("the unpacked arrays", self.unpacked).map(|()| (header, len, member))
    }

    pub fn format(&mut self) -> Result<String> {
        if !self.has("format") {
            return Ok(if self.has("coords") {
                "coo"
            } else if self.has("compressed_axes") {
                "gcxs"
            } else {
                "csr"
            }
            .to_owned());
        }
        let mut bytes = Vec::new();
        self.open("format")?.2.take(64).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes.into_iter().filter(|byte| *byte != 0).map(char::from).collect())
    }

    /// The values. Inflating takes most of the time, so another core does the indices meanwhile.
    pub fn data(&mut self) -> Result<Member<Values>> {
        let Some((name, copy)) = self.copy_of_indices() else { return self.values("data") };
        self.open(name)?;
        let (limit, mut indices) = (self.limit, None);
        let read = || {
            let mut file = Cursor::new(&copy);
            let mut archive = ZipArchive::new(&mut file as &mut dyn File).map_err(broken)?;
            Members::new(&mut archive, limit).indices(name)
        };
        let data = parallel::overlap(|| indices = Some(read()), || self.values("data"))?;
        self.ahead = indices.transpose()?.map(|indices| (name, indices));
        Ok(data)
    }

    /// An archive of only the first array of indices, if that is worth inflating apart.
    fn copy_of_indices(&mut self) -> Option<(&'static str, Vec<u8>)> {
        let name = ["indices", "coords", "col"].into_iter().find(|name| self.has(name))?;
        let member = self.archive.by_name(&format!("{name}.npy")).ok()?;
        let is_worth = member.compression() != CompressionMethod::Stored
            && member.compressed_size() < self.limit.0 / 4
            && parallel::threads() > 1;
        let mut copy = is_worth.then(|| ZipWriter::new(Cursor::new(Vec::new())))?;
        copy.raw_copy_file(member).ok()?;
        Some((name, copy.finish().ok()?.into_inner()))
    }

    pub fn values(&mut self, name: &str) -> Result<Member<Values>> {
        self.read(name, |values| values)
    }

    /// What is not an index becomes one that is outside every shape.
    pub fn indices(&mut self, name: &str) -> Result<Member<Column>> {
        if let Some((_, indices)) = self.ahead.take_if(|(own, _)| *own == name) {
            return Ok(indices);
        }
        self.read(name, |numbers| {
            if !numbers.element().is_integer() {
                let index =
                    |number: Scalar| number.to_whole().map_or(u64::MAX, |whole| whole as u64);
                return Column::collect(numbers.iter().map(index), u64::MAX);
            }
            let words = numbers.words().iter().copied();
            Column::collect(words.clone(), words.fold(0, |all, word| all | word))
        })
    }

    fn read<T: Send>(&mut self, name: &str, piece: fn(Values) -> T) -> Result<Member<T>> {
        let ((header, len, mut member), mut pieces) = (self.open(name)?, Vec::new());
        let keep = |piece| {
            pieces.push(piece);
            Ok(())
        };
        header.numbers()?.read(&mut member, len, |_, values| piece(values), keep)?;
        // The checksum is checked at the end.
        member.read(&mut [0]).map_err(unreadable).map(|_| Member { header, len, pieces })
    }
}
