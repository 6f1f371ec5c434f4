#!/usr/bin/env python3
"""Runs what `convert` writes through MLIR, SciPy and PyTorch, and compares the arrays."""

import argparse
import importlib.util
import json
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

Json = dict[str, Any]
Arrays = dict[str, list[Any]]

TYPES = ["f64", "f32", "f16", "bf16", "i64", "i32", "i16", "i8", "complex<f64>", "complex<f32>"]
SCIPY_FORMATS = ["coo", "csr", "csc", "bsr:2x3", "bsr:1x2", "bsr:2x1", "dia"]
CSR = "(i, j) -> (i : dense, j : compressed)"
MLIR_FORMATS = [
    *("dense", "coo", "csr", "csc", "dcsr", "dcsc", "bsr:2x3", "bsr:1x2"),
    "(i, j) -> (j : dense, i : dense)",
    "(i, j) -> (j : compressed, i : dense)",
    "(i, j) -> (i : dense, j : loose_compressed)",
    "(i, j) -> (i : compressed(nonunique), j : singleton(soa))",
    "(i, j) -> (j : compressed(nonunique), i : singleton)",
    "(i, j) -> (i : dense, j : compressed(nonordered))",
]


@dataclass(frozen=True)
class Case:
    """A random tensor, with a duplicate and an explicit zero if it is `untidy`."""

    shape: tuple[int, ...]
    entries: int
    format: str
    type: str = "f64"
    untidy: bool = False

    def write(self) -> str:
        """Values are quarters, which every float type holds and MLIR prints in full."""
        rng = random.Random(str(self))
        cells = list(product(*(range(1, size + 1) for size in self.shape)))
        if self.format == "2:4":
            cells = [cell for cell in cells if sum(cell) % 2]
        cells = rng.sample(cells, self.entries)
        step, parts = 1 if self.type[0] == "i" else 0.25, 1 + ("complex" in self.type)
        values = [[rng.choice([-7, -2, 1, 5, 30]) * step for _ in range(parts)] for _ in cells]
        if self.untidy:
            cells, values = [*cells, cells[0]], [*values[:-1], [0] * parts, values[0]]
        lines = [[*cell, *value] for cell, value in zip(cells, values, strict=True)]
        header: list[list[Any]] = [[len(self.shape), len(lines)], list(self.shape)]
        if parts == 2:
            banner = "%%MatrixMarket matrix coordinate complex general"
            header = [[banner], [*self.shape, len(lines)]]
        text = "".join(" ".join(map(str, line)) + "\n" for line in [*header, *lines])
        Path("input.tns").write_text(text)
        return "input.tns"


@dataclass(frozen=True)
class Subject:
    """The command, and the arguments that name one stored tensor."""

    binary: Path
    arguments: list[str]

    def run(self, verb: str, *more: str) -> Json:
        done = subprocess.run(
            [self.binary, verb, *self.arguments, *more, "--json"], capture_output=True, check=False
        )
        if done.returncode:
            raise RuntimeError((done.stdout + done.stderr).decode())
        answer: Json = json.loads(done.stdout)
        return answer

    def export(self, name: str) -> Path:
        self.run("convert", name)
        return Path(name)


def arrays_of(packed: Json) -> Arrays:
    """The arrays under the names that `sparse_tensor.print` gives them."""
    arrays = {"values": [complex(*v) if isinstance(v, list) else v for v in packed["values"]]}
    for key, name in (("positions", "pos"), ("coordinates", "crd")):
        arrays |= {f"{name}[{n}]": all for n, all in enumerate(packed[key]) if all is not None}
    return arrays


def from_mlir(subject: Subject, packed: Json) -> Arrays:
    """Runs the program by the very command in its first comment."""
    program = subject.export("t.mlir").read_text()
    for file in re.findall(r"TENSOR0=(\S+)", program):
        subject.export(file)
    command = "\n".join(line[2:] for line in program.splitlines() if line.startswith("//   "))
    environment = {"LLVM": "/usr/lib/llvm-22", **os.environ}
    done = subprocess.run(
        ["bash", "-c", command], env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode or done.stderr:
        raise RuntimeError(done.stderr)
    arrays: Arrays = {
        name: [float(word) for word in re.findall(r"[^\s(),]+", body)]
        for name, body in re.findall(r"^(\S+) : (\(.*)$", done.stdout, re.MULTILINE)
    }
    if "complex" in program:
        values = arrays["values"]
        arrays["values"] = list(map(complex, values[::2], values[1::2]))
    # A COO region's coordinates are printed interleaved, as those of its first level.
    names = [name for name in arrays_of(packed) if name.startswith("crd")]
    if missing := [name for name in names if name not in arrays]:
        region = names[-1 - len(missing) :]
        interleaved = arrays[region[0]]
        arrays |= {name: interleaved[n :: len(region)] for n, name in enumerate(region)}
    return arrays


def scipy_arrays(matrix: Any, packed: Json) -> Arrays:
    if list(matrix.shape) != packed["shape"]:
        raise RuntimeError(f"the shape is {matrix.shape}")
    if matrix.format == "coo":
        arrays = {f"crd[{n}]": all for n, all in enumerate(matrix.coords)}
        arrays["pos[0]"] = [0, len(matrix.data)]
    elif matrix.format == "dia":
        arrays = {"pos[0]": [0, len(matrix.offsets)], "crd[0]": matrix.offsets}
    else:
        matrix.check_format()
        arrays = {"pos[1]": matrix.indptr, "crd[1]": matrix.indices}
    return {name: np.ravel(all).tolist() for name, all in {**arrays, "values": matrix.data}.items()}


def from_npz(subject: Subject, packed: Json) -> Arrays:
    return scipy_arrays(scipy.sparse.load_npz(subject.export("t.npz")), packed)


def from_code(subject: Subject, packed: Json) -> Arrays:
    subject.export("t.npz")
    return scipy_arrays(runpy.run_path(str(subject.export("t.py")))["A"], packed)


def from_pytorch(subject: Subject, packed: Json) -> Arrays:
    subject.export("t.npz")
    subject.run("convert", "t.py", "--as", "pytorch")
    tensor = runpy.run_path("t.py")["A"]
    if list(tensor.shape) != packed["shape"]:
        raise RuntimeError(f"the shape is {tensor.shape}")
    if tensor.is_sparse:
        arrays = {f"crd[{n}]": all.tolist() for n, all in enumerate(tensor._indices())}
        return {**arrays, "pos[0]": [0, tensor._nnz()], "values": tensor._values().tolist()}
    by_columns = "csc" in str(tensor.layout)
    positions = tensor.ccol_indices() if by_columns else tensor.crow_indices()
    coordinates = tensor.row_indices() if by_columns else tensor.col_indices()
    arrays = {"pos[1]": positions, "crd[1]": coordinates, "values": tensor.values().flatten()}
    return {name: all.tolist() for name, all in arrays.items()}


def from_matrix_market(subject: Subject, packed: Json) -> Arrays:
    return scipy_arrays(scipy.io.mmread(subject.export("t.mtx")), packed)


def widths(positions: int, coordinates: int) -> str:
    body = f"map = {CSR}, posWidth = {positions}, crdWidth = {coordinates}"
    return f"#sparse_tensor.encoding<{{ {body} }}>"


def cases(formats: list[str]) -> Iterator[Case]:
    for format in formats:
        yield Case((4, 6), 7, format)
        yield Case((4, 6), 7, format, untidy=True)
        yield Case((4, 6), 0, format)
        yield Case((90, 96), 4500, format, untidy=True)
    yield from (Case((4, 6), 7, formats[-1], type) for type in TYPES)


def checks() -> Iterator[tuple[Callable[[Subject, Json], Arrays], Case]]:
    ranks = [Case((9,), 4, "coo"), Case((3, 4, 5), 9, "coo"), Case((9, 30, 30), 4500, "coo")]
    yield from product([from_npz, from_code], [*cases(SCIPY_FORMATS), *ranks])
    if importlib.util.find_spec("torch"):
        yield from product([from_pytorch], [*cases(SCIPY_FORMATS[:-1]), *ranks])
    yield from product([from_matrix_market], cases(["coo"]))
    others = [
        *(Case((4, 8), entries, "2:4") for entries in (0, 5, 16)),
        Case((96, 96), 3000, "2:4"),
        Case((3, 4, 5), 9, "csf"),
        Case((9,), 4, "csf"),
        Case((1 << 20, 1), 3, "dcsr"),
        *(Case((90, 96), 4500, "csr", type) for type in ("f16", "i8", "complex<f32>")),
        Case((4, 6), 7, widths(16, 8)),
        Case((4, 6), 7, widths(16, 8), "i32"),
        Case((4, 6), 7, widths(32, 32), "complex<f64>"),
        Case((4, 6), 0, widths(16, 8), "i32"),
        Case((90, 96), 4500, widths(16, 8), "i32"),
    ]
    yield from product([from_mlir], [*cases(MLIR_FORMATS), *ranks, *others])


def difference(binary: Path, reader: Callable[[Subject, Json], Arrays], case: Case) -> str:
    subject = Subject(binary, [case.write(), "--format", case.format, "--type", case.type])
    try:
        packed = subject.run("pack")
        got, want = reader(subject, packed), arrays_of(packed)
    except (RuntimeError, ValueError, TypeError) as error:
        return str(error)[:300] or "failed"
    names = (name for name in sorted({*got, *want}) if got.get(name) != want.get(name))
    return "; ".join(f"{n} is {got.get(n)!s:.80}, not {want.get(n)!s:.80}" for n in names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", default="", help="run the checks whose line matches")
    args = parser.parse_args()
    binary, passed, failed = args.binary.resolve(), 0, 0
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for reader, case in checks():
            name = f"{reader.__name__} {case}"
            if not re.search(args.only, name):
                continue
            if fault := difference(binary, reader, case):
                print(f"{name}: {fault}", flush=True)
            passed, failed = passed + (not fault), failed + bool(fault)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
