//! The limits on input. Anything past one is refused at once, with a message that names it.

use crate::error::{Result, refuse};
use crate::words::bytes;

/// The most dimensions that a tensor may have.
pub const MAX_RANK: usize = 16;
/// The most levels that an encoding may have.
pub const MAX_LEVELS: usize = 32;
/// The largest size of one dimension.
pub const MAX_SIZE: u64 = 1 << 62;
/// The longest line of a text file, in bytes.
pub const MAX_LINE: usize = 16 << 20;
/// How deep brackets may nest.
pub const MAX_NESTING: usize = 64;
/// The most bytes that a link may inflate to, and that a saved document may have.
pub const MAX_DOCUMENT: usize = 4 << 20;
/// The most ops in a program.
pub const MAX_OPS: usize = 2000;
/// The most elements that a program's buffers may have in all.
pub const MAX_ELEMENTS: u64 = 16_000_000;

/// How many bytes a tensor's entries and arrays may take together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLimit(pub u64);

impl MemoryLimit {
    /// The limit in a browser, whose WebAssembly memory ends at 4 GiB.
    pub const PAGE: Self = Self(3 << 30);

    /// Refuses `needed` bytes if they are too many. `what` is the subject of the message.
    pub fn admit(self, what: &str, needed: u128) -> Result<()> {
        if needed > u128::from(self.0) {
            refuse!("{what} would take {}, more than the memory limit of {self}", bytes(needed));
        }
        Ok(())
    }
}

impl Default for MemoryLimit {
    fn default() -> Self {
        Self(8 << 30)
    }
}

impl std::fmt::Display for MemoryLimit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match [(30, "GiB"), (20, "MiB")]
            .into_iter()
            .find(|(bits, _)| self.0.trailing_zeros() >= *bits)
        {
            Some((bits, unit)) => write!(f, "{} {unit}", self.0 >> bits),
            None => f.write_str(&bytes(self.0.into())),
        }
    }
}
