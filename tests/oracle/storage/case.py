"""A tensor and its format, and how each MLIR version spells them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

Coord = tuple[int, ...]
Value = int | float | list[float]
Entry = tuple[Coord, Value]
Json = dict[str, Any]


DIM_NAMES = "ijklm"


REAL_TYPES = ("f64", "f32", "f16", "bf16", "i64", "i32", "i16", "i8")
COMPLEX_TYPES = ("complex<f64>", "complex<f32>")


@dataclass(frozen=True)
class Level:
    """One level: `dim [op block] : kind(props)`."""

    dim: int
    kind: str
    props: tuple[str, ...] = ()
    op: str = ""
    block: int = 0

    def coordinate(self, coord: Coord) -> int:
        """This level's coordinate of a tensor element."""
        c = coord[self.dim]
        if not self.op:
            return c
        return c // self.block if self.op == "floordiv" else c % self.block

    def spell(self, names: Sequence[str]) -> str:
        """Today's spelling."""
        expr = names[self.dim] + (f" {self.op} {self.block}" if self.op else "")
        props = f"({', '.join(self.props)})" if self.props else ""
        return f"{expr} : {self.kind}{props}"

    def spell_2022(self) -> str:
        """The quoted `dimLevelType` item."""
        nu = "-nu" if "nonunique" in self.props else ""
        no = "-no" if "nonordered" in self.props else ""
        return f'"{self.kind}{nu}{no}"'

    @property
    def has_positions(self) -> bool:
        return self.kind in ("compressed", "loose_compressed")


@dataclass(frozen=True)
class Case:
    """A tensor and the format to store it in."""

    family: str
    levels: tuple[Level, ...]
    shape: Coord
    entries: tuple[Entry, ...]
    type: str = "f64"
    pos_width: int = 0
    crd_width: int = 0
    names: tuple[str, ...] = tuple(DIM_NAMES)
    mlir: str = "22"

    def encoding(self, mlir: str) -> str:
        """The encoding attribute in the syntax of the given MLIR version."""
        dims = ", ".join(self.names[: len(self.shape)])
        if mlir == "22":
            levels = ", ".join(lvl.spell(self.names) for lvl in self.levels)
            fields = [f"map = ({dims}) -> ({levels})"]
            keys = ("posWidth", "crdWidth")
        else:
            kinds = ", ".join(lvl.spell_2022() for lvl in self.levels)
            fields = [f"dimLevelType = [ {kinds} ]"]
            order = ", ".join(self.names[lvl.dim] for lvl in self.levels)
            if order != dims or len(self.entries) % 2:  # the identity is optional
                fields.append(f"dimOrdering = affine_map<({dims}) -> ({order})>")
            keys = ("pointerBitWidth", "indexBitWidth")
        fields += [f"{k} = {w}" for k, w in zip(keys, (self.pos_width, self.crd_width)) if w]
        return attribute(", ".join(fields))

    def tensor_type(self, mlir: str) -> str:
        return tensor_type(self.shape, self.type, self.encoding(mlir))

    def in_level_order(self) -> Case:
        """The same case with its entries listed in storage order."""
        ordered = sorted(self.entries, key=lambda e: [v.coordinate(e[0]) for v in self.levels])
        return replace(self, entries=tuple(ordered))

    @property
    def runtime_has_types(self) -> bool:
        """Whether the runtime library was built for these widths and value type."""
        pos, crd = self.pos_width or 64, self.crd_width or 64
        if self.type in COMPLEX_TYPES:
            return pos == crd == 64
        return pos == crd or self.type in ("f64", "f32")


def attribute(body: str) -> str:
    return f"#sparse_tensor.encoding<{{ {body} }}>"


def tensor_type(shape: Sequence[int | str], element: str, encoding: str) -> str:
    return f"tensor<{''.join(f'{n}x' for n in shape)}{element}, {encoding}>"


def plain(order: Sequence[int], kinds: Sequence[str]) -> tuple[Level, ...]:
    """Unblocked levels without properties."""
    return tuple(Level(dim, kind) for dim, kind in zip(order, kinds, strict=True))


def as_coo(
    levels: Sequence[Level], start: int, soa: bool = False, head: str = "compressed"
) -> tuple[Level, ...]:
    """Turn the levels from `start` on into a COO region."""
    out = list(levels)
    for n in range(start, len(out)):
        props: tuple[str, ...] = ("nonunique",) if n < len(out) - 1 else ()
        props += ("soa",) if soa and n > start else ()
        out[n] = replace(out[n], kind=head if n == start else "singleton", props=props)
    return tuple(out)


def with_prop(level: Level, prop: str) -> Level:
    return replace(level, props=(*level.props, prop))
