//! The course: lessons that were written as Markdown, and exercises that the engine sets and marks.
//!
//! ```
//! use sparsescope::course::{Exercise, Kind};
//! let exercise = Exercise::new(Kind::Arrays, 7)?;
//! let mut answer = exercise.solution();
//! assert!(exercise.mark(&answer).is_ok());
//! answer[2] = "99".to_owned();
//! assert_eq!(exercise.mark(&answer).unwrap_err().slot, Some(2));
//! # Ok::<(), sparsescope::Error>(())
//! ```

mod arrays;
mod budget;
mod copy;
mod corrupt;
mod exercise;
mod lesson;
mod matrix;
mod sheet;
mod slice;
mod tensor;

pub use exercise::{Exercise, Figure, Kind, Marked, Mistake};
pub use lesson::{Block, LESSONS, Lesson};
pub use sheet::{Input, Layout, PICKED, Table};

use crate::error::{Error, Result, quoted};

/// What the Lessons tab shows, as a link names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The list of everything, whose name is empty.
    Contents,
    /// One of [`LESSONS`], named like `csr`.
    Lesson(usize),
    /// An exercise and its seed, named like `arrays/7`.
    Exercise(Kind, u32),
}

impl std::str::FromStr for Page {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let page = match name.split_once('/') {
            _ if name.is_empty() => Some(Self::Contents),
            None => LESSONS.iter().position(|lesson| lesson.key == name).map(Self::Lesson),
            Some((key, seed)) => (Kind::ALL.into_iter().find(|kind| kind.key() == key))
                .zip(seed.parse().ok())
                .map(|(kind, seed)| Self::Exercise(kind, seed)),
        };
        page.ok_or_else(|| Error::new(format!("there is no lesson or exercise {}", quoted(name))))
    }
}

impl std::fmt::Display for Page {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Contents => Ok(()),
            Self::Lesson(at) => f.write_str(LESSONS[*at].key),
            Self::Exercise(kind, seed) => write!(f, "{}/{seed}", kind.key()),
        }
    }
}
