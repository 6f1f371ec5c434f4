//! Short programs, each made to show one thing.

macro_rules! examples {
    ($($name:literal: $file:literal,)*) => {
        [$(($name, include_str!(concat!("../../www/programs/", $file, ".mlir")))),*]
    };
}

/// The text of the first example.
pub const FIRST_EXAMPLE: &str = include_str!("../../www/programs/strided.mlir");

/// Each example's name and text. The first is what the tab opens with.
pub static EXAMPLES: [(&str, &str); 17] = examples! {
    "A strided insert_slice": "strided",
    "In place, or a copy?": "in-place",
    "Rank reduction": "rank-reduction",
    "Take a slice and put it back": "put-back",
    "Out of bounds": "overhang",
    "insert_slice into CSR": "sparse-patch",
    "Pointers, indices and values": "arrays",
    "A write through to_memref": "write-through",
    "to_buffer and read_only": "read-only",
    "to_tensor is no snapshot": "to-tensor",
    "A broken restrict": "restrict",
    "alloc_tensor and memory spaces": "memory-spaces",
    "A subview's layout": "subview",
    "Uninitialised and freed": "uninitialised",
    "A tiled loop": "tiled",
    "Across a call": "call",
    "An op that we do not know": "unknown",
};
