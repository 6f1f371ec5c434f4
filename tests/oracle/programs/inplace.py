"""inplace.jsonl: programs that reuse tensors, with the decisions of one-shot analysis."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from mlir_tools import ToolError, mlir_opt

from programs.builder import Builder
from programs.dense import moved
from programs.ir import (
    ELEMENTS,
    Axis,
    Case,
    Shape,
    Value,
    random_shape,
    random_slice,
    slice_dims,
    slice_shape,
)

ANALYSIS = (
    "--one-shot-bufferize=bufferize-function-boundaries test-analysis-only",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
)
ORIGINS = (
    *("argument", "argument", "argument", "writable", "writable", "read-only", "constant"),
    *("filled", "blank", "copy", "to-tensor", "to-tensor-writable"),
)


def origin(b: Builder, shape: Shape) -> Value:
    """A tensor from one of the places that decide whether its buffer may be written."""
    kind = b.rng.choice(ORIGINS)
    if kind == "constant":
        return b.literal_tensor(f"dense<{b.literal(b.rng.randint(0, 9))}>", shape)
    if kind == "filled":
        return b.fill(b.blank(shape, shape))
    if kind == "blank":
        return b.blank(shape, shape)
    if kind == "copy":
        return b.copy(b.argument("tensor", shape))
    if kind.startswith("to-tensor"):
        return b.to_tensor(b.argument("memref", shape), kind.endswith("writable"))
    flag = {"writable": "true", "read-only": "false"}.get(kind)
    return b.argument("tensor", shape, f"{{bufferization.writable = {flag}}}" if flag else "")


def write(b: Builder, dest: Value) -> Value:
    """One random op that writes to `dest`."""
    step = b.rng.choice(("insert", "insert", "fill", "fill", "slice", "slice", "cover"))
    if step == "insert":
        return b.insert(dest)
    if step == "fill":
        return b.fill(dest)
    whole = tuple(Axis(0, n, 1) for n in dest.shape)
    axes = whole if step == "cover" else random_slice(b.rng, dest.shape)
    return b.insert_slice(origin(b, slice_shape(axes)), dest, axes)


def look(b: Builder, value: Value) -> Value:
    """A result that depends on `value`, through one of the ops that read (or do not)."""
    step = b.rng.choice(("return", "return", "extract", "extract", "slice", "copy", "dim"))
    if step == "slice":
        return b.extract_slice(value, random_slice(b.rng, value.shape))
    if step == "return":
        return value
    return {"extract": b.read, "copy": b.copy, "dim": b.dim}[step](value)


def conflict_analysis(b: Builder, start: Value) -> list[Value]:
    """One write, with the old value looked at before, after or written again."""
    before = [look(b, start)] if b.chance(0.3) else []
    result = write(b, start)
    if b.chance(0.25):
        return [*before, result, write(b, start)]
    return [*before, result, *([look(b, start)] if b.chance(0.4) else [])]


def pair_analysis(b: Builder, start: Value, nest: bool = True) -> list[Value]:
    """extract_slice, a write and insert_slice: matching, or missing by a little."""
    axes = random_slice(b.rng, start.shape, dynamic=b.rng.choice((0.0, 0.0, 0.3)))
    part = changed = b.extract_slice(start, axes)
    if nest and b.chance(0.2):
        changed = pair_analysis(b, part, nest=False)[0]
    elif b.chance(0.9):
        changed = write(b, part)
    dest, twist = start, b.rng.random()
    if twist < 0.15:
        axes = moved(b.rng, axes, start.shape)
    elif twist < 0.25:  # The same offsets, spelled the other way.
        axes = tuple(replace(a, dynamic=a.dynamic ^ {"offset"}) for a in axes)
    elif twist < 0.33:
        dest = write(b, start)
    elif twist < 0.38:
        dest = origin(b, start.shape)
    result = b.insert_slice(b.cast(changed, slice_dims(axes)), dest, axes)
    if nest and b.chance(0.35):
        return [result, look(b, b.rng.choice((start, part, changed)))]
    return [result]


def buffer_analysis(b: Builder, start: Value) -> list[Value]:
    """to_buffer, which counts as a write unless it is read_only."""
    results = [write(b, start)] if b.chance(0.3) else []
    source = b.rng.choice([start, *results])
    if b.chance(0.3):
        source = b.extract_slice(source, random_slice(b.rng, source.shape))
    read_only = b.chance(0.5)
    buffer = b.to_buffer(source, read_only)
    if not read_only and b.chance(0.5):
        b.store(buffer)
    after = [b.rng.choice((look, look, write))(b, start)] if b.chance(0.55) else []
    return [*results, b.read(buffer), *after]


def mixed_analysis(b: Builder, start: Value) -> list[Value]:
    """A random mix in which any earlier value may be used again."""
    pool, scalars = [start], []
    for _ in range(b.rng.randint(3, 6)):
        value = pool[-1] if b.chance(0.6) else b.rng.choice(pool)
        step = b.rng.choice(("write",) * 4 + ("slice", "slice", "pair", "read", "cast", "other"))
        if step == "write":
            pool.append(write(b, value))
        elif step == "slice":
            pool.append(b.extract_slice(value, random_slice(b.rng, value.shape)))
        elif step == "pair":
            pool.append(pair_analysis(b, value, nest=False)[0])
        elif step == "read":
            scalars.append(b.read(value))
        elif step == "cast":
            pool.append(b.cast(value, b.blur(value.shape, 0.8)))
        elif b.chance(0.4):
            pool.append(b.copy(value))
        elif b.chance(0.5):
            pool.append(b.materialize(value, b.blank(value.shape, value.shape)))
        else:
            scalars.append(b.read(b.to_buffer(value, b.chance(0.5))))
    return [pool[-1], *b.rng.sample(pool, b.rng.randint(0, 1)), *scalars]


def cover_analysis(b: Builder, start: Value) -> list[Value]:
    """A write, then an insert_slice over all of the old value, which it need not read."""
    seen = b.read(write(b, start))
    operands = frozenset(p for p in ("offset", "stride") if b.chance(0.3))
    axes = tuple(Axis(0, n, 1, operands) for n in start.shape)
    return [b.insert_slice(origin(b, start.shape), start, axes), seen]


def late_slice_analysis(b: Builder, start: Value) -> list[Value]:
    """A slice between two writes: it must be copied, so it reads what the first overwrote."""
    seen = b.read(write(b, start))
    part = b.extract_slice(start, random_slice(b.rng, start.shape))
    return [b.fill(start), part, seen]


def put_back_analysis(b: Builder, start: Value) -> list[Value]:
    """A matching pair whose changed slice is looked at after it went back."""
    axes = random_slice(b.rng, start.shape)
    changed = write(b, b.extract_slice(start, axes))
    return [b.insert_slice(changed, start, axes), look(b, changed)]


ANALYSIS_FAMILIES: tuple[tuple[str, Callable[[Builder, Value], list[Value]], int], ...] = (
    ("conflict", conflict_analysis, 35),
    ("pair", pair_analysis, 45),
    ("buffer", buffer_analysis, 25),
    ("mixed", mixed_analysis, 45),
    ("cover", cover_analysis, 8),
    ("late-slice", late_slice_analysis, 6),
    ("put-back", put_back_analysis, 6),
)


def analyse(program: str) -> list[Case]:
    """The decision for every op that one-shot analysis annotates, by source line."""
    decisions = []
    for printed in mlir_opt("22", ANALYSIS, program).splitlines():
        flags = re.search(r"__inplace_operands_attr__ = (\[.*?\])", printed)
        if not flags:
            continue
        op = re.match(r"\s*(?:%\S+ = )?([\w.]+)", printed)
        place = re.search(r'loc\("<stdin>":(\d+):\d+\)$', printed)
        if not (op and place):
            raise ToolError(f"cannot read the annotated op {printed!r}")
        name = "func.return" if op[1] == "return" else op[1]
        decisions.append({"line": int(place[1]), "op": name, "inplace": json.loads(flags[1])})
    return decisions


def analysis_program(rng: Random, build: Callable[[Builder, Value], list[Value]]) -> str:
    """One program for the analysis."""
    b = Builder(rng, elem=rng.choice(ELEMENTS))
    start = origin(b, random_shape(rng, rng.choice((1, 1, 2, 2, 3))))
    b.results = list(dict.fromkeys(build(b, start)))
    return b.text()


def inplace_cases(seed: int) -> list[Case]:
    """Every analysis family."""
    cases: list[Case] = []
    for name, build, count in ANALYSIS_FAMILIES:
        for number in range(count):
            text = analysis_program(Random(f"{seed}/inplace/{name}/{number}"), build)
            cases.append({"id": f"{name}-{number:02}", "program": text, "expect": analyse(text)})
    return cases
