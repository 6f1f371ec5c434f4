//! The module behind a `<sparse-scope>` that only shows a tensor being built.

sparsescope::export_guest!(sparsescope::ui::BasicFigure);

fn main() {}
