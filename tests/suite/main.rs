//! The native tests, in one binary so that they link once.

mod command;
mod files;
mod parsers;
mod random;
mod recorded;
mod session;
mod storage;
mod tool;
mod walks;
