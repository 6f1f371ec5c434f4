//! Results and failures, for people or as JSON.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;
use serde_json::json;
use sparsescope::{Error, Remedy};

pub struct Output {
    pub stdout: BufWriter<StdoutLock<'static>>,
    pub json: bool,
}

pub enum Failure {
    Input(Error),
    Output(io::Error),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Output {
    pub fn object(&mut self, object: &impl Serialize) -> Outcome {
        serde_json::to_writer(&mut self.stdout, object).map_err(io::Error::from)?;
        Ok(writeln!(self.stdout)?)
    }

    /// Labels and their values, aligned.
    pub fn table(&mut self, rows: &[(&str, String)]) -> Outcome {
        let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
        Ok(rows
            .iter()
            .try_for_each(|(label, value)| writeln!(self.stdout, "{label:width$}  {value}"))?)
    }

    pub fn notes(&self, notes: &[String]) {
        for note in notes.iter().filter(|_| !self.json) {
            let _ = writeln!(io::stderr(), "note: {note}");
        }
    }

    /// Says why the command failed. If even that cannot be written, the exit status is all there is.
    pub fn report(&mut self, failure: &Failure) {
        let _ = match failure {
            Failure::Output(error) => {
                writeln!(io::stderr(), "error: cannot write the result: {error}")
            }
            Failure::Input(error) if self.json => {
                let tensors = match &error.remedy {
                    Some(Remedy::Choose(names)) => Some(names),
                    _ => None,
                };
                let error =
                    json!({ "message": error.message, "line": error.line(), "tensors": tensors });
                let _ = self.object(&json!({ "error": error }));
                self.stdout.flush()
            }
            Failure::Input(error) => writeln!(io::stderr(), "{}", render(error)),
        };
    }
}

fn render(error: &Error) -> String {
    let title = error.to_string();
    let mut group = Group::with_title(Level::ERROR.primary_title(&title));
    if let Some(place) = &error.place {
        let snippet = Snippet::source(&place.quote)
            .line_start(place.line as usize)
            .path(error.origin.as_deref());
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(place.mark.clone())));
    }
    let help = error.remedy.as_ref().map(|remedy| match remedy {
        Remedy::Choose(names) => format!(
            "pass --tensor with one of:\n{}",
            names.join("\n").replace(|c: char| c.is_control() && c != '\n', " ")
        ),
        Remedy::Rewrite(_, text) => format!("write `{text}`"),
        Remedy::WidenPositions(bits) => format!("write `posWidth = {bits}` in the encoding"),
        Remedy::WidenCoordinates(bits) => format!("write `crdWidth = {bits}` in the encoding"),
        Remedy::KeepLargest(_) => "add --keep-largest".to_owned(),
        Remedy::StoreAsF64 => "pass --type f64".to_owned(),
    });
    let group = group.elements(help.iter().map(|help| Level::HELP.message(help)));
    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}
