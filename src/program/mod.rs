//! Snippets of MLIR: read and verified, decided in place or copy, run, and bufferized.
//!
//! ```
//! use sparsescope::program::{Snippet, Study};
//! let snippet = Snippet::new("%new = tensor.insert %x into %t[%i] : tensor<3xf32>
//!                             %old = tensor.extract %t[%i] : tensor<3xf32>");
//! let insert = &Study::new(&snippet)?.decisions()[0];
//! assert_eq!(insert.flags(), ["none", "false", "none"]);
//! assert!(insert.why().starts_with("Line 2 reads `%t` after line 1 writes over it."));
//! # Ok::<(), sparsescope::Error>(())
//! ```

mod analysis;
mod edit;
mod examples;
mod highlight;
mod ir;
mod lower;
mod machine;
mod ops;
mod parts;
mod read;
mod run;
mod run_line;
mod search;
mod study;
mod types;

pub use analysis::Verdict;
pub use edit::Knob;
pub use examples::{EXAMPLES, FIRST_EXAMPLE};
pub use highlight::highlight;
pub use lower::Line;
pub use machine::{Budget, Card, Cell, Content, Grid, Input, Mark, Step, Stop, Strip, Tally};
pub(crate) use machine::{point, points};
pub use parts::{Part, parts};
pub use run::{Run, Surroundings};
pub use run_line::RunLine;
pub use study::{Decision, Snippet, Study};
