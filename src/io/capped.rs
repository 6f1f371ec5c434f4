//! A guard against archives that unpack to far more than they are.

use std::io::{self, Read};

use crate::error::Error;
use crate::limits::MemoryLimit;

/// Decompressed bytes, which may not be more than the memory limit.
pub(super) struct Capped<R> {
    source: R,
    read: u64,
    limit: MemoryLimit,
}

impl<R> Capped<R> {
    pub fn new(source: R, limit: MemoryLimit) -> Self {
        Self { source, read: 0, limit }
    }
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(into)?;
        self.read += len as u64;
        if self.read > self.limit.0 {
            return Err(io::Error::other(Error::new(format!(
                "the file unpacks to more than the memory limit of {}",
                self.limit
            ))));
        }
        Ok(len)
    }
}
