//! The page.

fn main() {
    yew::Renderer::<sparsescope::ui::App>::new().render();
}
