//! The native tests, in one binary so that they link once.

mod command;
mod documents;
mod files;
mod manual;
mod parsers;
mod pictures;
mod programs;
mod random;
mod random_program;
mod recorded;
mod session;
mod snippets;
mod sparse_slices;
mod storage;
mod tool;
mod walks;
