"""programs.jsonl: each family of programs, with the results of running it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from mlir_tools import ToolError, mlir_opt

from programs.builder import Builder
from programs.dense import (
    alloc_copy_program,
    blank_program,
    chain_program,
    edge_slice_program,
    element_program,
    extract_slice_program,
    insert_slice_program,
    materialize_program,
    memref_program,
    round_trip_program,
    subview_program,
    to_buffer_program,
    to_tensor_program,
)
from programs.ir import ELEMENTS, Case, Value
from programs.running import execute
from programs.sparse import (
    assemble_program,
    concatenate_program,
    convert_program,
    reconvert_program,
    sparse_insert_program,
    sparse_patch_program,
    sparse_view_program,
)

MAX_ATTEMPTS = 6


@dataclass(frozen=True)
class Family:
    """A kind of program, the route that lowers it and how many each version answers."""

    name: str
    build: Callable[[Builder, int], list[Value]]
    route: str
    counts: dict[str, int]


FAMILIES = (
    Family("extract-slice", extract_slice_program, "dense", {"22": 15, "15": 1}),
    Family("insert-slice", insert_slice_program, "dense", {"22": 20, "16": 2, "15": 3}),
    Family("edge-slice", edge_slice_program, "dense", {"22": 8}),
    Family("round-trip", round_trip_program, "dense", {"22": 10}),
    Family("chain", chain_program, "dense", {"22": 15}),
    Family("element", element_program, "dense", {"22": 6}),
    Family("blank", blank_program, "dense", {"22": 6}),
    Family("alloc-copy", alloc_copy_program, "dense", {"22": 5, "16": 1, "15": 1}),
    Family("materialize", materialize_program, "bridge", {"22": 8}),
    Family("memref", memref_program, "bridge", {"22": 5}),
    Family("subview", subview_program, "bridge", {"22": 12, "16": 1, "15": 1}),
    Family("to-buffer", to_buffer_program, "bridge", {"22": 8, "16": 2, "15": 3}),
    Family("to-tensor", to_tensor_program, "bridge", {"22": 8, "16": 2, "15": 2}),
    Family("convert", convert_program, "sparse", {"22": 11, "16": 3, "15": 4}),
    Family("reconvert", reconvert_program, "sparse", {"22": 6, "16": 1, "15": 1}),
    Family("sparse-insert", sparse_insert_program, "sparse", {"22": 8, "16": 2}),
    Family("concatenate", concatenate_program, "sparse", {"22": 7, "16": 2}),
    Family("assemble", assemble_program, "sparse", {"22": 7}),
    Family("sparse-view", sparse_view_program, "sparse-view", {"22": 6}),
    Family("sparse-patch", sparse_patch_program, "sparse", {"22": 4}),
)


def family_cases(seed: int, family: Family, version: str) -> list[Case]:
    """Run a family as one batch; if that fails, one by one, redrawing what fails."""

    def draw(number: int, attempt: int) -> Builder:
        rng = Random(f"{seed}/{family.name}/{version}/{number}/{attempt}")
        b = Builder(rng, version, rng.choice(ELEMENTS))
        b.results = family.build(b, number)
        mlir_opt(version, [], b.text())  # The published text itself must verify.
        return b

    def alone(number: int) -> tuple[Builder, list[Case]]:
        for attempt in range(MAX_ATTEMPTS):
            b = draw(number, attempt)
            try:
                return b, execute(version, family.route, [b])[0]
            except ToolError as error:
                print(f"redrawn, {family.name}-{version}: {error}\n{b.text()}", file=sys.stderr)
        raise ToolError(f"MLIR {version} runs no draw of {family.name} {number}")

    numbers = range(family.counts[version])
    programs = [draw(number, 0) for number in numbers]
    try:
        answered = list(zip(programs, execute(version, family.route, programs)))
    except ToolError:
        answered = [alone(number) for number in numbers]
    return [
        {"id": f"{family.name}-{version}-{n:02}", "mlir": version, "program": b.text(), "expect": e}
        for n, (b, e) in enumerate(answered)
    ]


def program_cases(seed: int) -> list[Case]:
    """Every family in every version that answers it."""
    return [c for f in FAMILIES for version in f.counts for c in family_cases(seed, f, version)]
