"""Types, values and slices, and how MLIR spells them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

Shape = tuple[int, ...]
Dims = tuple[int | None, ...]  # None is MLIR's `?`
Case = dict[str, Any]

ELEMENTS = ("f32", "f32", "f64", "i32", "i32", "i64")


def spell(dim: int | None) -> str:
    """A static number, or `?`."""
    return "?" if dim is None else str(dim)


def commas(items: Sequence[object]) -> str:
    """Join with commas."""
    return ", ".join(map(str, items))


def points(shape: Shape) -> list[Shape]:
    """All coordinates of a shape in row-major order."""
    return list(itertools.product(*map(range, shape)))


def nested(flat: Sequence[str], shape: Shape) -> str:
    """Bracket row-major literals the way `dense<...>` wants them."""
    if not shape:
        return flat[0]
    step = len(flat) // shape[0]
    rows = [nested(flat[i * step : (i + 1) * step], shape[1:]) for i in range(shape[0])]
    return f"[{commas(rows)}]"


@dataclass(frozen=True)
class Type:
    """A scalar, tensor or memref type; `suffix` is its encoding or layout."""

    kind: str
    elem: str
    dims: Dims = ()
    suffix: str = ""

    def __str__(self) -> str:
        if self.kind == "scalar":
            return self.elem
        dims = "".join(f"{spell(d)}x" for d in self.dims)
        suffix = f", {self.suffix}" if self.suffix else ""
        return f"{self.kind}<{dims}{self.elem}{suffix}>"


INDEX = Type("scalar", "index")


@dataclass(frozen=True)
class Value:
    """An SSA value with its run-time shape; a subview also knows its static layout."""

    name: str
    type: Type
    shape: Shape = ()
    layout: tuple[Dims, int | None] | None = None

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Axis:
    """One dimension of a slice; `dynamic` names the fields given as operands."""

    offset: int
    size: int
    stride: int
    dynamic: frozenset[str] = frozenset()
    dropped: bool = False

    def static(self, part: str) -> int | None:
        """The field as the type system sees it."""
        return None if part in self.dynamic else int(getattr(self, part))


Slice = tuple[Axis, ...]
PARTS = ("offset", "size", "stride")


def slice_shape(axes: Slice) -> Shape:
    """Run-time shape of the slice after rank reduction."""
    return tuple(a.size for a in axes if not a.dropped)


def slice_dims(axes: Slice) -> Dims:
    """Static shape of the slice after rank reduction."""
    return tuple(a.static("size") for a in axes if not a.dropped)


def random_shape(rng: Random, rank: int | None = None) -> Shape:
    """A small shape of rank 1 to 4."""
    rank = rank or rng.choice((1, 2, 2, 2, 3, 3, 4))
    low, high = {1: (5, 12), 2: (3, 6), 3: (2, 4), 4: (2, 3)}[rank]
    return tuple(rng.randint(low, high) for _ in range(rank))


def random_slice(rng: Random, shape: Shape, dynamic: float = 0.0, reduce: float = 0.3) -> Slice:
    """An in-bounds, non-empty slice; the arguments are probabilities."""
    reducing = rng.random() < reduce
    unit = rng.randrange(len(shape)) if reducing and len(shape) > 1 else None
    axes = []
    for position, extent in enumerate(shape):
        stride = rng.choice([s for s in (1, 1, 2, 2, 3) if s == 1 or s < extent])
        most = (extent - 1) // stride + 1
        size = 1 if position == unit else max(rng.randint(1, most), rng.randint(1, most))
        offset = rng.randint(0, extent - 1 - (size - 1) * stride)
        dropped = position == unit or (reducing and size == 1 and rng.random() < 0.6)
        parts = {p for p in PARTS if rng.random() < dynamic} - ({"size"} if dropped else set())
        axes.append(Axis(offset, size, stride, frozenset(parts), dropped))
    if all(a.dropped for a in axes):
        axes[-1] = replace(axes[-1], dropped=False)
    return tuple(axes)


def times(a: int | None, b: int | None) -> int | None:
    """Multiply static layout numbers: zero wins over `?`, and `?` over the rest."""
    if a == 0 or b == 0:
        return 0
    return None if a is None or b is None else a * b
