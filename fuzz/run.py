#!/usr/bin/env python3
"""Fuzzes parsers with libFuzzer, one after another, and prints what each got.

Corpora, logs and failing inputs are kept in fuzz/work. It needs stable Rust and a C++ compiler.
"""

import argparse
import hashlib
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import seeds

HERE = Path(__file__).resolve().parent
COVERAGE = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
]


def build() -> Path:
    """Naming the target keeps the flags away from build scripts."""
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    command = ["cargo", "build", "--examples", "--target", host, "--target-dir", "target"]
    subprocess.run(
        command, cwd=HERE, env=os.environ | {"RUSTFLAGS": " ".join(COVERAGE)}, check=True
    )
    return HERE / "target" / host / "debug" / "examples" / "harness"


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(harness: Path, parser: str, starts: list[bytes], seconds: int) -> bool:
    """Whether the parser lasted its time without a failure."""
    work = HERE / "work"
    corpus, log = work / parser, work / f"{parser}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    for start in starts:
        (corpus / hashlib.sha1(start).hexdigest()).write_bytes(start)
    limits = [f"-max_total_time={seconds}", "-max_len=4096", "-timeout=20", "-malloc_limit_mb=512"]
    command = [str(harness), str(corpus), *limits, "-print_final_stats=1"]
    command.append(f"-artifact_prefix={work}/{parser}-")
    before = cpu_seconds()
    with log.open("wb") as file:
        done = subprocess.run(
            command, env=os.environ | {"PARSER": parser}, stderr=file, check=False
        )
    runs = re.findall(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    verdict = f"FAILED, see {log}" if done.returncode else "ok"
    spent = cpu_seconds() - before
    print(f"{parser:12} {spent:6.1f} CPU s {''.join(runs[-1:]):>9} runs  {verdict}", flush=True)
    return done.returncode == 0


def main() -> int:
    starts = seeds.by_parser()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", help=f"some of {', '.join(starts)} [default: all]")
    parser.add_argument("--seconds", type=int, default=600, help="for each parser [default: 600]")
    parser.add_argument("--harness", type=Path, help="a harness that is built already")
    args = parser.parse_args()
    if unknown := set(args.parsers) - set(starts):
        parser.error(f"there is no parser {unknown.pop()}")
    harness = args.harness or build()
    passed = [fuzz(harness, name, starts[name], args.seconds) for name in args.parsers or starts]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
