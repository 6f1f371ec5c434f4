//! The attributes of a `<sparse-scope>` element, as changes to a document.

use std::rc::Rc;

use super::{Document, EXAMPLES, Edit, Panel, Source, Tab};
use crate::error::{Error, Result, quoted};
use crate::program::Snippet;

impl Document {
    /// The attributes that change a document, in the order in which they apply.
    pub const ATTRIBUTES: [&str; 21] = [
        "link",
        "document",
        "example",
        "tensor",
        "format",
        "type",
        "program",
        "function",
        "boundaries",
        "inputs",
        "bind",
        "from-one",
        "names",
        "walk",
        "cell",
        "value",
        "scan",
        "to",
        "interleaved",
        "panels",
        "step",
    ];

    /// The document that some attributes describe. `get` gives each one's text, if it is there.
    ///
    /// ```
    /// use sparsescope::session::Document;
    /// let get = |name: &str| [("tensor", "[[1, 0], [0, 2]]"), ("format", "dcsr")].into_iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
    /// assert_eq!(Document::from_attributes(get)?.encoding, "dcsr".parse()?);
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn from_attributes(get: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let opened = match (get("document"), get("link")) {
            (Some(json), _) => Self::from_json(&json).map_err(|error| error.within("document"))?,
            (_, Some(link)) => Self::from_link(&link)
                .unwrap_or_else(|| {
                    Err(Error::new(format!("{} is not a link from the playground", quoted(&link))))
                })
                .map_err(|error| error.within("link"))?,
            _ => Self::default(),
        };
        opened.with_attributes(get)
    }

    /// The document as changed by the attributes other than `link` and `document`.
    pub fn with_attributes(self, get: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let apply = |document: Self, name: &&str| match get(name) {
            Some(text) => document.with_attribute(name, &text).map_err(|error| error.within(name)),
            None => Ok(document),
        };
        Self::ATTRIBUTES[2..].iter().try_fold(self, apply)
    }

    fn with_attribute(mut self, name: &str, text: &str) -> Result<Self> {
        let wrong = |wanted: &str| Error::new(format!("{} is not {wanted}", quoted(text)));
        let (is_on, shape) =
            (!["false", "off", "0"].contains(&text.trim()), self.source.shape.clone());
        let (snippet, view) = (&mut self.snippet, &mut self.view);
        match name {
            "example" => {
                let example =
                    EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(text.trim()));
                return self.edited(Edit::Example(
                    example.ok_or_else(|| wrong("the name of an example"))?,
                ));
            }
            "tensor" => {
                return self.edited(Edit::Source(Source::held(
                    "Figure".to_owned(),
                    Vec::new(),
                    text.parse()?,
                )));
            }
            "format" => return self.edited(Edit::Text(text.to_owned())),
            "type" => self.element = Some(text.parse()?),
            "program" => {
                (*snippet, view.tab) = (Rc::new(Snippet::new(dedented(text))), Tab::Slices)
            }
            "function" | "bind" => {
                let sigil = if name == "bind" { '%' } else { '@' };
                let named = format!("{sigil}{}", text.trim().trim_start_matches(sigil));
                if !mentions(&snippet.text, &named) {
                    return Err(wrong("a name in this program"));
                }
                let snippet = Rc::make_mut(snippet);
                let field = if name == "bind" { &mut snippet.bound } else { &mut snippet.function };
                *field = Some(named);
            }
            "boundaries" => Rc::make_mut(snippet).boundaries = Some(is_on),
            "inputs" => {
                let input = |pair: &str| {
                    pair.split_once('=')
                        .and_then(|(name, number)| Some((name.to_owned(), number.parse().ok()?)))
                };
                let inputs = text
                    .split([' ', ','])
                    .filter(|pair| !pair.is_empty())
                    .map(input)
                    .collect::<Option<_>>();
                Rc::make_mut(snippet).inputs =
                    inputs.ok_or_else(|| wrong("a list such as `%i=1 %t:0=4`"))?;
            }
            "from-one" => view.naming.from_one = is_on,
            "names" => view.naming.names = text.parse()?,
            "walk" => (view.plan.kind, view.step) = (text.parse()?, None),
            "cell" => view.plan.cell = Some(view.naming.read_cell(text, &shape)?),
            "value" => view.plan.value = Some(text.parse()?),
            "scan" => {
                let mut slices = (0..shape.rank())
                    .flat_map(|dim| (0..shape[dim].min(64)).map(move |at| (dim, at)));
                let slice = slices.find(|(dim, at)| {
                    view.naming.slice(&self.encoding, *dim, *at).replace(' ', "")
                        == text.replace(' ', "")
                });
                view.plan.slice =
                    Some(slice.ok_or_else(|| {
                        wrong("a slice of this tensor, such as `row 2` or `k = 1`")
                    })?);
            }
            "to" => self.view.plan.target = Some(self.read_encoding(text)?.encoding),
            "interleaved" => view.interleaved = is_on,
            "panels" => view.panels = Panel::list(text)?,
            _ if text.trim() == "last" => *view.step_mut() = Some(usize::MAX),
            _ => {
                let step = text.trim().parse().ok().and_then(|step: usize| step.checked_sub(1));
                *view.step_mut() =
                    Some(step.ok_or_else(|| wrong("a step; count from 1, or write `last`"))?);
            }
        }
        Ok(self)
    }
}

/// Text from inside an element, without the blank lines around it and its common indent.
fn dedented(text: &str) -> String {
    let lines = text.trim_end().lines().skip_while(|line| line.trim().is_empty());
    let indents = lines
        .clone()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    let indent = indents.min().unwrap_or(0);
    crate::words::join(lines.map(|line| line.get(indent..).unwrap_or_default()), "\n")
}

/// Whether a program has this name, and not only a longer one. A storage figure has no parser.
fn mentions(program: &str, name: &str) -> bool {
    let goes_on = |rest: &str| rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    program.split(name).skip(1).any(|rest| !goes_on(rest))
}
