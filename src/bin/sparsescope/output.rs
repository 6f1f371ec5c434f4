//! Results and failures, for people or as JSON.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Serialize, Serializer};
use serde_json::json;
use sparsescope::{Error, Remedy, Scalar};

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

    /// Writes a file whole or not at all, or standard output for `-`.
    pub fn file(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        if path == "-" {
            return Ok(write(&mut self.stdout)?);
        }
        // A link is followed, and a device such as /dev/null is written to as it is.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = target.metadata().ok();
        let written = || {
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return write(&mut File::create(&target)?);
            }
            let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            old.iter().try_for_each(|old| file.as_file().set_permissions(old.permissions()))?;
            let mut buffered = BufWriter::with_capacity(1 << 16, &mut file);
            write(&mut buffered).and_then(|()| buffered.flush())?;
            drop(buffered);
            Ok(file.persist(&target).map(drop)?)
        };
        Ok(written()
            .map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))?)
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
                let _ = self.object(
                    &json!({ "error": { "message": error.message, "line": error.line() } }),
                );
                self.stdout.flush()
            }
            Failure::Input(error) => writeln!(io::stderr(), "{}", render(error)),
        };
    }
}

/// A value in JSON: complex is `[re, im]`, and what is not finite is a string.
pub struct Number(pub Scalar);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Scalar::Int(whole) => serializer.serialize_i64(whole),
            Scalar::Real(real) if real.is_finite() => serializer.serialize_f64(real),
            Scalar::Real(_) => serializer.collect_str(&self.0),
            Scalar::Complex(z) => {
                [z.re, z.im].map(|part| Number(part.into())).serialize(serializer)
            }
        }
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
