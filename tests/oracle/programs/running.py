"""Lowers and runs a batch of programs, and reads back their results."""

from __future__ import annotations

import itertools
import math
import re
import struct
from collections.abc import Sequence
from dataclasses import replace

from mlir_tools import ToolError, llvm_root, mlir_opt, run_tool

from programs.builder import Builder
from programs.ir import Case, Type, Value, commas


def pipelines(version: str, route: str) -> list[list[str]]:
    """The lowerings that must all print the same answer for a program to be kept."""
    if route == "sparse":
        if version != "22":
            return [["--sparse-compiler"]]
        return [["--sparsifier"], ["--sparsifier=enable-runtime-library=false"]]
    if route == "sparse-view":
        return [["--sparsifier=enable-runtime-library=false"]]

    lower = ["--convert-linalg-to-loops"]
    if version != "15":
        lower.append("--expand-strided-metadata")
    lower += ["--lower-affine", "--convert-scf-to-cf", "--convert-vector-to-llvm"]
    if version == "22":
        lower.append("--convert-to-llvm")
        second = "copy-before-write" if route == "dense" else "analysis-heuristic=top-down"
        bufferize = [["--one-shot-bufferize"], [f"--one-shot-bufferize={second}"]]
    else:
        lower += [f"--convert-{name}-to-llvm" for name in ("memref", "arith", "func")]
        dialects = ("linalg", "arith", "tensor", "bufferization", "func", "finalizing")
        bufferize = [[f"--{name}-bufferize" for name in dialects]]
        if route == "dense":  # One-shot analysis of 2022 does not accept to_memref.
            bufferize.append(["--one-shot-bufferize=create-deallocs=0"])
    return [[*passes, *lower, "--reconcile-unrealized-casts"] for passes in bufferize]


def print_ops(value: Value, tag: str) -> list[str]:
    """Ops that print a value's sizes and elements as i64, floats by their f64 bits."""
    ops: list[str] = []
    name, type_, item = value.name, value.type, value.name
    rank = len(type_.dims)
    if type_.kind == "tensor" and type_.suffix:
        name, type_ = f"{tag}dense", replace(type_, suffix="")
        ops.append(f"{name} = sparse_tensor.convert {value} : {value.type} to {type_}")
    for d in range(rank):
        ops.append(f"{tag}n{d} = {type_.kind}.dim {name}, %print{d} : {type_}")
        ops.append(f"vector.print {tag}n{d} : index")
    ops += [f"scf.for {tag}i{d} = %print0 to {tag}n{d} step %print1 {{" for d in range(rank)]
    if type_.kind != "scalar":
        item = f"{tag}item"
        read = "tensor.extract" if type_.kind == "tensor" else "memref.load"
        point = commas([f"{tag}i{d}" for d in range(rank)])
        ops.append(f"{item} = {read} {name}[{point}] : {type_}")
    widen = {
        "f32": [("extf", "f32", "f64"), ("bitcast", "f64", "i64")],
        "f64": [("bitcast", "f64", "i64")],
        "i32": [("extsi", "i32", "i64")],
        "i64": [],
        "index": [("index_cast", "index", "i64")],
    }
    for op, before, after in widen[type_.elem]:
        ops.append(f"{tag}{op} = arith.{op} {item} : {before} to {after}")
        item = f"{tag}{op}"
    return [*ops, f"vector.print {item} : i64", *["}"] * rank]


def harness(programs: Sequence[Builder]) -> str:
    """One module that runs every program, printing where it would have returned."""
    aliases, functions = [], []
    for number, b in enumerate(programs):
        lines = [f"func.func @case{number}() {{", *b.body]
        lines += [f"%print{i} = arith.constant {i} : index" for i in range(4)]
        for position, value in enumerate(b.results):
            lines += print_ops(value, f"%print{position}_")
        function = "\n".join([*lines, "return", "}"])
        for name, definition in b.aliases.items():
            aliases.append(f"{name}_{number} = {definition}")
            function = re.sub(rf"{name}\b", f"{name}_{number}", function)
        functions.append(function)
    calls = [f"func.call @case{number}() : () -> ()" for number in range(len(programs))]
    return "\n".join([*aliases, *functions, "func.func @main() {", *calls, "return", "}"])


def decode(output: str, programs: Sequence[Builder]) -> list[list[Case]]:
    """Cut the printed numbers back into each program's results."""
    words = (int(word) for word in output.split())

    def take(count: int) -> list[int]:
        numbers = list(itertools.islice(words, count))
        if len(numbers) != count:
            raise ToolError("the run printed too little")
        return numbers

    def result(type_: Type) -> Case:
        shape = take(len(type_.dims))
        data = take(math.prod(shape))
        if type_.elem[0] != "f":
            return {"shape": shape, "data": data}
        floats = [struct.unpack("d", struct.pack("q", bits))[0] for bits in data]
        return {"shape": shape, "data": floats}

    answers = [[result(value.type) for value in b.results] for b in programs]
    if next(words, None) is not None:
        raise ToolError("the run printed too much")
    return answers


def execute(version: str, route: str, programs: Sequence[Builder]) -> list[list[Case]]:
    """Lower and run a batch through every pipeline of its route."""
    runner = "mlir-runner" if version == "22" else "mlir-cpu-runner"
    library = llvm_root(version) / "lib" / "libmlir_c_runner_utils.so"
    args = ["-e", "main", "-entry-point-result=void", f"-shared-libs={library}"]
    module = harness(programs)
    outputs = {
        run_tool(version, runner, args, mlir_opt(version, passes, module))
        for passes in pipelines(version, route)
    }
    if len(outputs) != 1:
        raise ToolError("the pipelines disagree")
    return decode(outputs.pop(), programs)
