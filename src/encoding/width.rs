//! How many bits a position or a coordinate is stored in.

use serde::{Deserialize, Serialize};

/// 8, 16, 32 or 64 bits, or MLIR's native width, written 0, which is 64 bits everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Width(u8);

impl Width {
    /// The width of an encoding that states none.
    pub const NATIVE: Self = Self(0);
    /// The widths that can be stated, narrowest first.
    pub const STATED: [Self; 4] = [Self(8), Self(16), Self(32), Self(64)];

    /// The width written as `bits`, if there is one.
    pub fn new(bits: i64) -> Option<Self> {
        Self::STATED.into_iter().chain([Self::NATIVE]).find(|width| i64::from(width.0) == bits)
    }

    /// The narrowest width with at least this many bits.
    pub fn holding(bits: u32) -> Self {
        Self::STATED.into_iter().find(|width| u32::from(width.0) >= bits).unwrap_or(Self(64))
    }

    /// The number as the encoding states it, or `None` for the native width.
    pub fn stated(self) -> Option<u8> {
        (self != Self::NATIVE).then_some(self.0)
    }

    /// The same width, written as the native one if it has as many bits.
    pub fn unstated_if_native(self) -> Self {
        if self.bits() == Self::NATIVE.bits() { Self::NATIVE } else { self }
    }

    /// The number of bits.
    pub fn bits(self) -> u8 {
        self.stated().unwrap_or(64)
    }
}
