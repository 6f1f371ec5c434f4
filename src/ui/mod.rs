//! The page. Components draw what the session holds and send it [actions](state::Action).

mod address;
mod app;
mod cells;
mod compare;
mod course;
mod drawing;
mod format;
mod guest;
mod header;
mod large;
mod listeners;
mod page;
mod painter;
mod present;
mod ranking;
mod remote;
mod scrolling;
mod share;
mod shortcuts;
mod slices;
mod source;
mod stage;
mod state;
mod tables;
mod timeline;
mod walk;
mod widgets;

use std::ops::Deref;
use std::rc::Rc;

pub use app::App;
pub use guest::{BasicFigure, Mounted, StorageFigure, Studio};
pub use remote::serve;

/// How long the picture has to stay the same before what can wait follows it, in milliseconds.
const REST: u32 = 120;

/// A shared value that equals only itself, so that props are compared without reading it.
#[derive(Debug, Default)]
struct Same<T>(Rc<T>);

impl<T> Same<T> {
    fn new(value: T) -> Self {
        Self(Rc::new(value))
    }

    /// A number that no other living value has.
    fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A plain JavaScript object.
fn object(fields: &[(&str, wasm_bindgen::JsValue)]) -> js_sys::Object {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        let _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// A closure that owns clones of the named values: `with!(a, b => |event| ...)`.
macro_rules! with {
    ($($name:ident),* => $closure:expr) => {{
        $(let $name = $name.clone();)*
        $closure
    }};
}
use with;
