#!/usr/bin/env python3
"""Measures how much of MLIR's own documentation and tests works unchanged.

    corpus.py MLIR_FOLDER --binary sparsescope [--verbose]

The folder is `mlir/` from LLVM 22's source (`apt-get source llvm-toolchain-22`).
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from control_cases import ask, decisions
from mlir_tools import ToolError

DOCS = [
    "docs/Bufferization.md",
    "include/mlir/Dialect/Tensor/IR/TensorOps.td",
    "include/mlir/Dialect/Bufferization/IR/BufferizationOps.td",
]
SPARSE_DOCS = "include/mlir/Dialect/SparseTensor/IR/SparseTensorOps.td"
SPARSE_OPS = "new convert concatenate assemble disassemble positions coordinates values number_of_entries load print"
NAMED_TESTS = [
    "Bufferization/Transforms/one-shot-bufferize-analysis.mlir",
    "Bufferization/Transforms/one-shot-module-bufferize-analysis.mlir",
    "Tensor/one-shot-bufferize.mlir",
]


def examples(path):
    return re.findall(r"```mlir\n(.*?)```", path.read_text(), re.DOTALL)


def picture(text):
    """Whether an example runs to its end with at least one step."""
    answer = ask(options.binary, ["run", "--steps"], text)
    if options.verbose and not answer.get("steps"):
        print(text, answer.get("error"), sep="\n")
    return "picture" if answer.get("steps") else "none"


def verdicts(path):
    """For each part that MLIR analyses: exact, partly unknown, unread, or wrong."""
    text = path.read_text()
    run = re.search(r"RUN:.*one-shot-bufferize.*", text.replace("\\\n", " "))
    boundaries = bool(run and "bufferize-function-boundaries" in run[0])
    for number, part in enumerate(re.split(r"^// -----$", text, flags=re.MULTILINE)):
        part = re.sub(r"// RUN:.*", "", part)
        try:
            want = decisions(
                part,
                f"bufferize-function-boundaries={int(boundaries)} allow-return-allocs-from-loops allow-unknown-ops",
            )
        except ToolError:
            continue
        answer = ask(
            options.binary, ["check", "--function-boundaries", str(boundaries).lower()], part
        )
        got = {it["line"]: it["inplace"] for it in answer.get("decisions", [])}
        # Where we cannot tell an op's operands apart, only its tensors are compared.
        tensors = lambda flags: [flag for flag in flags if flag != "none"]
        pairs = [
            pair
            for line, flags in want
            for pair in zip(tensors(got.get(line, [])), tensors(flags), strict=False)
        ]
        if any(ours not in (theirs, "unknown") for ours, theirs in pairs):
            verdict = "wrong"
        elif "error" in answer:
            verdict = "unread"
        else:
            verdict = "exact" if got == dict(want) else "unknown"
        if options.verbose and verdict != "exact":
            print(path.name, number, verdict, answer.get("error") or answer["notes"][:1])
        if want:
            yield verdict


def report(title, results, good):
    counts = Counter(results)
    print(
        f"{title}: {counts[good]} of {counts.total()} ({counts[good] / counts.total():.0%})",
        dict(counts),
    )
    return counts["wrong"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mlir", type=Path)
    parser.add_argument("--binary", default="sparsescope")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    docs = [text for name in DOCS for text in examples(options.mlir / name)]
    report("Documentation", map(picture, docs), "picture")
    ours = rf"sparse_tensor\.({SPARSE_OPS.replace(' ', '|')})\b"
    sparse = [text for text in examples(options.mlir / SPARSE_DOCS) if re.search(ours, text)]
    report("Sparse ops", map(picture, sparse), "picture")
    tests = options.mlir / "test" / "Dialect"
    named = [tests / name for name in NAMED_TESTS]
    others = sorted(set(tests.rglob("one-shot*bufferize*.mlir")) - set(named))
    wrong = report(
        "The three named tests", (it for path in named for it in verdicts(path)), "exact"
    )
    wrong += report(
        "The other one-shot tests", (it for path in others for it in verdicts(path)), "exact"
    )
    sys.exit(wrong > 0)
