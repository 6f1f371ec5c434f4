#!/usr/bin/env python3
"""Random programs with loops, branches, calls, linalg and reshapes, answered by MLIR 22.

    control_cases.py record COUNT [--seed S] > control.jsonl
    control_cases.py compare COUNT --binary sparsescope [--seed S]

`compare` checks our decisions and results, and runs our bufferized program through MLIR.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from random import Random

from mlir_tools import ToolError, llvm_root, mlir_opt, run_tool
from programs.ir import Shape, nested

SHAPES = [(4,), (4,), (2,), (2, 2), (2, 4), (4, 2), (4, 4), (8,)]
LOWER = [
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def commas(items):
    return ", ".join(map(str, items))


def ty(shape):
    return "tensor<" + "".join(f"{size}x" for size in shape) + "i32>"


def typed(*values):
    return f"{commas(name for name, _ in values)} : {commas(ty(shape) for _, shape in values)}"


class Function:
    """A function being written. A tensor is a pair of its name and its shape."""

    def __init__(self, rng, callees):
        self.rng, self.callees, self.names, self.depth = rng, callees, 0, 0
        self.lines = [f"%c{n} = arith.constant {n} : index" for n in range(9)]
        self.lines += [f"%n{n} = arith.constant {n * 7 - 9} : i32" for n in range(3)]
        self.tensors, self.numbers, self.bits = [], ["%n0", "%n1", "%n2"], ["%c0", "%c1"]

    def name(self):
        self.names += 1
        return f"%v{self.names}"

    def emit(self, text, shape=None):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name if shape is None else (name, shape)

    def tensor(self, shape=None):
        """Mostly a recent tensor, so that chains form; sometimes an old one, so that they conflict."""
        known = [it for it in self.tensors if shape in (None, it[1])]
        if not known:
            self.tensors.append(self.fresh(shape or self.rng.choice(SHAPES)))
            return self.tensors[-1]
        return known[-1] if self.rng.random() < 0.55 else self.rng.choice(known)

    def number(self):
        return self.rng.choice(self.numbers)

    def cell(self, shape):
        return commas(self.rng.choice(self.bits) if size > 1 else "%c0" for size in shape)

    def blank(self, shape):
        return self.emit(f"tensor.empty() : {ty(shape)}", shape)

    def dest(self, shape):
        return self.blank(shape) if self.rng.random() < 0.25 else self.tensor(shape)

    def region(self, tensors, shapes, end="scf.yield", bits=()):
        """Some ops that see these tensors too, and a terminator that passes on those shapes."""
        saved = self.tensors, self.numbers, self.bits
        self.tensors, self.numbers = self.tensors + tensors, list(self.numbers)
        self.bits, self.depth = self.bits + list(bits), self.depth + 1
        self.ops(self.rng.randint(0, 3))
        passed = [self.tensor(shape) for shape in shapes]
        if end:
            self.lines.append(f"{end} {typed(*passed)}")
        self.tensors, self.numbers, self.bits = saved
        self.depth -= 1
        return passed

    def ops(self, count):
        plain = [self.insert, self.fill, self.read, self.generic, self.named, self.put_back]
        rare = [self.slice, self.reshape, self.grow, self.transfer, self.select, self.call]
        nests = [self.loop, self.tiled, self.forall, self.branch, self.repeat] * (self.depth < 2)
        for _ in range(count):
            made = self.rng.choice(plain * 2 + rare + nests)(self.tensor())
            self.tensors = self.tensors + (made if isinstance(made, list) else [made])

    def fresh(self, shape):
        kind, size = self.rng.randrange(5), math.prod(shape)
        if kind == 0:
            literal = nested([str(self.rng.randint(-9, 9)) for _ in range(size)], shape)
            return self.emit(f"arith.constant dense<{literal}> : {ty(shape)}", shape)
        if kind == 1:
            numbers = commas(self.number() for _ in range(size))
            return self.emit(f"tensor.from_elements {numbers} : {ty(shape)}", shape)
        if kind == 2:
            return self.emit(f"tensor.splat {self.number()} : {ty(shape)}", shape)
        if kind == 3:
            return self.fill(self.blank(shape))
        made, indices = self.emit("tensor.generate {", shape), [self.name() for _ in shape]
        self.lines.append(f"^bb0({commas(f'{index}: index' for index in indices)}):")
        number = self.emit(f"arith.index_cast {indices[-1]} : index to i32")
        self.lines += [f"tensor.yield {number} : i32", f"}} : {ty(shape)}"]
        return made

    def insert(self, t):
        return self.emit(
            f"tensor.insert {self.number()} into {t[0]}[{self.cell(t[1])}] : {ty(t[1])}", t[1]
        )

    def fill(self, t):
        return self.emit(
            f"linalg.fill ins({self.number()} : i32) outs({typed(t)}) -> {ty(t[1])}", t[1]
        )

    def read(self, t):
        found = self.emit(f"tensor.extract {t[0]}[{self.cell(t[1])}] : {ty(t[1])}")
        op = self.rng.choice(["addi", "muli", "subi", "maxsi", "xori"])
        self.numbers.append(self.emit(f"arith.{op} {found}, {self.number()} : i32"))
        return []

    def generic(self, t):
        dims, reads_out = commas(f"d{d}" for d in range(len(t[1]))), self.rng.random() < 0.5
        flips = len(t[1]) == 2 and self.rng.random() < 0.3
        source = self.tensor(t[1][::-1] if flips else t[1])
        out = t if reads_out else self.dest(t[1])
        maps = commas(
            f"affine_map<({dims}) -> ({it})>" for it in ("d1, d0" if flips else dims, dims)
        )
        kinds = json.dumps(["parallel"] * len(t[1]))
        trait = f"{{indexing_maps = [{maps}], iterator_types = {kinds}}}"
        made = self.emit(f"linalg.generic {trait} ins({typed(source)}) outs({typed(out)}) {{", t[1])
        a, b = self.name(), self.name()
        self.lines.append(f"^bb0({a}: i32, {b}: i32):")
        total = self.emit(f"arith.addi {a}, {b if reads_out else self.number()} : i32")
        self.lines += [f"linalg.yield {total} : i32", f"}} -> {ty(t[1])}"]
        return made

    def named(self, t):
        shape, flat = t[1], ["add", "mul", "copy", "map { arith.subi }"]
        op = self.rng.choice(
            flat + (["matmul", "matvec", "transpose"] if shape[1:] else ["broadcast"])
        )
        ins, out, tail = [t], None, ""
        if op == "matmul":
            ins, out = [t, self.tensor((shape[1], 2))], self.tensor((shape[0], 2))
        elif op == "matvec":
            ins, out = [t, self.tensor(shape[1:])], self.tensor(shape[:1])
        elif op == "transpose":
            out, tail = self.dest(shape[::-1]), " permutation = [1, 0]"
        elif op == "broadcast":
            out, tail = self.dest((2, *shape)), " dimensions = [0]"
        else:
            ins, out = [t] + [self.tensor(shape)] * (op != "copy"), self.dest(shape)
        tail = tail or ("" if "map" in op else f" -> {ty(out[1])}")
        return self.emit(f"linalg.{op} ins({typed(*ins)}) outs({typed(out)}){tail}", out[1])

    def window(self, shape, first=None):
        """Half of each dimension, adjacent or strided."""
        sizes = tuple(max(1, size // 2) for size in shape)
        strides = [self.rng.choice([1, 1, 2]) for _ in shape]
        offsets = [self.rng.choice([0, 1, *self.bits]) if size > 1 else 0 for size in shape]
        if first:
            offsets[0], strides[0] = first, 1
        return f"[{commas(offsets)}] [{commas(sizes)}] [{commas(strides)}]", sizes

    def take(self, t, lists, sizes):
        return self.emit(f"tensor.extract_slice {t[0]}{lists} : {ty(t[1])} to {ty(sizes)}", sizes)

    def put(self, small, t, lists):
        return f"insert_slice {small[0]} into {t[0]}{lists} : {ty(small[1])} into {ty(t[1])}"

    def slice(self, t):
        lists, sizes = self.window(t[1])
        if self.rng.random() < 0.5:
            return self.take(t, lists, sizes)
        return self.emit(f"tensor.{self.put(self.tensor(sizes), t, lists)}", t[1])

    def tile(self, t, first=None):
        """Takes a slice and works on it. Returns the text that puts it back."""
        lists, sizes = self.window(t[1], first)
        [small] = self.region([self.take(t, lists, sizes)], [sizes], end=None)
        return self.put(small, t, lists)

    def put_back(self, t):
        return self.emit(f"tensor.{self.tile(t)}", t[1])

    def reshape(self, t):
        size = math.prod(t[1])
        if t[1][1:]:
            return self.emit(
                f"tensor.collapse_shape {t[0]} [[0, 1]] : {ty(t[1])} into {ty((size,))}", (size,)
            )
        shape = (2, size // 2) if size % 2 == 0 else (1, size)
        if self.rng.random() < 0.3:
            sizes = self.emit(f"arith.constant dense<{list(shape)}> : tensor<2xi32>")
            return self.emit(
                f"tensor.reshape {t[0]}({sizes}) : ({ty(t[1])}, tensor<2xi32>) -> {ty(shape)}",
                shape,
            )
        return self.emit(
            f"tensor.expand_shape {t[0]} [[0, 1]] output_shape {list(shape)} : {ty(t[1])} into {ty(shape)}",
            shape,
        )

    def grow(self, t):
        if math.prod(t[1]) > 8:
            return self.fresh(t[1])
        if self.rng.random() < 0.5:
            other, shape = self.tensor(t[1]), (2 * t[1][0], *t[1][1:])
            return self.emit(
                f"tensor.concat dim(0) {t[0]}, {other[0]} : ({ty(t[1])}, {ty(t[1])}) -> {ty(shape)}",
                shape,
            )
        ones, shape = [1] * len(t[1]), tuple(size + 2 for size in t[1])
        made = self.emit(f"tensor.pad {t[0]} low{ones} high{ones} {{", shape)
        self.lines.append(f"^bb0({commas(f'{self.name()}: index' for _ in shape)}):")
        self.lines += [f"tensor.yield {self.number()} : i32", f"}} : {ty(t[1])} to {ty(shape)}"]
        return made

    def transfer(self, t):
        vector, out = f"vector<{t[1][-1]}xi32>", self.tensor()
        read = self.emit(
            f"vector.transfer_read {t[0]}[{self.cell(t[1])}], %n0 : {ty(t[1])}, {vector}"
        )
        doubled = self.emit(f"arith.addi {read}, {read} : {vector}")
        return self.emit(
            f"vector.transfer_write {doubled}, {out[0]}[{self.cell(out[1])}] : {vector}, {ty(out[1])}",
            out[1],
        )

    def condition(self):
        return self.emit(
            f"arith.cmpi {self.rng.choice(['slt', 'sge', 'ne'])}, {self.number()}, {self.number()} : i32"
        )

    def select(self, t):
        other = self.tensor(t[1])
        return self.emit(f"arith.select {self.condition()}, {t[0]}, {other[0]} : {ty(t[1])}", t[1])

    def call(self, _):
        if not self.callees:
            return []
        callee, takes, gives = self.rng.choice(self.callees)
        args = commas(self.tensor(shape)[0] for shape in takes)
        results = [(self.name(), shape) for shape in gives]
        signature = f"({commas(map(ty, takes))}) -> ({commas(map(ty, gives))})"
        self.lines.append(
            f"{commas(name for name, _ in results)} = func.call {callee}({args}) : {signature}"
        )
        return results

    def loop(self, t):
        inits = [t, self.tensor()][: self.rng.randint(1, 2)]
        shapes, index = [shape for _, shape in inits], self.name()
        args, results = ([(self.name(), shape) for shape in shapes] for _ in range(2))
        pairs = commas(f"{arg[0]} = {init[0]}" for arg, init in zip(args, inits, strict=True))
        bounds = f"{index} = %c0 to {self.rng.choice(['%c2', '%c2', *self.bits])} step %c1"
        self.lines.append(
            f"{commas(name for name, _ in results)} = scf.for {bounds} iter_args({pairs}) -> ({commas(map(ty, shapes))}) {{"
        )
        self.region(args, shapes, bits=[index])
        self.lines.append("}")
        return results

    def repeat(self, t):
        made, a, b, i, j = (self.name() for _ in range(5))
        types = f"{ty(t[1])}, index"
        self.lines.append(
            f"{made}, {self.name()} = scf.while ({a} = {t[0]}, {i} = %c0) : ({types}) -> ({types}) {{"
        )
        more = self.emit(f"arith.cmpi slt, {i}, %c2 : index")
        self.lines += [
            f"scf.condition({more}) {a}, {i} : {types}",
            "} do {",
            f"^bb0({b}: {ty(t[1])}, {j}: index):",
        ]
        [passed] = self.region([(b, t[1])], [t[1]], end=None, bits=[j])
        self.lines += [
            f"scf.yield {passed[0]}, {self.emit(f'arith.addi {j}, %c1 : index')} : {types}",
            "}",
        ]
        return (made, t[1])

    def tiled(self, t):
        index, arg, half = self.name(), (self.name(), t[1]), max(1, t[1][0] // 2)
        made = self.emit(
            f"scf.for {index} = %c0 to %c{min(2, t[1][0])} step %c1 iter_args({arg[0]} = {t[0]}) -> {ty(t[1])} {{",
            t[1],
        )
        offset = self.emit(f"affine.apply affine_map<(i) -> (i * {half})>({index})")
        self.lines += [
            f"scf.yield {typed(self.emit(f'tensor.{self.tile(arg, offset)}', t[1]))}",
            "}",
        ]
        return made

    def forall(self, t):
        index, arg, half = self.name(), (self.name(), t[1]), max(1, t[1][0] // 2)
        made = self.emit(
            f"scf.forall ({index}) in ({min(2, t[1][0])}) shared_outs({arg[0]} = {t[0]}) -> {ty(t[1])} {{",
            t[1],
        )
        put = self.tile(arg, self.emit(f"affine.apply affine_map<(i) -> (i * {half})>({index})"))
        self.lines += ["scf.forall.in_parallel {", f"tensor.parallel_{put}", "}", "}"]
        return made

    def branch(self, t):
        made = self.emit(f"scf.if {self.condition()} -> {ty(t[1])} {{", t[1])
        for end in ("} else {", "}"):
            self.region([], [t[1]])
            self.lines.append(end)
        return made

    def print(self, t):
        indices = [self.name() for _ in t[1]]
        for index, size in zip(indices, t[1], strict=True):
            end = self.emit(f"arith.constant {size} : index")
            self.lines.append(f"scf.for {index} = %c0 to {end} step %c1 {{")
        found = self.emit(f"tensor.extract {t[0]}[{commas(indices)}] : {ty(t[1])}")
        self.lines += [f"vector.print {found} : i32", *["}"] * len(indices)]

    def text(self, header):
        """The function, without the constants that it does not use."""
        body = "\n".join(self.lines)
        is_used = lambda line: len(re.findall(re.escape(line.split()[0]) + r"\b", body)) > 1
        kept = [*filter(is_used, self.lines[:12]), *self.lines[12:]]
        return "\n".join([f"func.func {header} {{", *kept, "}"])


def program(rng):
    texts = []
    callees: list[tuple[str, list[Shape], list[Shape]]] = []
    for number in range(rng.randint(0, 2)):
        f = Function(rng, list(callees))
        args = [(f.name(), rng.choice(SHAPES)) for _ in range(rng.randint(1, 2))]
        f.tensors = list(args)
        f.ops(rng.randint(0, 3))
        results = [f.tensor() for _ in range(rng.randint(1, 2))]
        f.lines.append(f"return {typed(*results)}")
        callees.append((f"@f{number}", [it[1] for it in args], [it[1] for it in results]))
        takes = commas(f"{name}: {ty(shape)}" for name, shape in args)
        texts.append(f.text(f"@f{number}({takes}) -> ({commas(ty(it[1]) for it in results)})"))
    f = Function(rng, callees)
    f.ops(rng.randint(1, 4))
    f.tensors += f.call(None)
    for _ in range(rng.randint(1, 2)):
        f.print(f.tensor())
    f.lines.append("return")
    return "\n".join([*texts, f.text("@main()")]) + "\n"


def decisions(text, options):
    """MLIR's flags for each op that has some, by line."""
    flags = [f"--one-shot-bufferize={options} test-analysis-only", "--allow-unregistered-dialect"]
    flags += ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"]
    pattern = r'__inplace_operands_attr__ = (\[.*?\]).* loc\("<stdin>":(\d+):\d+\)$'
    found = re.findall(pattern, mlir_opt("22", flags, text), re.MULTILINE)
    return sorted([int(line), json.loads(inplace)] for inplace, line in found)


def execute(texts, passes):
    """What each program prints. They run as one, or in halves if MLIR fails on any."""
    bodies = [re.sub(r"@(\w+)", rf"@\1_{n}", text) for n, text in enumerate(texts)]
    calls = [
        f"func.call @main_{n}() : () -> ()\nvector.print %end : f32" for n in range(len(texts))
    ]
    main = ["func.func @main() {", "%end = arith.constant 0.5 : f32", *calls, "return", "}"]
    library = llvm_root("22") / "lib" / "libmlir_c_runner_utils.so"
    try:
        lowered = mlir_opt("22", [*passes, *LOWER], "\n".join([*bodies, *main]))
        printed = run_tool(
            "22", "mlir-runner", ["-entry-point-result=void", f"-shared-libs={library}"], lowered
        )
        return [[int(word) for word in part.split()] for part in printed.split("0.5\n")[:-1]]
    except ToolError as error:
        if len(texts) == 1:
            return [str(error)]
        half = len(texts) // 2
        return execute(texts[:half], passes) + execute(texts[half:], passes)


def cases(seed, count):
    loops = "allow-return-allocs-from-loops"
    for start in range(0, count, 25):
        numbers = range(start, min(count, start + 25))
        texts = [program(Random(f"{seed}/{number}")) for number in numbers]
        printed = execute(texts, [f"--one-shot-bufferize=bufferize-function-boundaries {loops}"])
        for number, text, prints in zip(numbers, texts, printed, strict=True):
            on, off = (
                decisions(text, f"bufferize-function-boundaries={it} {loops}") for it in (1, 0)
            )
            yield {
                "id": f"control-{seed}-{number}",
                "program": text,
                "on": on,
                "off": off,
                "prints": prints,
            }


def ask(binary, args, text):
    done = subprocess.run(
        [binary, *args, "-", "--json"], input=text, text=True, capture_output=True, check=False
    )
    return json.loads(done.stdout or json.dumps({"error": done.stderr}))


def compare(binary, all_cases):
    faults, flagged = [], 0
    for case in all_cases:
        for key, switch in (("on", "true"), ("off", "false")):
            answer = ask(binary, ["check", "--function-boundaries", switch], case["program"])
            if [[it["line"], it["inplace"]] for it in answer.get("decisions", [])] != case[key]:
                faults.append(
                    f"{case['id']}: decisions with boundaries {key} {answer.get('error', '')}"
                )
    runnable = [case for case in all_cases if isinstance(case["prints"], list)]
    refused = len(all_cases) - len(runnable)
    for start in range(0, len(runnable), 25):
        batch = runnable[start : start + 25]
        ours = [
            ask(binary, ["check", "--bufferized"], it["program"]).get("bufferized", "")
            for it in batch
        ]
        for case, prints in zip(batch, execute(ours, []), strict=True):
            answer = ask(binary, ["run"], case["program"])
            printed = answer.get("printed", "").split()
            if printed != [str(number) for number in prints]:
                faults.append(f"{case['id']}: our bufferized program gives {prints}")
            elif prints != case["prints"] and answer["notes"]:
                flagged += 1
            elif prints != case["prints"]:
                faults.append(f"{case['id']}: results")
    print(*faults, f"MLIR's results differ on {flagged} that we flag as unsafe in MLIR", sep="\n")
    print(f"{len(all_cases)} programs, of which MLIR cannot run {refused}; {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["record", "compare"])
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", default="sparsescope")
    options = parser.parse_args()
    made = list(cases(options.seed, options.count))
    if options.job == "compare":
        sys.exit(compare(options.binary, made))
    for case in made:
        if isinstance(case["prints"], list):
            print(json.dumps(case, separators=(",", ":")))
