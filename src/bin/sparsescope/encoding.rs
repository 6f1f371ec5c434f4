//! `sparsescope encoding`: whether an encoding is valid, and its spellings.

use serde_json::json;
use sparsescope::encoding::{Preset, Spelling};
use sparsescope::syntax::TensorType;

use crate::args::CheckEncoding;
use crate::output::{Outcome, Output};

pub fn run(args: &CheckEncoding, output: &mut Output) -> Outcome {
    let tensor: Option<TensorType> = args
        .tensor
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(|error: sparsescope::Error| error.within("--tensor"))?;
    let rank = tensor.as_ref().map(|tensor| tensor.sizes.len());
    let Spelling { encoding, objection, .. } =
        Spelling::parse(&args.format, rank).map_err(|error| error.within("<encoding>"))?;
    if let Some(tensor) = &tensor {
        encoding.check_type(tensor)?;
    }
    let (old, preset) =
        (encoding.in_2022_syntax(), Preset::of(&encoding).map(|preset| preset.to_string()));
    if output.json {
        return output.object(&json!({
            "canonical": encoding.canonical(),
            "mlir22": objection.is_none(),
            "objection": objection,
            "syntax2022": old.ok(),
            "preset": preset,
        }));
    }
    let mut rows = vec![
        ("today", encoding.canonical()),
        ("2022", old.unwrap_or_else(|error| format!("none: {error}"))),
        (
            "MLIR 22",
            objection
                .map_or("accepts it".to_owned(), |objection| format!("refuses it: {objection}")),
        ),
    ];
    rows.extend(preset.map(|preset| ("preset", preset)));
    output.table(&rows)
}
