"""Writes a program op by op."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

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
    slice_dims,
    slice_shape,
    spell,
    times,
)


@dataclass
class Builder:
    """Writes one @main, op by op, in the spelling of one MLIR version."""

    rng: Random
    version: str = "22"
    elem: str = "f32"
    aliases: dict[str, str] = field(default_factory=dict)
    arguments: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    indices: dict[int, Value] = field(default_factory=dict)
    names: Iterator[int] = field(default_factory=itertools.count)
    hundreds: Iterator[int] = field(default_factory=itertools.count)

    def text(self) -> str:
        """The finished program."""
        types = commas([v.type for v in self.results])
        lines = [f"{name} = {definition}" for name, definition in self.aliases.items()]
        lines.append(f"func.func @main({commas(self.arguments)}) -> ({types}) {{")
        lines += [f"  {op}" for op in self.body]
        lines.append(f"  return {commas(self.results)} : {types}" if self.results else "  return")
        return "\n".join([*lines, "}", ""])

    def chance(self, probability: float) -> bool:
        """Toss a coin."""
        return self.rng.random() < probability

    def emit(self, op: str, type_: Type, shape: Shape = ()) -> Value:
        """Append an op with one result."""
        value = Value(f"%{next(self.names)}", type_, shape)
        self.body.append(f"{value} = {op}")
        return value

    def argument(self, kind: str, shape: Shape, attribute: str = "") -> Value:
        """Add a function argument."""
        value = Value(f"%arg{len(self.arguments)}", Type(kind, self.elem, shape), shape)
        self.arguments.append(f"{value}: {value.type} {attribute}".rstrip())
        return value

    def literal(self, number: float) -> str:
        """Spell a number in the program's element type."""
        return str(float(number)) if self.elem[0] == "f" else str(int(number))

    def index(self, number: int) -> Value:
        """An index constant, defined on first use."""
        if number not in self.indices:
            self.indices[number] = Value(f"%c{number}", INDEX)
            self.body.append(f"%c{number} = arith.constant {number} : index")
        return self.indices[number]

    def scalar(self, number: float | None = None) -> Value:
        """A scalar constant; random ones are negative, so they stand out in a result."""
        number = -self.rng.randint(4, 396) / 4 if number is None else number
        op = f"arith.constant {self.literal(number)} : {self.elem}"
        return self.emit(op, Type("scalar", self.elem))

    def at(self, value: Value, point: Shape | None = None) -> str:
        """`%value[%i, ...]` for a given or random in-bounds point."""
        point = self.rng.choice(points(value.shape)) if point is None else point
        return f"{value}[{commas([self.index(i) for i in point])}]"

    def lists(self, axes: Slice) -> str:
        """`[offsets] [sizes] [strides]`."""
        rows = [
            [self.index(getattr(a, part)) if part in a.dynamic else getattr(a, part) for a in axes]
            for part in PARTS
        ]
        return " ".join(f"[{commas(row)}]" for row in rows)

    def literal_tensor(self, literal: str, shape: Shape, elem: str | None = None) -> Value:
        """A tensor constant from a finished literal."""
        type_ = Type("tensor", elem or self.elem, shape)
        return self.emit(f"arith.constant {literal} : {type_}", type_, shape)

    def constant(self, shape: Shape) -> Value:
        """A dense constant: usually distinct counting numbers, sometimes a splat."""
        if 0 in shape:
            return self.allocate("tensor.empty", shape, shape)
        start = 100 * next(self.hundreds) + self.rng.choice((1, 1, 10, 1.5))
        if self.chance(0.1):
            return self.literal_tensor(f"dense<{self.literal(start)}>", shape)
        flat = [self.literal(start + i) for i in range(math.prod(shape))]
        return self.literal_tensor(f"dense<{nested(flat, shape)}>", shape)

    def mostly_zero(self, shape: Shape) -> Value:
        """A constant with few nonzeros, as `dense<...>` or as unsorted `sparse<...>`."""
        everywhere = points(shape)
        count = round(len(everywhere) * self.rng.choice((0.1, 0.2, 0.3, 0.5)))
        stored = {p: self.literal(self.nonzero()) for p in self.rng.sample(everywhere, count)}
        if stored and self.chance(0.5):
            where = commas([list(p) for p in stored])
            return self.literal_tensor(f"sparse<[{where}], [{commas([*stored.values()])}]>", shape)
        flat = [stored.get(p, self.literal(0)) for p in everywhere]
        return self.literal_tensor(f"dense<{nested(flat, shape)}>", shape)

    def nonzero(self) -> float:
        """A number that stays nonzero in every element type."""
        return self.rng.randint(2, 99) / 2 * self.rng.choice((1, 1, 1, -1))

    def blur(self, shape: Shape, probability: float) -> Dims:
        """Hide some sizes behind `?`."""
        return tuple(None if self.chance(probability) else n for n in shape)

    def allocate(self, op: str, shape: Shape, dims: Dims, suffix: str = "") -> Value:
        """tensor.empty, bufferization.alloc_tensor or memref.alloc."""
        type_ = Type("memref" if op == "memref.alloc" else "tensor", self.elem, dims, suffix)
        sizes = commas([self.index(n) for n, d in zip(shape, dims) if d is None])
        return self.emit(f"{op}({sizes}) : {type_}", type_, shape)

    def blank(self, shape: Shape, dims: Dims, suffix: str = "") -> Value:
        """A tensor without contents."""
        empty = self.version == "22" and self.chance(0.6)
        op = "tensor.empty" if empty else "bufferization.alloc_tensor"
        return self.allocate(op, shape, dims, suffix)

    def fill(self, target: Value) -> Value:
        """linalg.fill on a tensor (new value) or a memref (in place)."""
        op = f"linalg.fill ins({self.scalar()} : {self.elem}) outs({target} : {target.type})"
        if target.type.kind == "tensor":
            return self.emit(f"{op} -> {target.type}", target.type, target.shape)
        self.body.append(op)
        return target

    def cast(self, source: Value, dims: Dims) -> Value:
        """tensor.cast, unless the type is already right."""
        type_ = replace(source.type, dims=dims)
        if type_ == source.type:
            return source
        return self.emit(f"tensor.cast {source} : {source.type} to {type_}", type_, source.shape)

    def tensor(self, shape: Shape, dims: Dims | None = None) -> Value:
        """A tensor whose contents are all defined."""
        dims = shape if dims is None else dims
        if self.chance(0.12):
            return self.fill(self.blank(shape, dims))
        return self.cast(self.constant(shape), dims)

    def copy(self, source: Value) -> Value:
        """bufferization.alloc_tensor with `copy`."""
        op = f"bufferization.alloc_tensor() copy({source}) : {source.type}"
        return self.emit(op, source.type, source.shape)

    def dim(self, source: Value) -> Value:
        """tensor.dim of a random dimension."""
        which = self.index(self.rng.randrange(len(source.shape)))
        return self.emit(f"tensor.dim {source}, {which} : {source.type}", INDEX)

    def read(self, source: Value) -> Value:
        """tensor.extract or memref.load at a random point."""
        op = "tensor.extract" if source.type.kind == "tensor" else "memref.load"
        return self.emit(f"{op} {self.at(source)} : {source.type}", Type("scalar", self.elem))

    def insert(self, dest: Value, scalar: Value | None = None, point: Shape | None = None) -> Value:
        """tensor.insert; sparse tensors had an op of their own in MLIR 16."""
        dialect = "sparse_tensor" if dest.type.suffix and self.version == "16" else "tensor"
        op = f"{dialect}.insert {scalar or self.scalar()} into {self.at(dest, point)}"
        return self.emit(f"{op} : {dest.type}", dest.type, dest.shape)

    def extract_slice(self, source: Value, axes: Slice, suffix: str = "") -> Value:
        """tensor.extract_slice."""
        type_ = Type("tensor", self.elem, slice_dims(axes), suffix)
        op = f"tensor.extract_slice {source}{self.lists(axes)} : {source.type} to {type_}"
        return self.emit(op, type_, slice_shape(axes))

    def insert_slice(self, source: Value, dest: Value, axes: Slice) -> Value:
        """tensor.insert_slice."""
        op = f"tensor.insert_slice {source} into {dest}{self.lists(axes)}"
        return self.emit(f"{op} : {source.type} into {dest.type}", dest.type, dest.shape)

    def patch(self, dest: Value, axes: Slice) -> Value:
        """Insert a fresh tensor into `dest`."""
        return self.insert_slice(self.tensor(slice_shape(axes), slice_dims(axes)), dest, axes)

    def materialize(self, source: Value, dest: Value) -> Value:
        """bufferization.materialize_in_destination into a tensor or a memref."""
        op = f"bufferization.materialize_in_destination {source} in"
        types = f"({source.type}, {dest.type})"
        if dest.type.kind == "tensor":
            return self.emit(f"{op} {dest} : {types} -> {dest.type}", dest.type, dest.shape)
        flags = self.rng.choice(("writable", "restrict writable"))
        self.body.append(f"{op} {flags} {dest} : {types} -> ()")
        return dest

    def to_buffer(self, source: Value, read_only: bool) -> Value:
        """bufferization.to_buffer, or to_memref in 2022."""
        type_ = replace(source.type, kind="memref")
        if self.version == "22":
            op = f"to_buffer {source}{' read_only' * read_only} : {source.type} to {type_}"
        else:
            op = f"to_memref {source} : {type_}"
        return self.emit(f"bufferization.{op}", type_, source.shape)

    def to_tensor(self, source: Value, writable: bool) -> Value:
        """bufferization.to_tensor; 2022 has no flags and no result type."""
        type_ = Type("tensor", self.elem, source.type.dims)
        if self.version == "22":
            op = f"{source} restrict{' writable' * writable} : {source.type} to {type_}"
        else:
            op = f"{source} : {source.type}"
        return self.emit(f"bufferization.to_tensor {op}", type_, source.shape)

    def store(self, dest: Value) -> None:
        """memref.store at a random point."""
        self.body.append(f"memref.store {self.scalar()}, {self.at(dest)} : {dest.type}")

    def copy_into(self, source: Value, dest: Value) -> Value:
        """memref.copy."""
        self.body.append(f"memref.copy {source}, {dest} : {source.type} to {dest.type}")
        return dest

    def buffer(self, shape: Shape, dims: Dims | None = None) -> Value:
        """A fresh memref whose contents are all defined."""
        dest = self.allocate("memref.alloc", shape, shape if dims is None else dims)
        if self.chance(0.2):
            return self.fill(dest)
        return self.copy_into(self.to_buffer(self.constant(shape), read_only=True), dest)

    def subview(self, source: Value, axes: Slice) -> Value:
        """memref.subview of a statically shaped buffer or of another subview."""
        row_major = tuple(math.prod(source.shape[i + 1 :]) for i in range(len(source.shape)))
        outer, offset = source.layout or (row_major, 0)
        for axis, stride in zip(axes, outer):
            step = times(axis.static("offset"), stride)
            offset = None if offset is None or step is None else offset + step
        strides = tuple(times(a.static("stride"), s) for a, s in zip(axes, outer) if not a.dropped)
        if self.version == "15":
            layout = f"#map{len(self.aliases)}"
            names = [f"d{i}" for i in range(len(strides))]
            terms = " + ".join(f"{d} * {s}" for d, s in zip(names, strides))
            self.aliases[layout] = f"affine_map<({commas(names)}) -> ({terms} + {offset})>"
        else:
            tail = "" if offset == 0 else f", offset: {spell(offset)}"
            layout = f"strided<[{commas([spell(s) for s in strides])}]{tail}>"
        type_ = Type("memref", self.elem, slice_dims(axes), layout)
        op = f"memref.subview {source}{self.lists(axes)} : {source.type} to {type_}"
        return replace(self.emit(op, type_, slice_shape(axes)), layout=(strides, offset))
