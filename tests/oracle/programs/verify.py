"""verify.jsonl: ops that are right or just wrong, with the verifier's verdict."""

from __future__ import annotations

import re
from random import Random

from mlir_tools import ToolError, mlir_opt

from programs.ir import ELEMENTS, Case
from programs.sparse import ENCODINGS

# Values that a probe may use; only those it names are defined in its program.
# $T is the big tensor type ($R x $C x $e), $S the small one ($r x $c), $M the memref.
PROBE_VALUES = {
    "%i": "arith.constant 1 : index",
    "%n": "arith.constant $r : index",
    "%far": "arith.constant $R : index",
    "%x": "arith.constant $one : $e",
    "%other": "arith.constant $uno : $o",
    "%big": "arith.constant dense<$zero> : $T",
    "%small": "arith.constant dense<$one> : $S",
    "%row": "arith.constant dense<$one> : tensor<$cx$e>",
    "%alien": "arith.constant dense<$uno> : tensor<$rx$cx$o>",
    "%loose": "tensor.cast %small : $S to tensor<?x$cx$e>",
    "%buf": "memref.alloc() : $M",
    "%tiny": "memref.alloc() : memref<$rx$cx$e>",
    "%csr": "sparse_tensor.convert %big : $T to tensor<$Rx$Cx$e, #CSR>",
}

INSERT = "%r = tensor.insert_slice"
EXTRACT = "%r = tensor.extract_slice %big"
SUBVIEW = "%r = memref.subview %buf"
TO_BUFFER = "%r = bufferization.to_buffer %big"
TO_TENSOR = "%r = bufferization.to_tensor %buf"
ALLOC = "%r = bufferization.alloc_tensor"
MATERIALIZE = "%r = bufferization.materialize_in_destination"

# (name, how many, op, why, part of the diagnostic that `why` explains; "" if valid)
# fmt: off
PROBES = (
    ("sizes-of-source", 4, f"{INSERT} %small into %big[1, 2] [$r, $c] [1, 1] : $S into $T",
     "the sizes are the shape of the source", ""),
    ("sizes-of-result", 4, f"{INSERT} %small into %big[0, 0] [$R, $C] [1, 1] : $S into $T",
     "the sizes are the shape of the result, but must be the shape of the source", "size mismatch"),
    ("sizes-swapped", 2, f"{INSERT} %small into %big[0, 1] [$c, $r] [1, 1] : $S into $T",
     "the sizes are the source's shape in the wrong order", "size mismatch"),
    ("sizes-as-span", 2, f"{INSERT} %small into %big[0, 0] [$span, $c] [2, 1] : $S into $T",
     "a size counts source elements, not the span that the stride covers", "size mismatch"),
    ("size-operand-static-source", 2, f"{INSERT} %small into %big[0, 0] [%n, $c] [1, 1] : $S into $T",
     "a size given as an operand needs a ? in the source type", "size mismatch"),
    ("size-static-dynamic-source", 1, f"{INSERT} %loose into %big[0, 0] [$r, $c] [1, 1] : tensor<?x$cx$e> into $T",
     "a ? in the source type needs a size given as an operand", "size mismatch"),
    ("size-operand", 2, f"{INSERT} %loose into %big[%i, 0] [%n, $c] [1, %i] : tensor<?x$cx$e> into $T",
     "the size operand matches the ? of the source", ""),
    ("extract-wrong-result", 2, f"{EXTRACT}[0, 0] [$r, $c] [1, 1] : $T to tensor<$cx$rx$e>",
     "the result type is not the shape that the sizes give", "size mismatch"),
    ("extract-dynamic-result", 1, f"{EXTRACT}[0, 0] [$r, $c] [1, 1] : $T to tensor<?x$cx$e>",
     "a static size cannot give a ? in the result", "size mismatch"),
    ("few-offsets", 2, f"{INSERT} %small into %big[1] [$r, $c] [1, 1] : $S into $T",
     "one offset, but two sizes and a destination of rank 2", "offsets rank"),
    ("many-offsets", 2, f"{EXTRACT}[0, 1, 0] [$r, $c] [1, 1] : $T to $S",
     "three offsets, but two sizes and a source of rank 2", "offsets rank"),
    ("few-strides", 1, f"{EXTRACT}[0, 1] [$r, $c] [1] : $T to $S",
     "one stride, but two sizes and a source of rank 2", "strides rank"),
    ("lists-of-source-rank", 2, f"{INSERT} %row into %big[1] [$c] [1] : tensor<$cx$e> into $T",
     "the lists need one entry per destination dimension, even when the source has fewer", "offset values"),
    ("touches-edge", 2, f"{INSERT} %small into %big[$fit, 0] [$r, $c] [1, 1] : $S into $T",
     "the slice ends exactly on the last row", ""),
    ("past-edge", 3, f"{INSERT} %small into %big[$unfit, 0] [$r, $c] [1, 1] : $S into $T",
     "the slice ends one row past the destination", "out-of-bounds"),
    ("stride-touches-edge", 2, f"{EXTRACT}[$hop, 0] [$r, $c] [2, 1] : $T to $S",
     "offset + (size - 1) * stride is the last row; offset + size * stride may be past it", ""),
    ("stride-past-edge", 2, f"{EXTRACT}[$overhop, 0] [$r, $c] [2, 1] : $T to $S",
     "the stride carries the slice one row past the source", "out-of-bounds"),
    ("offset-past-edge", 1, f"{EXTRACT}[0, $C] [$r, 1] [1, 1] : $T to tensor<$rx1x$e>",
     "the offset equals the size of its dimension", "out-of-bounds"),
    ("operand-past-edge", 2, f"{EXTRACT}[%far, 0] [$r, $c] [1, 1] : $T to $S",
     "the verifier does not look at operands, though running this would be out of bounds", ""),
    ("negative-offset", 1, f"{EXTRACT}[-1, 0] [$r, $c] [1, 1] : $T to $S",
     "an offset is negative", "non-negative"),
    ("size-zero", 1, f"{EXTRACT}[1, 0] [0, $c] [1, 1] : $T to tensor<0x$cx$e>",
     "a slice may be empty", ""),
    ("size-zero-at-end", 1, f"{EXTRACT}[$R, 0] [0, $c] [1, 1] : $T to tensor<0x$cx$e>",
     "even an empty slice must start inside the source", "out-of-bounds"),
    ("drop-unit", 2, f"{EXTRACT}[2, 1] [1, $c] [1, 1] : $T to tensor<$cx$e>",
     "a dimension of static size 1 may be dropped", ""),
    ("drop-all", 1, f"{EXTRACT}[2, 1] [1, 1] [1, 1] : $T to tensor<$e>",
     "every dimension of size 1 may be dropped, down to rank 0", ""),
    ("row-as-column", 2, f"{INSERT} %row into %big[0, 1] [$c, 1] [1, 1] : tensor<$cx$e> into $T",
     "a vector may go in as a column, whose unit dimension it lacks", ""),
    ("drop-non-unit", 2, f"{EXTRACT}[0, 0] [$r, $c] [1, 1] : $T to tensor<$cx$e>",
     "the dropped dimension is larger than 1", "size mismatch"),
    ("drop-operand", 2, f"{INSERT} %row into %big[0, 0] [%i, $c] [1, 1] : tensor<$cx$e> into $T",
     "a size given as an operand cannot be dropped, even if it is 1", "size mismatch"),
    ("add-rank", 1, f"{EXTRACT}[0, 0] [$r, $c] [1, 1] : $T to tensor<1x$rx$cx$e>",
     "a slice cannot have more dimensions than its source", "rank"),
    ("insert-slice-element", 2, f"{INSERT} %alien into %big[0, 0] [$r, $c] [1, 1] : tensor<$rx$cx$o> into $T",
     "source and destination have different element types", "element type"),
    ("extract-slice-element", 2, f"{EXTRACT}[0, 0] [$r, $c] [1, 1] : $T to tensor<$rx$cx$o>",
     "source and result have different element types", "element type"),
    ("insert-element", 1, "%r = tensor.insert %other into %big[%i, %i] : $T",
     "the scalar is not of the tensor's element type", "different type"),
    ("insert-past-edge", 1, "%r = tensor.insert %x into %big[%far, %i] : $T",
     "the verifier does not look at indices, though running this would be out of bounds", ""),
    ("insert-few-indices", 1, "%r = tensor.insert %x into %big[%i] : $T",
     "one index for a tensor of rank 2", "number of indices"),
    ("store-element", 1, "memref.store %other, %buf[%i, %i] : $M",
     "the scalar is not of the memref's element type", "different type"),
    ("cast-to-dynamic", 1, "%r = tensor.cast %big : $T to tensor<?x$Cx$e>",
     "a cast may forget a size", ""),
    ("cast-resizes", 1, "%r = tensor.cast %big : $T to tensor<?x$cx$e>",
     "a cast cannot change a static size", "cast incompatible"),
    ("empty-missing-size", 1, "%r = tensor.empty() : tensor<?x$cx$e>",
     "each ? needs a size operand", "dynamic sizes"),
    ("subview-layout", 2, f"{SUBVIEW}[1, 2] [$r, $c] [2, 1] : $M to memref<$rx$cx$e, strided<[$twice, 1], offset: $start>>",
     "the layout has the source's strides times the slice's, and the offset of its first element", ""),
    ("subview-no-layout", 2, f"{SUBVIEW}[1, 2] [$r, $c] [1, 1] : $M to memref<$rx$cx$e>",
     "the result claims to be contiguous and to start at 0", "layout"),
    ("subview-wrong-offset", 2, f"{SUBVIEW}[1, 2] [$r, $c] [1, 1] : $M to memref<$rx$cx$e, strided<[$C, 1], offset: 3>>",
     "the layout's offset must weigh each slice offset by the source's stride", "layout"),
    ("subview-wrong-stride", 2, f"{SUBVIEW}[1, 2] [$r, $c] [2, 1] : $M to memref<$rx$cx$e, strided<[$C, 1], offset: $start>>",
     "the layout's stride leaves out the slice's stride", "layout"),
    ("subview-operand", 1, f"{SUBVIEW}[%i, 2] [$r, $c] [1, 1] : $M to memref<$rx$cx$e, strided<[$C, 1], offset: ?>>",
     "an offset given as an operand makes the layout's offset ?", ""),
    ("subview-operand-static", 1, f"{SUBVIEW}[%i, 2] [$r, $c] [1, 1] : $M to memref<$rx$cx$e, strided<[$C, 1], offset: $start>>",
     "an offset given as an operand needs offset: ? in the layout", "layout"),
    ("subview-column", 1, f"{SUBVIEW}[1, 2] [$r, 1] [1, 1] : $M to memref<$rx$e, strided<[$C], offset: $start>>",
     "a column keeps the stride of the rows", ""),
    ("subview-past-edge", 1, f"{SUBVIEW}[0, 0] [$more, $c] [1, 1] : $M to memref<$morex$cx$e, strided<[$C, 1]>>",
     "the view has more rows than the buffer", "out-of-bounds"),
    ("copy-shape", 1, "memref.copy %tiny, %buf : memref<$rx$cx$e> to $M",
     "the two buffers have different shapes", "same shape"),
    ("to-buffer", 1, f"{TO_BUFFER} read_only : $T to $M",
     "shape and element type match", ""),
    ("to-buffer-strided", 1, f"{TO_BUFFER} : $T to memref<$Rx$Cx$e, strided<[?, ?], offset: ?>>",
     "the buffer may have any layout", ""),
    ("to-buffer-shape", 3, f"{TO_BUFFER} : $T to memref<$Cx$Rx$e>",
     "the buffer's shape is not the tensor's", "shape"),
    ("to-buffer-element", 1, f"{TO_BUFFER} : $T to memref<$Rx$Cx$o>",
     "the buffer's element type is not the tensor's", "element type"),
    ("to-buffer-gives-tensor", 1, f"{TO_BUFFER} : $T to $T",
     "the result must be a memref, not a tensor", "invalid kind of type"),
    ("to-tensor-no-restrict", 1, f"{TO_TENSOR} : $M to $T",
     "the verifier does not ask for restrict; only one-shot analysis does", ""),
    ("to-tensor-shape", 1, f"{TO_TENSOR} restrict : $M to $S",
     "the tensor's shape is not the buffer's", "shape"),
    ("alloc-copy", 2, f"{ALLOC}() copy(%loose) : tensor<?x$cx$e>",
     "the copy supplies the dynamic size", ""),
    ("alloc-copy-and-sizes", 2, f"{ALLOC}(%n) copy(%loose) : tensor<?x$cx$e>",
     "copy and dynamic sizes exclude each other", "dynamic sizes"),
    ("alloc-sizes", 1, f"{ALLOC}(%n) : tensor<?x$cx$e>",
     "one size operand for one ?", ""),
    ("alloc-missing-size", 1, f"{ALLOC}(%n) : tensor<?x?x$e>",
     "one size operand for two ?", "dynamic sizes"),
    ("materialize-shape", 1, f"{MATERIALIZE} %small in %big : ($S, $T) -> $T",
     "source and destination have different shapes", "shapes are incompatible"),
    ("materialize-not-writable", 1, "bufferization.materialize_in_destination %big in %buf : ($T, $M) -> ()",
     "a memref destination must be marked writable", "writable"),
    ("undefined-source", 2, f"{INSERT} %missing into %big[0, 0] [$r, $c] [1, 1] : $S into $T",
     "%missing is never defined", "undeclared SSA value"),
    ("undefined-offset", 1, f"{EXTRACT}[%j, 0] [$r, $c] [1, 1] : $T to $S",
     "%j is never defined", "undeclared SSA value"),
    ("uses-own-result", 1, f"{INSERT} %small into %r[0, 0] [$r, $c] [1, 1] : $S into $T",
     "%r is used before it is defined", "does not dominate"),
    ("redefined", 1, "%big = tensor.insert %x into %big[%i, %i] : $T",
     "%big is defined twice", "redefinition"),
    ("wrong-type-for-name", 1, "%r = tensor.extract_slice %small[0, 0] [1, 1] [1, 1] : $T to tensor<$e>",
     "the type written for %small is not the type it was defined with", "different type"),
    ("positions", 1, "%r = sparse_tensor.positions %csr {level = 1 : index} : tensor<$Rx$Cx$e, #CSR> to memref<?xindex>",
     "level 1 exists", ""),
    ("positions-level", 1, "%r = sparse_tensor.positions %csr {level = 2 : index} : tensor<$Rx$Cx$e, #CSR> to memref<?xindex>",
     "the tensor has only levels 0 and 1", "out of bounds"),
    ("values-of-dense", 1, "%r = sparse_tensor.values %big : $T to memref<?x$e>",
     "the operand has no sparse encoding", "sparse tensor"),
    ("sparse-insert-slice", 1, f"{INSERT} %small into %csr[0, 0] [$r, $c] [1, 1] : $S into tensor<$Rx$Cx$e, #CSR>",
     "the verifier accepts a sparse destination, though nothing can lower it", ""),
)
# fmt: on


def probe_program(rng: Random, op: str) -> tuple[str, int]:
    """Wrap a probe's op in a program of random sizes; also return the op's line."""
    rows, cols = rng.sample(range(8, 13), 2)
    r, c = rng.sample(range(2, 5), 2)
    elem, other = rng.sample(sorted(set(ELEMENTS)), 2)
    span = 2 * r - 1
    dot, other_dot = (".0" if e[0] == "f" else "" for e in (elem, other))
    words = {
        "T": f"tensor<{rows}x{cols}x{elem}>",
        "S": f"tensor<{r}x{c}x{elem}>",
        "M": f"memref<{rows}x{cols}x{elem}>",
        "R": rows,
        "C": cols,
        "r": r,
        "c": c,
        "e": elem,
        "o": other,
        "zero": f"0{dot}",
        "one": f"1{dot}",
        "uno": f"1{other_dot}",
        "fit": rows - r,
        "unfit": rows - r + 1,
        "hop": rows - span,
        "overhop": rows - span + 1,
        "span": span,
        "more": rows + 1,
        "twice": 2 * cols,
        "start": cols + 2,
    }
    needed = {rng.choice(("%i", "%x", "%small")), *re.findall(r"%\w+", op)}
    needed |= {used for n in needed for used in re.findall(r"%\w+", PROBE_VALUES.get(n, ""))}
    body = [f"{name} = {text}" for name, text in PROBE_VALUES.items() if name in needed]
    result = re.split(r" (?:to|into|->|:) (?=\$[TSM]|tensor<|memref<)", op)[-1]
    returns = op.startswith("%r = ")
    lines = [f"#CSR = {ENCODINGS[0].definition('22')}"] if "#CSR" in op else []
    lines.append(f"func.func @main() -> ({result if returns else ''}) {{")
    lines += [f"  {line}" for line in (*body, op)]
    line = len(lines)
    lines += [f"  return %r : {result}" if returns else "  return", "}", ""]
    pattern = r"\$(" + "|".join(sorted(words, key=len, reverse=True)) + ")"
    return re.sub(pattern, lambda m: str(words[m[1]]), "\n".join(lines)), line


def verify_cases(seed: int) -> list[Case]:
    """Ask mlir-opt about each probe; stop if its answer is not the one `why` explains."""
    cases: list[Case] = []
    for name, count, op, why, diagnostic in PROBES:
        for number in range(count):
            program, op_line = probe_program(Random(f"{seed}/verify/{name}/{number}"), op)
            line, message = None, ""
            try:
                mlir_opt("22", [], program)
            except ToolError as error:
                found = re.match(r"<stdin>:(\d+):\d+: error: (.*)", str(error))
                if not found:
                    raise
                line, message = int(found[1]), found[2]
            if line != (op_line if diagnostic else None) or diagnostic not in message:
                raise ToolError(f"probe {name} got {message or 'no error'} at {line}:\n{program}")
            case = {"id": f"{name}-{number}", "program": program, "valid": line is None}
            cases.append({**case, "why": why, "line": line})
    return cases
