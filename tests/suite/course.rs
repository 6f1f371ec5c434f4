//! Lessons say what the engine says, and exercises are marked as the engine would answer them.

mod exercises;
mod facts;
mod lessons;
