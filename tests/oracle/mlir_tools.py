"""Finds and runs the tools of one MLIR version."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path


class ToolError(Exception):
    """An MLIR tool refused its input, crashed or printed something unexpected."""


def llvm_root(version: str) -> Path:
    """Install prefix of one MLIR version; MLIR<version>_ROOT overrides Debian's."""
    return Path(os.environ.get(f"MLIR{version}_ROOT", f"/usr/lib/llvm-{version}"))


def run_tool(version: str, tool: str, args: Sequence[str], text: str) -> str:
    """Feed `text` to an MLIR tool and return its standard output."""
    root = llvm_root(version)
    search = filter(None, [str(root / "lib"), os.environ.get("LD_LIBRARY_PATH")])
    done = subprocess.run(
        [str(root / "bin" / tool), *args],
        input=text,
        text=True,
        capture_output=True,
        timeout=120,
        check=False,
        env={**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(search)},
    )
    if done.returncode != 0:
        raise ToolError(done.stderr.partition("\n")[0] or f"{tool}: exit {done.returncode}")
    return done.stdout


def mlir_opt(version: str, args: Sequence[str], text: str) -> str:
    """Run mlir-opt on one core."""
    return run_tool(version, "mlir-opt", ["--mlir-disable-threading", *args], text)
