"""Draws the tensors and formats, family by family."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from storage.case import (
    COMPLEX_TYPES,
    REAL_TYPES,
    Case,
    Coord,
    Level,
    Value,
    as_coo,
    plain,
    with_prop,
)

WIDTHS = (8, 16, 32, 64)


NAME_SETS = ("i j k l m", "d0 d1 d2 d3 d4", "row col depth t u", "x y z w v", "b a e d c")


class Maker:
    """Draws the random inputs."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def value(self, element: str) -> Value:
        """A nonzero value that the type holds, and MLIR prints, exactly."""
        sign = self.rng.choice((1, 1, -1))
        if element in COMPLEX_TYPES:
            return [sign * self.rng.randint(1, 99) / 4, self.rng.randint(-20, 20) / 2]
        if element.startswith("i"):
            limit = min(2 ** (int(element[1:]) - 1) - 1, 2**52)
            return sign * self.rng.randint(1, self.rng.choice((99, 99, limit)))
        return sign * self.rng.randint(1, 255) / 4

    def order(self, rank: int) -> list[int]:
        return self.rng.sample(range(rank), rank)

    def kinds(self, count: int) -> list[str]:
        return self.rng.choices(("dense", "compressed"), k=count)

    def shape(self, rank: int) -> Coord:
        """Distinct sizes where possible, so that a wrong permutation shows."""
        if rank > 4:
            return tuple(self.rng.sample((2, 2, 3, 3, 4), rank))
        return tuple(self.rng.sample(range(2, (20, 10, 7, 6)[rank - 1]), rank))

    def pattern(self, shape: Coord, fill: str) -> list[Coord]:
        """Which elements are stored, in shuffled order."""
        cells = list(itertools.product(*map(range, shape)))
        if fill == "hollow":  # first and last slice of every dimension stay empty
            cells = [c for c in cells if all(0 < x < n - 1 or n < 3 for x, n in zip(c, shape))]
        if fill == "corners":
            cells = [c for c in cells if all(x in (0, n - 1) for x, n in zip(c, shape))]
        some = min(24, max(2, round(len(cells) * self.rng.uniform(0.15, 0.5))), len(cells))
        counts = {"empty": 0, "one": 1, "full": len(cells), "corners": len(cells)}
        return self.rng.sample(cells, counts.get(fill, some))

    def case(
        self,
        family: str,
        levels: Sequence[Level],
        shape: Coord | None = None,
        fill: str = "random",
        element: str = "f64",
        cells: Sequence[Coord] | None = None,
    ) -> Case:
        """A random tensor for the given levels."""
        shape = shape or self.shape(len(levels))
        cells = self.pattern(shape, fill) if cells is None else cells
        entries = [(c, self.value(element)) for c in cells]
        if fill == "zeros":
            entries[::2] = [(c, 0) for c, _ in entries[::2]]
        names = tuple(self.rng.choice(NAME_SETS[:1] * 3 + NAME_SETS).split())
        return Case(family, tuple(levels), shape, tuple(entries), element, names=names)

    def any_levels(self, rank: int) -> tuple[Level, ...]:
        """A dense/compressed mix or, sometimes, COO."""
        levels = plain(self.order(rank), self.kinds(rank))
        if rank > 1 and self.rng.random() < 0.25:
            return as_coo(levels, self.rng.randrange(rank - 1), self.rng.random() < 0.5)
        return levels

    def sparse_levels(self, rank: int) -> tuple[Level, ...]:
        """Like `any_levels`, but never all dense."""
        while True:
            levels = self.any_levels(rank)
            if any(lvl.kind != "dense" for lvl in levels):
                return levels

    def mixes(self) -> Iterator[Case]:
        """Every dense/compressed mix and order to rank 3; every order at rank 4."""
        for rank, repeats in ((1, 3), (2, 3), (3, 1)):
            for order in itertools.permutations(range(rank)):
                for kinds in itertools.product(("dense", "compressed"), repeat=rank):
                    for _ in range(repeats):
                        yield self.case(f"mix{rank}", plain(order, kinds))
        for order in itertools.permutations(range(4)):
            yield self.case("mix4", plain(order, self.kinds(4)))
        for _ in range(10):
            yield self.case("mix5", plain(self.order(5), self.kinds(5)))

    def coo(self) -> Iterator[Case]:
        """Whole and trailing COO in both layouts, duplicates, other nonunique levels."""
        for soa in (False, True):
            family = "coo-soa" if soa else "coo-aos"
            orders = [o for r in (2, 2, 3) for o in itertools.permutations(range(r))]
            for order in (*orders, self.order(4), self.order(5)):
                yield self.case(family, as_coo(plain(order, self.kinds(len(order))), 0, soa))
            for rank, start in ((3, 1), (3, 1), (4, 1), (4, 2), (5, 2)):
                for kind in ("dense", "compressed"):
                    levels = plain(self.order(rank), [kind, *self.kinds(rank - 1)])
                    yield self.case("coo-trailing", as_coo(levels, start, soa))
        for rank in (1, 2, 2, 2, 3, 3):
            *outer, last = as_coo(plain(self.order(rank), self.kinds(rank)), 0)
            case = self.case("coo-duplicates", (*outer, with_prop(last, "nonunique")))
            # Copies carry equal values: MLIR does not promise a stable sort.
            entries = [*case.entries, *self.rng.choices(case.entries, k=3)]
            yield replace(case, entries=tuple(self.rng.sample(entries, len(entries))))
        for below in ("dense", "compressed") * 2:
            first, second = plain(self.order(2), ("compressed", below))
            yield self.case("nonunique", (with_prop(first, "nonunique"), second))

    def nonordered(self) -> Iterator[Case]:
        for rank in (1, 2, 2, 2, 2, 3, 3, 3):
            levels = plain(self.order(rank), [*self.kinds(rank - 1), "compressed"])
            levels = tuple(with_prop(v, "nonordered") if v.has_positions else v for v in levels)
            yield self.case("nonordered", levels)
        for rank in (2, 2, 2, 3, 3, 3):
            levels = as_coo(plain(self.order(rank), self.kinds(rank)), 0)
            # Only a file that is already in storage order has one right answer.
            case = self.case("nonordered-coo", [with_prop(v, "nonordered") for v in levels])
            yield case.in_level_order()

    def loose(self) -> Iterator[Case]:
        short = {"d": "dense", "c": "compressed", "l": "loose_compressed"}
        words = "l l dl dl dl dl cl cl ld lc ll ddl dlc dll cld lll"
        for word in words.split():
            levels = plain(self.order(len(word)), [short[c] for c in word])
            yield self.case("loose", levels, fill=self.rng.choice(("random", "random", "hollow")))
        yield self.case("loose", plain((0, 1), ("dense", "loose_compressed")), fill="empty")
        for rank, soa in itertools.product((2, 3, 3), (False, True)):
            levels = plain(self.order(rank), ["dense"] * rank)
            yield self.case("loose-coo", as_coo(levels, rank - 2, soa, "loose_compressed"))

    def structured(self) -> Iterator[Case]:
        """n:m formats with exactly n stored elements in every group."""
        ratios = [(2, 4)] * 10 + [(1, 2), (1, 4), (3, 4), (2, 8), (4, 8), (1, 3)]
        for count, (n, m) in enumerate(ratios):
            rank = (2, 2, 2, 1, 2, 3)[count % 6]
            order = self.order(rank) if count % 3 == 2 else list(range(rank))
            axis = order[-1]
            groups = [self.rng.randint(1 + (rank == 1), 3) for _ in range(rank)]
            cells = [
                (*g[:axis], g[axis] * m + offset, *g[axis + 1 :])
                for g in itertools.product(*map(range, groups))
                for offset in self.rng.sample(range(m), n)
            ]
            self.rng.shuffle(cells)
            levels = (
                *(Level(d, "dense") for d in order[:-1]),
                Level(axis, "dense", (), "floordiv", m),
                Level(axis, f"structured[{n}, {m}]", (), "mod", m),
            )
            shape = tuple(g * m if d == axis else g for d, g in enumerate(groups))
            fill = "zeros" if count % 5 == 4 else "random"
            yield self.case("structured", levels, shape, fill, cells=cells)

    def blocked(
        self,
        family: str,
        blocks: Sequence[int],
        outer: Sequence[int],
        inner: Sequence[int],
        kinds: Sequence[str],
        fill: str = "random",
    ) -> Case:
        """Block format; a block size of 0 leaves that dimension whole."""
        axes = [(d, "floordiv" if blocks[d] else "") for d in outer]
        axes += [(d, "mod") for d in inner if blocks[d]]
        levels = [Level(d, k, (), op, blocks[d]) for (d, op), k in zip(axes, kinds, strict=True)]
        most = 3 if len(blocks) > 2 else 4
        shape = tuple((b or 1) * self.rng.randint(2, most) for b in blocks)
        cells = self.pattern(shape, fill)
        if fill == "random":  # leave some blocks empty
            cells = cells[: self.rng.randint(3, 9)]
        return self.case(family, levels, shape, fill, cells=cells)

    def blocks(self) -> Iterator[Case]:
        bsr = ("dense", "compressed", "dense", "dense")
        rows, cols = (0, 1), (1, 0)
        size: Sequence[int]
        outer: Sequence[int]
        for outer, inner in itertools.product((rows, cols), repeat=2):
            family = ("bsr" if outer == rows else "bsc") + ("" if inner == rows else "-colmajor")
            for size in ((2, 2), (2, 3), (3, 2), self.rng.choice(((2, 4), (4, 2), (3, 4)))):
                yield self.blocked(family, size, outer, inner, bsr)
        for fill in ("empty", "one", "full", "zeros", "hollow", "corners"):
            yield self.blocked("bsr", self.rng.sample((2, 3), 2), rows, rows, bsr, fill)
        for _ in range(10):
            size = self.rng.choices((2, 3, 4), k=2)
            yield self.blocked("block-mix", size, self.order(2), self.order(2), self.kinds(4))
        for kinds in itertools.product(("dense", "compressed"), repeat=2):
            yield self.blocked("block-vector", [self.rng.randint(2, 5)], [0], [0], kinds)
        for size, outer in itertools.product(((0, 2), (0, 3), (2, 0), (3, 0)), (rows, cols)):
            kinds = (*self.kinds(1), "compressed", "dense")
            yield self.blocked("block-one-dim", size, outer, rows, kinds)
        for size in ((2, 2, 2), (2, 3, 2), (3, 2, 2), (0, 2, 2), (0, 2, 3), (0, 0, 2)):
            kinds = (*self.kinds(2), "compressed", *["dense"] * sum(map(bool, size)))
            outer = self.order(3) if all(size) else range(3)
            yield self.blocked("block-3d", size, outer, self.order(3), kinds)
        for soa in (False, True):
            case = self.blocked("block-coo", (2, 3), rows, rows, bsr)
            yield replace(case, levels=as_coo(case.levels, 0, soa))

    def widths(self) -> Iterator[Case]:
        for pos, crd in (*itertools.product(WIDTHS, WIDTHS), (0, 8), (16, 0)):
            levels = self.sparse_levels(self.rng.randint(2, 3))
            case = self.case("width", levels, element=self.rng.choice(("f64", "f32")))
            yield replace(case, pos_width=pos, crd_width=crd)
        csr = plain((0, 1), ("dense", "compressed"))
        for crd, size in ((8, 2**8), (16, 2**16), (32, 2**32), (64, 2**40)):
            cells: list[tuple[int, ...]] = [
                (1, size - 1),
                (0, size // 2),
                (2, 0),
                (1, self.rng.randrange(size - 1)),
            ]
            yield replace(self.case("width-limit", csr, (3, size), cells=cells), crd_width=crd)
        cells = self.pattern((16, 17), "full")[:255]
        yield replace(self.case("width-limit", csr, (16, 17), cells=cells), pos_width=8)

    def types(self) -> Iterator[Case]:
        for element in (*REAL_TYPES[1:], *COMPLEX_TYPES):
            for pos, crd in ((0, 0), (0, 0), (self.rng.choice(WIDTHS),) * 2, (32, 8)):
                rank = 2 if element in COMPLEX_TYPES else self.rng.randint(2, 3)
                case = self.case("type", self.sparse_levels(rank), element=element)
                yield replace(case, pos_width=pos, crd_width=crd)

    def edges(self) -> Iterator[Case]:
        for kinds in itertools.product(("dense", "compressed"), repeat=2):
            for fill in ("empty", "hollow", "zeros", "full"):
                yield self.case(fill, plain(self.order(2), kinds), fill=fill)
        yield self.case("empty", as_coo(plain((0, 1), self.kinds(2)), 0), fill="empty")
        for fill in ("empty", "hollow", "zeros", "full", "one", "corners"):
            for rank in (1, 3, 3):
                yield self.case(fill, self.sparse_levels(rank), fill=fill)
        for shape in ((1,), (1, 1), (1, 6), (6, 1), (1, 1, 1), (3, 1, 4), (1, 5, 1), (2, 1, 1, 3)):
            yield self.case("size-one", self.sparse_levels(len(shape)), shape)

    def legacy(self) -> Iterator[Case]:
        """Cases in the 2022 syntax. MLIR 15 has only dense and compressed."""
        for mlir in ("15", "16"):
            cases = [self.case("mix1", plain([0], ["compressed"]))]
            for kinds in itertools.product(("dense", "compressed"), repeat=2):
                cases += [self.case("mix2", plain(o, kinds)) for o in ((0, 1), (1, 0))]
            orders = [*itertools.permutations(range(3)), (1, 2, 0), (2, 0, 1), (1, 2, 3, 0)]
            for order in (*orders, self.order(4)):
                cases.append(self.case(f"mix{len(order)}", plain(order, self.kinds(len(order)))))
            for element, fill, pos, crd in (
                ("f32", "hollow", 32, 8),
                ("f64", "empty", 8, 16),
                ("i32", "zeros", 16, 16),
                ("i8", "full", 8, 8),
                ("i64", "random", 64, 64),
                ("complex<f64>", "random", 0, 0),
            ):
                levels = plain(self.order(2), (*self.kinds(1), "compressed"))
                case = self.case("type", levels, fill=fill, element=element)
                cases.append(replace(case, pos_width=pos, crd_width=crd))
            if mlir == "16":
                cases += self.legacy_properties()
            yield from (replace(c, family=f"v{mlir}-{c.family}", mlir=mlir) for c in cases)

    def legacy_properties(self) -> Iterator[Case]:
        """The `-nu`, `-no` and singleton levels that MLIR 16 added."""
        for rank, start in ((2, 0), (2, 0), (2, 0), (3, 0), (3, 0), (3, 1), (3, 1), (4, 1)):
            yield self.case("coo", as_coo(plain(self.order(rank), self.kinds(rank)), start))
        for order in ((0, 1), (1, 0)):
            first, second = plain(order, ("dense", "compressed"))
            yield self.case("nonordered", (first, with_prop(second, "nonordered")))
            levels = [with_prop(v, "nonordered") for v in as_coo((first, second), 0)]
            yield self.case("nonordered-coo", levels).in_level_order()

    def all_cases(self) -> list[Case]:
        families = (
            self.mixes, self.coo, self.nonordered, self.loose, self.structured,
            self.blocks, self.widths, self.types, self.edges, self.legacy,
        )  # fmt: skip
        return [case for family in families for case in family()]
