//! The lessons, as `build.rs` makes them from `www/lessons`.

/// Every lesson, in the order of the files' names.
pub static LESSONS: &[Lesson] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

/// One Markdown file.
#[derive(Debug, PartialEq, Eq)]
pub struct Lesson {
    /// Its name in a link.
    pub key: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// Its first paragraph.
    pub summary: &'static str,
    /// The rest, cut at each subheading.
    pub sections: &'static [&'static [Block]],
}

/// A piece of a lesson.
#[derive(Debug, PartialEq, Eq)]
pub enum Block {
    /// Prose.
    Html(&'static str),
    /// A program or a file to read.
    Listing(&'static str),
    /// A prediction. The rest of its section is hidden until the reader has chosen.
    Choices {
        /// The HTML of each choice.
        labels: &'static [&'static str],
        /// Which is right.
        right: usize,
    },
    /// A `<sparse-scope>` element.
    Figure {
        /// What the text calls it when it states a number.
        name: &'static str,
        /// Whether it is drawn, and not only a source of numbers.
        shown: bool,
        /// The element's attributes.
        attributes: &'static [(&'static str, &'static str)],
    },
}

impl Lesson {
    /// Every block, in order.
    pub fn blocks(&self) -> impl Iterator<Item = &'static Block> {
        self.sections.iter().copied().flatten()
    }

    /// How many predictions it asks for.
    pub fn predictions(&self) -> usize {
        self.blocks().filter(|block| matches!(block, Block::Choices { .. })).count()
    }
}
