//! The native tests, in one binary so that they link once.

mod advisor;
mod command;
mod containers;
mod course;
mod documents;
mod files;
mod manual;
mod parsers;
mod pictures;
mod programs;
mod random;
mod random_program;
mod raw;
mod recorded;
mod session;
mod snippets;
mod sparse_slices;
mod storage;
mod tables;
mod tool;
mod walks;
mod writers;
