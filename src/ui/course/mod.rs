//! The Lessons tab.

use yew::prelude::*;

use super::state::Session;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// Hears the value of `data-state`.
    pub on_state: Callback<&'static str>,
}

#[component]
pub fn Course(_: &Props) -> Html {
    Html::default()
}
