//! A complete MLIR program that builds the tensor and prints its storage.

use super::Exported;
use crate::encoding::{Encoding, LevelKind};
use crate::error::{Result, refuse};
use crate::storage::Storage;
use crate::syntax::spell_number;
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
    // MLIR does not pad the groups of a structured level, so it is given the padding.
    let pads = matches!(
        encoding.levels().last().map(|level| level.kind),
        Some(LevelKind::Structured { .. })
    );
    let entries = storage
        .map(|storage| if pads { storage.to_tensor(&mut ()) } else { super::entries(storage) });
    let (before, body) = match entries {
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
            variable = format!("TENSOR0={stem}.{extension} ");
            let before = format!(
                "// The tensor is too big to write out here, so export it as {stem}.{extension} in this format too.\nfunc.func private @getTensorFilename(index) -> !llvm.ptr\n\n"
            );
            let name = "%first = arith.constant 0 : index\n  %file = call @getTensorFilename(%first) : (index) -> !llvm.ptr";
            (before, format!("{name}\n  %tensor = sparse_tensor.new %file : !llvm.ptr to {sparse}"))
        }
    };
    Ok(format!(
        "// Run it with MLIR 22, where LLVM is the folder that MLIR is installed in:
//   $LLVM/bin/mlir-opt {stem}.mlir --sparsifier | {variable}$LLVM/bin/mlir-runner \\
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
