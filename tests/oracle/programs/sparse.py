"""Programs on sparse tensors, and the formats that they use."""

from __future__ import annotations

import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from programs.builder import Builder
from programs.ir import (
    INDEX,
    PARTS,
    Dims,
    Shape,
    Slice,
    Type,
    Value,
    commas,
    nested,
    points,
    random_shape,
    random_slice,
    slice_shape,
    spell,
)


@dataclass(frozen=True)
class Encoding:
    """A storage format: level types, and the dimension each level stores."""

    name: str
    levels: tuple[str, ...]
    order: Shape
    overhead: str = "index"
    block: int = 0  # side of the square blocks of a blocked matrix

    @property
    def plain(self) -> bool:
        """Whether MLIR 15 and 16 can spell it too."""
        return not self.block and set(self.levels) <= {"dense", "compressed"}

    @property
    def padded(self) -> bool:
        """Whether it stores zeros to fill up dense innermost levels."""
        return self.levels[-1] == "dense"

    def definition(self, version: str, axes: Slice = ()) -> str:
        """The attribute text; `axes` makes it the encoding of a slice."""
        names = "ijk"[: len(self.order)]
        stored = [names[d] for d in self.order]
        if version != "22":
            fields = [f"dimLevelType = {json.dumps(self.levels)}"]
            if stored != list(names):
                fields.append(f"dimOrdering = affine_map<({commas(names)}) -> ({commas(stored)})>")
            widths = ("pointerBitWidth", "indexBitWidth")
        else:
            if self.block:
                stored = [f"{n} {op} {self.block}" for op in ("floordiv", "mod") for n in stored]
            windows = [commas([spell(a.static(p)) for p in PARTS]) for a in axes]
            dims = [f"{n} : #sparse_tensor<slice({w})>" for n, w in zip(names, windows)]
            levels = [f"{s} : {level}" for s, level in zip(stored, self.levels)]
            fields = [f"map = ({commas(dims or names)}) -> ({commas(levels)})"]
            widths = ("posWidth", "crdWidth")
        if self.overhead != "index":
            fields += [f"{width} = {self.overhead[1:]}" for width in widths]
        return f"#sparse_tensor.encoding<{{ {commas(fields)} }}>"


DENSE, COMPRESSED = "dense", "compressed"
ENCODINGS = (
    Encoding("CSR", (DENSE, COMPRESSED), (0, 1)),
    Encoding("CSC", (DENSE, COMPRESSED), (1, 0)),
    Encoding("COO", ("compressed(nonunique)", "singleton"), (0, 1)),
    Encoding("DCSR", (COMPRESSED, COMPRESSED), (0, 1)),
    Encoding("SV", (COMPRESSED,), (0,)),
    Encoding("CSF", (COMPRESSED, COMPRESSED, COMPRESSED), (0, 1, 2)),
    Encoding("Rows", (COMPRESSED, DENSE), (0, 1)),
    Encoding("DCSC", (COMPRESSED, COMPRESSED), (1, 0)),
    Encoding("CSR32", (DENSE, COMPRESSED), (0, 1), overhead="i32"),
    Encoding("Rotated", (DENSE, COMPRESSED, COMPRESSED), (2, 0, 1)),
    Encoding("BSR", (DENSE, COMPRESSED, DENSE, DENSE), (0, 1), block=2),
)


def encodings(b: Builder, rank: int | None = None, blocks: bool = False) -> list[Encoding]:
    """The formats that the builder's version can spell."""
    usable = [e for e in ENCODINGS if e.plain or b.version == "22"]
    return [e for e in usable if rank in (None, len(e.order)) and (blocks or not e.block)]


def alias(b: Builder, encoding: Encoding | None) -> str:
    """Define the encoding's alias and return it; a dense tensor has none."""
    if encoding is None:
        return ""
    b.aliases[f"#{encoding.name}"] = encoding.definition(b.version)
    return f"#{encoding.name}"


def convert(b: Builder, source: Value, to: Encoding | None, dims: Dims | None = None) -> Value:
    """sparse_tensor.convert, to a dense tensor if `to` is None."""
    type_ = Type("tensor", b.elem, dims or source.type.dims, alias(b, to))
    op = f"sparse_tensor.convert {source} : {source.type} to {type_}"
    return b.emit(op, type_, source.shape)


def storage(b: Builder, source: Value, encoding: Encoding) -> list[Value]:
    """The tensor itself, each of its stored arrays and its number of entries."""

    def array(op: str, level: int | None, elem: str, layout: str = "") -> Value:
        type_ = Type("memref", elem, (None,), layout)
        if level is None:
            which = ""
        elif b.version == "15":
            which = f", {b.index(level)}"
        else:
            which = f" {{{'level' if b.version == '22' else 'dimension'} = {level} : index}}"
        return b.emit(f"sparse_tensor.{op} {source}{which} : {source.type} to {type_}", type_)

    today = b.version == "22"
    interleaved = "strided<[?], offset: ?>" if "singleton" in encoding.levels else ""
    results = [source]
    for level, kind in enumerate(encoding.levels):
        if kind.startswith(COMPRESSED):
            results.append(array("positions" if today else "pointers", level, encoding.overhead))
        if kind != DENSE:
            op = "coordinates" if today else "indices"
            results.append(array(op, level, encoding.overhead, interleaved))
    results.append(array("values", None, b.elem))
    if b.version != "15":
        results.append(b.emit(f"sparse_tensor.number_of_entries {source} : {source.type}", INDEX))
    return results


def pick_format(b: Builder, number: int, blocks: bool = False) -> tuple[Encoding, Shape]:
    """Cycle through the formats (2022 families are short, so they draw) with a shape."""
    usable = encodings(b, blocks=blocks)
    encoding = usable[number % len(usable)] if b.version == "22" else b.rng.choice(usable)
    if encoding.block:
        return encoding, tuple(encoding.block * b.rng.randint(2, 3) for _ in encoding.order)
    return encoding, random_shape(b.rng, len(encoding.order))


def convert_program(b: Builder, number: int) -> list[Value]:
    """Dense to sparse."""
    encoding, shape = pick_format(b, number, blocks=True)
    dims = shape if encoding.block else b.blur(shape, 0.15)
    return storage(b, convert(b, b.mostly_zero(shape), encoding, dims), encoding)


def reconvert_program(b: Builder, _number: int) -> list[Value]:
    """Sparse to another sparse format, and back to dense."""
    rank = b.rng.choice((2, 2, 2, 3))
    first, second = b.rng.sample(encodings(b, rank), 2)
    source = convert(b, b.mostly_zero(random_shape(b.rng, rank)), first)
    result = convert(b, source, second)
    return [*storage(b, result, second), convert(b, result, None)]


def sparse_insert_program(b: Builder, number: int) -> list[Value]:
    """Insert in storage order into a blank sparse tensor; an inserted zero is stored."""
    encoding, shape = pick_format(b, number)
    tensor = b.blank(shape, shape, alias(b, encoding))
    chosen = b.rng.sample(points(shape), b.rng.randint(2, 5))
    for point in sorted(chosen, key=lambda p: [p[d] for d in encoding.order]):
        tensor = b.insert(tensor, b.scalar(0 if b.chance(0.12) else b.nonzero()), point)
    loaded = b.emit(f"sparse_tensor.load {tensor} hasInserts : {tensor.type}", tensor.type, shape)
    return storage(b, loaded, encoding)


def concatenate_program(b: Builder, number: int) -> list[Value]:
    """Concatenate sparse and dense inputs into a sparse or dense result."""
    encoding, shape = pick_format(b, number)
    axis = b.rng.randrange(len(shape))
    formats = [e for e in encodings(b, len(shape)) if not e.padded]
    inputs: list[Value] = []
    for _ in range(b.rng.randint(2, 3)):
        piece = b.mostly_zero((*shape[:axis], b.rng.randint(2, 3), *shape[axis + 1 :]))
        stays_dense = bool(inputs) and b.chance(0.3)
        inputs.append(piece if stays_dense else convert(b, piece, b.rng.choice(formats)))
    shape = (*shape[:axis], sum(v.shape[axis] for v in inputs), *shape[axis + 1 :])
    sparse = number != 6
    type_ = Type("tensor", b.elem, shape, alias(b, encoding if sparse else None))
    op = f"sparse_tensor.concatenate {commas(inputs)} {{dimension = {axis} : index}}"
    result = b.emit(f"{op} : {commas([v.type for v in inputs])} to {type_}", type_, shape)
    return storage(b, result, encoding) if sparse else [result]


def assemble_program(b: Builder, number: int) -> list[Value]:
    """Assemble a tensor from well-formed level arrays."""

    def array(numbers: Sequence[int], shape: Shape | None = None) -> Value:
        shape = shape or (len(numbers),)
        literal = f"dense<{nested([str(n) for n in numbers], shape)}>"
        return b.literal_tensor(literal, shape, encoding.overhead)

    encoding, shape = pick_format(b, number)
    sizes = tuple(shape[d] for d in encoding.order)
    entries = sorted(b.rng.sample(points(sizes), b.rng.randint(3, 5)))
    arrays: list[Value] = []
    if "singleton" in encoding.levels:
        flat = [i for entry in entries for i in entry]
        arrays = [array([0, len(entries)]), array(flat, (len(entries), len(sizes)))]
        slots = entries
    else:
        slots = [()]
        for level, kind in enumerate(encoding.levels):
            used = {entry[: level + 1] for entry in entries}
            groups = [[(*slot, i) for i in range(sizes[level])] for slot in slots]
            if kind == COMPRESSED:
                groups = [[child for child in group if child in used] for group in groups]
                arrays.append(array([0, *itertools.accumulate(map(len, groups))]))
                arrays.append(array([child[-1] for group in groups for child in group]))
            slots = [child for group in groups for child in group]
    numbers = [b.literal(b.nonzero() if slot in entries else 0) for slot in slots]
    values = b.literal_tensor(f"dense<[{commas(numbers)}]>", (len(numbers),))
    type_ = Type("tensor", b.elem, shape, alias(b, encoding))
    types = f"({commas([a.type for a in arrays])}), {values.type} to {type_}"
    result = b.emit(f"sparse_tensor.assemble ({commas(arrays)}), {values} : {types}", type_, shape)
    return storage(b, result, encoding)


def sparse_view_program(b: Builder, number: int) -> list[Value]:
    """extract_slice of a sparse tensor: the result's encoding repeats the slice."""
    encoding = b.rng.choice([e for e in ENCODINGS if e.name in ("CSR", "DCSR", "SV", "CSC")])
    shape = tuple(n + 2 for n in random_shape(b.rng, len(encoding.order)))
    source = convert(b, b.mostly_zero(shape), encoding)
    axes = random_slice(b.rng, shape, reduce=0.0)
    if number % 3 == 2:
        axes = tuple(replace(a, dynamic=frozenset(PARTS)) for a in axes)
    b.aliases["#Slice"] = encoding.definition(b.version, axes)
    view = b.extract_slice(source, axes, "#Slice")
    return storage(b, convert(b, view, encoding), encoding) if number % 2 else [view, source]


def sparse_patch_program(b: Builder, number: int) -> list[Value]:
    """insert_slice cannot run on a sparse tensor, so go through a dense one."""
    encoding, shape = pick_format(b, number)
    source = convert(b, b.mostly_zero(shape), encoding)
    axes = random_slice(b.rng, shape)
    patched = b.insert_slice(b.mostly_zero(slice_shape(axes)), convert(b, source, None), axes)
    return [*storage(b, convert(b, patched, encoding), encoding), source]
