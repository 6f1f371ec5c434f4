"""storage.jsonl: has MLIR store each case, and reads back the arrays."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from storage.case import COMPLEX_TYPES, Case, Json
from storage.running import MlirError, execute, note

BATCH_SIZE = 20


def number(text: str) -> int | float:
    return int(text) if re.fullmatch(r"-?\d+", text) else float(text)


def unsigned(printed: Sequence[Any], width: int) -> list[int]:
    """Undo MLIR's signed printing of positions and coordinates."""
    return [n % 2 ** (width or 64) for n in printed]


def answer(case: Case, arrays: dict[str, list[Any]]) -> Json:
    """Arrange the printed `lvl`, `pos[n]`, `crd[n]` and `values` arrays by level."""
    rank = len(case.levels)
    positions: list[list[int] | None] = [None] * rank
    coordinates: list[list[int] | None] = [None] * rank
    for n in range(rank):
        if f"pos[{n}]" in arrays:
            positions[n] = unsigned(arrays[f"pos[{n}]"], case.pos_width)
        if f"crd[{n}]" in arrays:
            end = n + 1  # singletons without a buffer of their own are interleaved here
            while end < rank and case.levels[end].kind == "singleton":
                if f"crd[{end}]" in arrays:
                    break
                end += 1
            buffer = unsigned(arrays[f"crd[{n}]"], case.crd_width)
            coordinates[n:end] = [buffer[k :: end - n] for k in range(end - n)]
    values = arrays["values"]
    if case.type in COMPLEX_TYPES:
        values = [values[k : k + 2] for k in range(0, len(values), 2)]
    return {
        "levelSizes": arrays["lvl"],
        "positions": positions,
        "coordinates": coordinates,
        "values": values,
    }


def build_ops(case: Case, slot: int, runtime: bool) -> list[str]:
    """MLIR 22 operations that leave the case's tensor in %t."""
    tensor = case.tensor_type("22")
    if runtime or (case.entries and len(case.levels) > 1):
        return [
            f"%slot = arith.constant {slot} : index",
            "%file = func.call @getTensorFilename(%slot) : (index) -> !llvm.ptr",
            f"%t = sparse_tensor.new %file : !llvm.ptr to {tensor}",
        ]
    # Generated code cannot read an empty file or a one-level tensor: insert instead.
    ops = [f"%t0 = tensor.empty() : {tensor}"]
    for n, (coord, value) in enumerate(case.in_level_order().entries):
        literal = value if case.type.startswith("i") else f"{value:f}"
        ops += [
            f"%i{n} = arith.constant {coord[0]} : index",
            f"%v{n} = arith.constant {literal} : {case.type}",
            f"%t{n + 1} = tensor.insert %v{n} into %t{n}[%i{n}] : {tensor}",
        ]
    return [*ops, f"%t = sparse_tensor.load %t{len(case.entries)} hasInserts : {tensor}"]


def store_22(cases: Sequence[Case], runtime: bool) -> list[Json]:
    """Have MLIR 22 store and print the cases in one program."""
    lines = ["func.func private @getTensorFilename(index) -> !llvm.ptr"]
    for n, case in enumerate(cases):
        lines += [f"func.func @case{n}() {{", *build_ops(case, n, runtime)]
        lines += [f"sparse_tensor.print %t : {case.tensor_type('22')}", "return", "}"]
    calls = [f"func.call @case{n}() : () -> ()" for n in range(len(cases))]
    lines += ["func.func @main() {", *calls, "return", "}"]
    pipeline = f"--sparsifier=enable-runtime-library={str(runtime).lower()}"
    printed = execute("22", pipeline, "\n".join(lines), cases).split("---- Sparse Tensor ----")
    answers = []
    for case, text in zip(cases, printed[1:], strict=True):
        arrays = {
            name: [number(word) for word in re.findall(r"[^\s(),]+", body)]
            for name, body in re.findall(r"^(\S+) [:=] (\(.*)$", text, re.MULTILINE)
        }
        answers.append(answer(case, arrays))
    return answers


def store_all_22(cases: Sequence[Case], runtime: bool) -> list[Json | MlirError]:
    """Run in batches, halving a batch that fails until the culprit stands alone."""
    if len(cases) <= BATCH_SIZE:
        try:
            return list(store_22(cases, runtime))
        except MlirError as error:
            if len(cases) == 1:
                return [error]
    half = len(cases) // 2
    return store_all_22(cases[:half], runtime) + store_all_22(cases[half:], runtime)


def dump_ops(n: int, getter: str, element: str) -> list[str]:
    """MLIR 15/16 operations that print a buffer's length, then its elements."""
    memref = f"memref<?x{element}>"
    if element in COMPLEX_TYPES:
        part = element[len("complex<") : -1]
        show = [
            f"%{p} = complex.{p} %x : {element}\nvector.print %{p} : {part}" for p in ("re", "im")
        ]
    else:
        show = [f"vector.print %x : {element}"]
    return [
        f"%m{n} = {getter} to {memref}",
        f"%n{n} = memref.dim %m{n}, %c0 : {memref}",
        f"vector.print %n{n} : index",
        f"scf.for %i = %c0 to %n{n} step %c1 {{",
        f"%x = memref.load %m{n}[%i] : {memref}",
        *show,
        "}",
    ]


def store_2022(case: Case) -> Json:
    """Have the runtime library of MLIR 15 or 16 store one case."""
    tensor, rank = case.tensor_type(case.mlir), len(case.levels)
    level_size = "sparseDimSize" if case.mlir == "15" else "sparseLvlSize"
    lines = [
        "func.func private @getTensorFilename(index) -> !llvm.ptr<i8>",
        f"func.func private @{level_size}({tensor}, index) -> index",
        "func.func @main() {",
        *(f"%c{n} = arith.constant {n} : index" for n in range(rank + 1)),
        "%file = func.call @getTensorFilename(%c0) : (index) -> !llvm.ptr<i8>",
        f"%t = sparse_tensor.new %file : !llvm.ptr<i8> to {tensor}",
    ]
    buffers: list[tuple[str, str, str]] = []  # name, getter, element type
    for n, level in enumerate(case.levels):
        lines += [  # a fresh tensor per call: bufferization assumes that a callee writes
            f"%t{n} = sparse_tensor.new %file : !llvm.ptr<i8> to {tensor}",
            f"%s{n} = func.call @{level_size}(%t{n}, %c{n}) : ({tensor}, index) -> index",
            f"vector.print %s{n} : index",
        ]
        where = f"%t, %c{n}" if case.mlir == "15" else f"%t {{ dimension = {n} : index }}"
        for present, name, op, width in (
            (level.has_positions, "pos", "pointers", case.pos_width),
            (level.kind != "dense", "crd", "indices", case.crd_width),
        ):
            if present:
                getter = f"sparse_tensor.{op} {where} : {tensor}"
                buffers.append((f"{name}[{n}]", getter, f"i{width}" if width else "index"))
    buffers.append(("values", f"sparse_tensor.values %t : {tensor}", case.type))
    for n, (_, getter, element) in enumerate(buffers):
        lines += dump_ops(n, getter, element)
    source = "\n".join([*lines, "return", "}"])
    words = map(number, execute(case.mlir, "--sparse-compiler", source, [case]).split())
    arrays = {"lvl": list(itertools.islice(words, rank))}
    for name, _, element in buffers:
        count = int(next(words)) * (2 if element in COMPLEX_TYPES else 1)
        arrays[name] = list(itertools.islice(words, count))
    return answer(case, arrays)


def meaning(case: Case, stored: Json) -> Json:
    """Blank what loose_compressed leaves free: empty ranges and the spare last slot."""
    positions = [
        [(lo, hi) if lo < hi else None for lo, hi in zip(pos[::2], pos[1::2])]
        if level.kind == "loose_compressed"
        else pos
        for level, pos in zip(case.levels, stored["positions"])
    ]
    return {**stored, "positions": positions}


def settle(case: Case, first: Json | MlirError, second: Json | MlirError) -> tuple[Json, str]:
    """The answer and its `checked` label, from the runtime (first) and codegen (second)."""
    if isinstance(first, MlirError):
        if isinstance(second, MlirError) or case.runtime_has_types:
            raise first
        return second, "codegen"
    if isinstance(second, MlirError):
        note(f"runtime only: {case.tensor_type('22')}: {second}")
        return first, "runtime"
    if first == second:
        return first, "both"
    if meaning(case, first) == meaning(case, second):
        return first, "equivalent"
    raise MlirError(f"the paths disagree: runtime {first}, codegen {second}")


def storage_lines(cases: Sequence[Case]) -> Iterator[Json]:
    """Ask MLIR about every case and keep those with a well-defined answer."""
    readable = [n for n, case in enumerate(cases) if case.runtime_has_types]
    runtime = dict(zip(readable, store_all_22([cases[n] for n in readable], True)))
    current = [n for n, case in enumerate(cases) if case.mlir == "22"]
    codegen = dict(zip(current, store_all_22([cases[n] for n in current], False)))
    numbers: Counter[str] = Counter()
    for n, case in enumerate(cases):
        try:
            if case.mlir == "22":
                first = runtime.get(n, MlirError("no runtime support for these types"))
                expect, checked = settle(case, first, codegen[n])
            else:
                expect, checked = store_2022(case), "same-in-22"
                if expect != runtime[n]:
                    raise MlirError(f"MLIR {case.mlir} gives {expect}, MLIR 22 {runtime[n]}")
        except MlirError as error:
            note(f"dropped: {case.tensor_type(case.mlir)}: {error}")
            continue
        numbers[case.family] += 1
        yield {
            "id": f"{case.family}-{numbers[case.family]:02}",
            "mlir": case.mlir,
            "encoding": case.encoding(case.mlir),
            "type": case.type,
            "shape": case.shape,
            "entries": [[*coord, value] for coord, value in case.entries],
            "expect": expect,
            "checked": checked,
        }
