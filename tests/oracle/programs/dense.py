"""Programs on dense tensors and memrefs.

Each takes its number within its family, and returns its results.
"""

from __future__ import annotations

from dataclasses import replace
from random import Random

from programs.builder import Builder
from programs.ir import Axis, Shape, Slice, Value, random_shape, random_slice


def dynamic_rate(number: int) -> float:
    """Every third program gives slice numbers as operands."""
    return 0.45 if number % 3 == 2 else 0.0


def ranked_input(b: Builder, number: int) -> tuple[Value, Slice]:
    """A tensor and a slice of it, cycling through ranks 1 to 4."""
    shape = random_shape(b.rng, (2, 1, 3, 2, 4)[number % 5])
    whole = b.tensor(shape, b.blur(shape, dynamic_rate(number)))
    return whole, random_slice(b.rng, shape, dynamic_rate(number), reduce=0.4)


def extract_slice_program(b: Builder, number: int) -> list[Value]:
    """One slice, sometimes sliced again."""
    whole, axes = ranked_input(b, number)
    part = b.extract_slice(whole, axes)
    if b.chance(0.4):
        return [part, b.extract_slice(part, random_slice(b.rng, part.shape))]
    return [part]


def insert_slice_program(b: Builder, number: int) -> list[Value]:
    """One insertion; the destination is returned too and must be unchanged."""
    whole, axes = ranked_input(b, number)
    return [b.patch(whole, axes), whole]


def edge_slice_program(b: Builder, number: int) -> list[Value]:
    """Slices of no elements, of rank 0 and of the whole tensor."""
    whole, axes = ranked_input(b, number)
    if number % 4 == 1:
        axes = tuple(Axis(a.offset, 1, a.stride, dropped=True) for a in axes)
    elif number % 8 == 7:
        axes = tuple(Axis(0, n, 1) for n in whole.shape)
    else:
        which = b.rng.choice([i for i, a in enumerate(axes) if not a.dropped])
        axes = tuple(replace(a, size=0) if i == which else a for i, a in enumerate(axes))
    return [b.extract_slice(whole, axes), b.patch(whole, axes)]


def moved(rng: Random, axes: Slice, shape: Shape) -> Slice:
    """The same sizes and strides at random offsets."""
    return tuple(
        replace(a, offset=rng.randint(0, n - 1 - (a.size - 1) * a.stride))
        for a, n in zip(axes, shape)
    )


def round_trip_program(b: Builder, number: int) -> list[Value]:
    """Extract a slice, change it and put it back in the same place or elsewhere."""
    whole, axes = ranked_input(b, number)
    if b.chance(0.5):
        whole = b.copy(whole)
    part = b.extract_slice(whole, axes)
    changed = b.fill(part) if b.chance(0.4) else b.insert(part)
    target = moved(b.rng, axes, whole.shape) if number % 2 else axes
    return [b.insert_slice(changed, whole, target), *b.rng.sample([whole, part], number % 3)]


def chain_program(b: Builder, number: int) -> list[Value]:
    """A random chain of tensor ops that may reuse any earlier value."""
    pool = [b.tensor(random_shape(b.rng))]
    for _ in range(b.rng.randint(3, 6)):
        value = b.rng.choice([pool[0], pool[-1], pool[-1], b.rng.choice(pool)])
        axes = random_slice(b.rng, value.shape, dynamic_rate(number))
        step = b.rng.choice(("patch", "patch", "slice", "shift", "insert", "copy"))
        if step == "patch":
            pool.append(b.patch(value, axes))
        elif step == "slice":
            pool.append(b.extract_slice(value, axes))
        elif step == "shift":
            part = b.extract_slice(value, axes)
            pool.append(b.insert_slice(part, value, moved(b.rng, axes, value.shape)))
        elif step == "insert":
            pool.append(b.insert(value, b.read(b.rng.choice(pool))))
        else:
            pool.append(b.insert(b.copy(value)))
    return [pool[-1], *b.rng.sample(pool[:-1], 2)]


def element_program(b: Builder, number: int) -> list[Value]:
    """tensor.insert, extract, cast and dim."""
    shape = random_shape(b.rng)
    start = b.mostly_zero(shape) if number % 2 else b.constant(shape)
    blurred = b.cast(start, b.blur(shape, 0.7))
    changed = b.insert(b.insert(blurred), b.read(blurred))
    return [b.cast(changed, shape), b.read(changed), b.dim(changed), start]


def blank_program(b: Builder, number: int) -> list[Value]:
    """A blank tensor made whole by a fill, or by two interleaved insertions."""
    shape = random_shape(b.rng)
    blank = b.blank(shape, b.blur(shape, 0.4))
    if number % 2:
        return [b.patch(b.fill(blank), random_slice(b.rng, shape)), b.fill(blank), b.dim(blank)]
    rest = [Axis(0, n, 1) for n in shape[1:]]
    for parity in (0, 1):
        blank = b.patch(blank, (Axis(parity, (shape[0] + 1 - parity) // 2, 2), *rest))
    return [blank]


def alloc_copy_program(b: Builder, number: int) -> list[Value]:
    """Changing a copy leaves the original alone, and the other way round."""
    whole, axes = ranked_input(b, number)
    twin = b.copy(whole)
    return [b.patch(twin, axes), b.insert(whole), twin]


def materialize_program(b: Builder, number: int) -> list[Value]:
    """Materialize in a blank tensor, a copy, a memref or a subview."""
    shape = random_shape(b.rng)
    if number % 4 == 3:
        whole = b.buffer(shape)
        view = b.subview(whole, random_slice(b.rng, shape))
        b.materialize(b.tensor(view.shape), view)
        return [whole]
    source = b.patch(b.tensor(shape), random_slice(b.rng, shape))
    if number % 4 == 2:
        dest = b.materialize(source, b.allocate("memref.alloc", shape, shape))
        b.store(dest)
        return [dest, source]
    dest = b.copy(b.constant(shape)) if number % 4 else b.blank(shape, shape)
    return [b.materialize(source, dest), source]


def memref_program(b: Builder, number: int) -> list[Value]:
    """Loads, stores and a copy, whose order matters."""
    shape = random_shape(b.rng)
    first = b.buffer(shape, b.blur(shape, dynamic_rate(number)))
    before = b.read(first)
    b.store(first)
    second = b.copy_into(first, b.allocate("memref.alloc", shape, shape))
    b.store(first)
    b.store(second)
    return [first, second, before, b.read(second)]


def subview_program(b: Builder, number: int) -> list[Value]:
    """Writes through a view show in the buffer, and the other way round."""
    dynamic = dynamic_rate(number) if b.version == "22" else 0.0
    whole = b.buffer(random_shape(b.rng))
    view = inner = b.subview(whole, random_slice(b.rng, whole.shape, dynamic))
    if number % 2:
        inner = b.subview(view, random_slice(b.rng, view.shape, dynamic))
    step = b.rng.choice(("store", "fill", "copy"))
    if step == "store":
        b.store(inner)
    elif step == "fill":
        b.fill(inner)
    else:
        b.copy_into(b.buffer(inner.shape), inner)
    b.store(whole)
    return [whole, view, b.read(inner)]


def to_buffer_program(b: Builder, number: int) -> list[Value]:
    """Read a tensor's buffer; today a buffer that is not read_only may be written too."""
    whole, axes = ranked_input(b, number)
    source = b.rng.choice((b.patch, b.patch, b.extract_slice))(whole, axes)
    writes = b.version == "22" and number % 2 == 1
    buffer = b.to_buffer(source, read_only=not writes and b.chance(0.7))
    if writes:
        b.store(buffer)
    return [buffer, b.read(buffer), source, whole]


def to_tensor_program(b: Builder, number: int) -> list[Value]:
    """A buffer becomes a tensor; it is looked at again only if it cannot have changed."""
    buffer = source = b.buffer(random_shape(b.rng))
    b.store(buffer)
    if b.version == "22" and number % 3 == 2:
        source = b.subview(buffer, random_slice(b.rng, buffer.shape))
    writable = b.version == "22" and number % 2 == 1
    tensor = b.to_tensor(source, writable)
    changed = b.patch(tensor, random_slice(b.rng, tensor.shape))
    return [changed, *([tensor] if b.chance(0.5) else []), *([] if writable else [buffer])]
