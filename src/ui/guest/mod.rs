//! A module that is loaded on demand and mounted into an element. Its host, which is the
//! `<sparse-scope>` element or the playground, sends it texts by name and hears its reports.

mod figure;
mod host;
mod studio;

use js_sys::{Function, Object, Reflect};
use web_sys::Element;
use yew::prelude::*;

pub use self::figure::{BasicFigure, StorageFigure};
pub use self::host::{Hosted, call, prefetch};
pub use self::studio::Studio;

/// What a host has told its guest.
#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    given: Object,
    /// Counts the host's messages, so that each one gets a report.
    turn: u32,
    report: Callback<(&'static str, String)>,
}

impl Props {
    fn get(&self, name: &str) -> Option<String> {
        Reflect::get(&self.given, &name.into()).ok()?.as_string()
    }

    /// Whether a boolean attribute is there, and does not say otherwise.
    fn has(&self, name: &str) -> bool {
        self.get(name).is_some_and(|text| text != "false")
    }
}

/// A running guest.
pub struct Mounted<C: BaseComponent<Properties = Props>> {
    app: AppHandle<C>,
    props: Props,
}

impl<C: BaseComponent<Properties = Props>> Mounted<C> {
    /// `given` is an object of texts, and `hear` takes the kind of a report and its detail.
    pub fn new(root: Element, given: Object, hear: Function) -> Self {
        let report = Callback::from(move |(kind, detail): (&str, String)| {
            drop(hear.call2(&hear, &kind.into(), &detail.into()))
        });
        let props = Props { given, turn: 0, report };
        Self { app: yew::Renderer::with_root_and_props(root, props.clone()).render(), props }
    }

    /// Replaces all that was given.
    pub fn update(&mut self, given: Object) {
        (self.props.given, self.props.turn) = (given, self.props.turn + 1);
        self.app.update(self.props.clone());
    }

    /// Removes the guest with its listeners and timers.
    pub fn end(self) {
        self.app.destroy();
    }
}

/// Exports a component to JavaScript as the class `Guest`.
#[macro_export]
macro_rules! export_guest {
    ($component:ty) => {
        /// A mounted component.
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub struct Guest($crate::ui::Mounted<$component>);

        #[wasm_bindgen::prelude::wasm_bindgen]
        impl Guest {
            /// Mounts it.
            #[wasm_bindgen(constructor)]
            pub fn new(
                root: web_sys::Element,
                given: js_sys::Object,
                hear: js_sys::Function,
            ) -> Self {
                Self($crate::ui::Mounted::new(root, given, hear))
            }

            /// Replaces all that it was given.
            pub fn update(&mut self, given: js_sys::Object) {
                self.0.update(given);
            }

            /// Removes it.
            pub fn end(self) {
                self.0.end();
            }
        }
    };
}
