//! The module behind any other `<sparse-scope>` that shows storage.

sparsescope::export_guest!(sparsescope::ui::StorageFigure);

fn main() {}
