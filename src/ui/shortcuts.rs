//! The list of keys.

use yew::prelude::*;

use super::widgets::Dialog;

const KEYS: [[&str; 3]; 11] = [
    ["Timeline", "← →", "Step back or on"],
    ["Timeline", "Home, End", "Go to the first or the last step"],
    ["Timeline", "Space", "Play or pause"],
    ["While presenting", "← →, Page Up, Page Down; Escape", "Step; stop presenting"],
    ["A picture", "Arrows", "Move from shape to shape"],
    ["A picture", "Enter", "Edit the cell, or go to the step that wrote the slot"],
    ["The density picture", "Arrows, + −, Enter", "Pan, zoom, pick the entry nearest the middle"],
    ["A level's name", "↑ ↓", "Move the level"],
    ["Tabs", "← →", "Open the next tab"],
    ["Outside a text box", "Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
    ["Outside a text box", "?", "Show this list"],
];

pub fn shortcuts(on_close: Callback<()>) -> Html {
    html! {
        <Dialog title="Keys" {on_close}>
            <table>
                <tr><th>{"Where"}</th><th>{"Keys"}</th><th>{"Action"}</th></tr>
                for [place, keys, action] in KEYS {
                    <tr><td>{place}</td><td><kbd>{keys}</kbd></td><td>{action}</td></tr>
                }
            </table>
        </Dialog>
    }
}
