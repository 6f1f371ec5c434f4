"""Runs MLIR on the files of some cases."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mlir_tools import llvm_root

from storage.case import COMPLEX_TYPES, Case

TIMEOUT_S = 30


class MlirError(Exception):
    """A tool refused its input, crashed or hung."""


def tool(
    mlir: str, args: Sequence[str], source: str, files: Sequence[Path] = ()
) -> subprocess.CompletedProcess[str]:
    """Run an MLIR tool on `source`; `files` become TENSOR0, TENSOR1, ..."""
    env = {**os.environ, "LD_LIBRARY_PATH": str(llvm_root(mlir) / "lib")}
    env["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    env |= {f"TENSOR{n}": str(path) for n, path in enumerate(files)}
    command = [str(llvm_root(mlir) / "bin" / args[0]), *args[1:]]
    try:
        return subprocess.run(
            command,
            input=source,
            env=env,
            text=True,
            capture_output=True,
            timeout=TIMEOUT_S,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise MlirError(f"{args[0]} hung") from error


def diagnostic(done: subprocess.CompletedProcess[str]) -> str:
    """The first error message, without its location."""
    if done.returncode < 0:
        return f"crashed with signal {-done.returncode}"
    return done.stderr.partition("\n")[0].split("error: ", 1)[-1].strip()


def execute(mlir: str, pipeline: str, source: str, cases: Sequence[Case]) -> str:
    """Compile and run a program that reads the cases' files; return what it printed."""
    lowered = tool(mlir, ("mlir-opt", "--mlir-disable-threading", pipeline), source)
    if lowered.returncode:
        raise MlirError(diagnostic(lowered))
    runner = "mlir-runner" if mlir == "22" else "mlir-cpu-runner"
    library = llvm_root(mlir) / "lib" / "libmlir_c_runner_utils.so"
    args = (runner, "-e", "main", "-entry-point-result=void", f"-shared-libs={library}")
    with tempfile.TemporaryDirectory() as folder:
        files = [write_tensor(case, Path(folder, str(n))) for n, case in enumerate(cases)]
        done = tool(mlir, args, lowered.stdout, files)
    if done.returncode:
        raise MlirError(diagnostic(done))
    return done.stdout


def write_tensor(case: Case, stem: Path) -> Path:
    """Write extended FROSTT, or Matrix Market for complex values."""
    sizes, count = " ".join(map(str, case.shape)), len(case.entries)
    if case.type in COMPLEX_TYPES:
        path = stem.with_suffix(".mtx")
        lines = ["%%MatrixMarket matrix coordinate complex general", f"{sizes} {count}"]
    else:
        path = stem.with_suffix(".tns")
        lines = ["# extended FROSTT format", f"{len(case.shape)} {count}", sizes]
    for coord, value in case.entries:
        parts = value if isinstance(value, list) else [value]
        lines.append(" ".join(map(str, [*(c + 1 for c in coord), *parts])))
    path.write_text("\n".join(lines) + "\n")
    return path


def note(message: str) -> None:
    print(message, file=sys.stderr)
