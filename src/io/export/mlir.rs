//! A complete MLIR program that builds the tensor and prints its storage.

use super::Exported;
use crate::encoding::Encoding;
use crate::error::{Result, refuse};
use crate::storage::Storage;
use crate::syntax::spell_number;
use crate::tensor::ElementType;
use crate::words::join;

/// With no `storage`, the program reads the tensor from a file.
pub fn program(
    exported: &Exported,
    encoding: &Encoding,
    storage: Option<&Storage>,
) -> Result<String> {
    let (element, stem) = (exported.element.name(), exported.stem);
    let plain = format!("{}x{element}", join(exported.shape.iter(), "x"));
    let (sparse, mut variable) = (format!("tensor<{plain}, #Format>"), String::new());
    if exported.shape[..].contains(&0) {
        refuse!("MLIR's runtime cannot store a tensor with a size of 0");
    }
    let (before, body) = match storage.map(super::entries) {
        Some(entries) if entries.is_empty() => (
            String::new(),
            format!(
                "%empty = tensor.empty() : {sparse}\n  %tensor = sparse_tensor.load %empty hasInserts : {sparse}"
            ),
        ),
        Some(entries) => {
            let cells =
                join(entries.entries().map(|entry| format!("[{}]", join(entry.cell, ", "))), ", ");
            let values = join(
                entries.entries().map(|entry| {
                    spell_number(exported.element.hold(entry.value).unwrap_or(entry.value), element)
                }),
                ", ",
            );
            let constant = format!(
                "%entries = arith.constant sparse<\n    [{cells}],\n    [{values}]> : tensor<{plain}>"
            );
            (
                String::new(),
                format!(
                    "{constant}\n  %tensor = sparse_tensor.convert %entries : tensor<{plain}> to {sparse}"
                ),
            )
        }
        None => {
            let extension = if exported.element.is_complex() { "mtx" } else { "tns" };
            variable = format!("TENSOR0={} ", for_shell(stem, extension));
            let before = format!(
                "// The tensor is too big to write out here, so export it as {stem}.{extension} in this format too.\nfunc.func private @getTensorFilename(index) -> !llvm.ptr\n\n"
            );
            let name = "%first = arith.constant 0 : index\n  %file = call @getTensorFilename(%first) : (index) -> !llvm.ptr";
            (before, format!("{name}\n  %tensor = sparse_tensor.new %file : !llvm.ptr to {sparse}"))
        }
    };
    let file = for_shell(stem, "mlir");
    let options =
        if runtime_has(encoding, exported.element) { "" } else { "=enable-runtime-library=false" };
    Ok(format!(
        "// Run it with MLIR 22, where LLVM is the folder that MLIR is installed in:
//   $LLVM/bin/mlir-opt {file} --sparsifier{options} | {variable}$LLVM/bin/mlir-runner \\
//     -entry-point-result=void -shared-libs=$LLVM/lib/libmlir_c_runner_utils.so

#Format = {encoding}

{before}func.func @main() {{
  {body}
  sparse_tensor.print %tensor : {sparse}
  bufferization.dealloc_tensor %tensor : {sparse}
  return
}}
"
    ))
}

/// A file's name, in quotes if it needs them.
fn for_shell(stem: &str, extension: &str) -> String {
    let folder = if stem.starts_with('-') { "./" } else { "" };
    match stem.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) {
        true => format!("{folder}{stem}.{extension}"),
        false => format!("'{folder}{}.{extension}'", stem.replace('\'', r"'\''")),
    }
}

/// The runtime library is compiled for only some combinations of widths and types.
fn runtime_has(encoding: &Encoding, element: ElementType) -> bool {
    let (positions, coordinates) = (encoding.pos_width().bits(), encoding.crd_width().bits());
    matches!(element, ElementType::F64 | ElementType::F32)
        || (positions == coordinates && (positions == 64 || !element.is_complex()))
}
