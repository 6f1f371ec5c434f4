//! The lessons and exercises that are done. They are kept in this browser, if it allows that.

use std::collections::BTreeSet;

use crate::course::{Kind, Page};

const KEY: &str = "sparsescope.progress";

/// The names of the pages that are done.
#[derive(Default)]
pub struct Progress(BTreeSet<String>);

impl Progress {
    pub fn load() -> Self {
        let text = storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default();
        Self(text.split_whitespace().map(str::to_owned).collect())
    }

    /// Saves one more page, and keeps what another tab has saved meanwhile.
    pub fn with(&self, page: Page) -> Self {
        let mut done = &Self::load().0 | &self.0;
        done.insert(page.to_string());
        storage().and_then(|storage| storage.set_item(KEY, &crate::words::join(&done, " ")).ok());
        Self(done)
    }

    pub fn forget() -> Self {
        storage().and_then(|storage| storage.remove_item(KEY).ok());
        Self::default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, page: Page) -> bool {
        self.0.contains(&page.to_string())
    }

    /// How many exercises of a kind are solved.
    pub fn solved(&self, kind: Kind) -> usize {
        let pages = self.0.iter().flat_map(|name| name.parse());
        pages.filter(|page| matches!(page, Page::Exercise(of, _) if *of == kind)).count()
    }
}

fn storage() -> Option<web_sys::Storage> {
    gloo_utils::window().local_storage().ok()?
}
