//! The worker that reads files and holds big tensors for the page.

fn main() {
    sparsescope::ui::serve();
}
