"""encodings.jsonl: spellings of encodings, with the parser's verdict."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import Template

from storage.case import Case, Json, attribute, tensor_type
from storage.maker import NAME_SETS
from storage.running import diagnostic, note, tool

# A row is `why | attribute body [| tensor shape and element type]`. $i, $j, $k
# get random names; $csr, $bsr and $nm expand to FRAGMENTS. The table a row sits
# in is only a prediction that guards its `why`: mlir-opt gives the verdict.
FRAGMENTS = {
    "csr": "map = ($i, $j) -> ($i : dense, $j : compressed)",
    "bsr": "map = ($i, $j) -> ($i floordiv 2 : dense, $j floordiv 3 : compressed, "
    "$i mod 2 : dense, $j mod 3 : dense)",
    "nm": "$i : dense, $j floordiv 4 : dense, $j mod 4",
}

ACCEPTED = r"""
CSR | $csr | 4x6xf64
dynamic sizes | $csr | ?x?xf32
a dimension of size zero | $csr | 0x4xf64
no spaces | map=($i,$j)->($j:dense,$i:compressed),posWidth=32
line breaks and tabs | \n\tmap = ( $i ,\n $j )\n ->\t( $i : dense ,\n $j : compressed )\n
line comments | // CSR\n map = ($i, $j) -> ($i : dense, // rows\n $j : compressed) // end\n
names with digits, dots and underscores | map = (_a1, b.c) -> (b.c : dense, _a1 : compressed)
names that swap the printed ones | map = (d1, d0) -> (d0 : dense, d1 : compressed)
level formats as variable names | map = (dense, compressed) -> (compressed : dense, dense : compressed)
parenthesised level expressions | map = ($i, $j) -> (($i) : dense, (($j)) : compressed)
expressions that simplify to a variable | map = ($i, $j) -> ($i + 0 : dense, $j * 1 : compressed)
a comma after the last field | $csr,
fields in any order | crdWidth = 8, posWidth = 16, $csr
width 0 is the native width | $csr, posWidth = 0, crdWidth = 0
width 64 stays distinct from native | $csr, posWidth = 64, crdWidth = 64
hexadecimal width | $csr, crdWidth = 0x10
typed width | $csr, posWidth = 32 : i32
a repeated field, the last one wins | $csr, posWidth = 8, posWidth = 16
a width too narrow for the shape is not checked | $csr, crdWidth = 8 | 1000x1000xf64
COO | map = ($i, $j) -> ($i : compressed(nonunique), $j : singleton)
COO as separate arrays | map = ($i, $j) -> ($i : compressed(nonunique), $j : singleton(soa))
properties in any order | map = ($i, $j) -> ($i : compressed(nonordered, nonunique), $j : singleton(soa, nonordered))
a repeated property | map = ($i) -> ($i : compressed(nonunique, nonunique))
singleton under a unique level | map = ($i, $j) -> ($i : compressed, $j : singleton)
dense under COO | map = ($i, $j, $k) -> ($i : compressed(nonunique), $j : singleton(soa), $k : dense)
loose COO under dense | map = ($i, $j, $k) -> ($i : dense, $j : loose_compressed(nonunique), $k : singleton)
leading batch levels | map = ($i, $j, $k) -> ($i : batch, $j : batch, $k : compressed)
BSR | $bsr | 4x6xf64
sizes that blocks do not divide are not checked | $bsr | 5x7xf64
block offsets in another order | map = ($i, $j) -> ($j floordiv 2 : dense, $i floordiv 4 : compressed, $i mod 4 : dense, $j mod 2 : dense)
2:4 | map = ($i, $j) -> ($nm : structured[2, 4]), crdWidth = 8 | 4x8xf16
n equal to m | map = ($i, $j) -> ($nm : structured[4, 4])
structured without blocking | map = ($i, $j) -> ($i : dense, $j : structured[2, 4])
level variables | map = {l0, l1} ($i = l0, $j = l1) -> (l0 = $i : dense, l1 = $j : compressed)
level variables, transposed | map = {p, q} ($i = q, $j = p) -> (p = $j : dense, q = $i : compressed)
level variables without an inverse | map = {l0, l1} ($i, $j) -> (l0 = $i : dense, l1 = $j : compressed)
level variables for blocks | map = {p, q, r, s} ($i = p * 2 + r, $j = q * 3 + s) -> (p = $i floordiv 2 : dense, q = $j floordiv 3 : compressed, r = $i mod 2 : dense, s = $j mod 3 : dense)
an unused symbol | map = [s]($i, $j) -> ($i : dense, $j : compressed)
ELL with a counting symbol | map = [s]($i, $j) -> (s * 3 * $i : dense, $i : dense, $j : compressed) | ?x?xf64
explicit and implicit floats | $csr, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32 | 4x4xf32
explicit and implicit integers | $csr, explicitVal = -3 : i32, implicitVal = 0 : i32 | 4x4xi32
an untyped float is f64 | $csr, explicitVal = 2.5 | 4x4xf64
complex explicit value | $csr, explicitVal = #complex.number<:f32 1.0, 0.0> | 4x4xcomplex<f32>
without a tensor the implicit value is not checked | $csr, implicitVal = 1.0 : f64
static slices | map = ($i : #sparse_tensor<slice(1, 4, 1)>, $j : #sparse_tensor<slice(0, 4, 2)>) -> ($i : dense, $j : compressed) | 4x4xf64
dynamic slices | map = ($i : #sparse_tensor<slice(?, ?, ?)>, $j : #sparse_tensor<slice(0, 8, ?)>) -> ($i : dense, $j : compressed) | ?x?xf64
a slice on one dimension | map = ($i : #sparse_tensor<slice(2, 3, 1)>, $j) -> ($i : dense, $j : compressed)
"""

REFUSED = r"""
no fields | \n
widths without a map | posWidth = 32
no levels | map = () -> ()
dimensions without levels | map = ($i) -> ()
unknown field | $csr, valWidth = 8
field names are case sensitive | $csr, poswidth = 8
2022 syntax | dimLevelType = [ "dense", "compressed" ]
2022 width name | $csr, pointerBitWidth = 32
2023 syntax | lvlTypes = [ "dense", "compressed" ]
no comma between fields | $csr posWidth = 8
no equals sign | map ($i) -> ($i : compressed)
no arrow | map = ($i) ($i : compressed)
no colon | map = ($i) -> ($i compressed)
no level format | map = ($i, $j) -> ($i, $j)
no comma between levels | map = ($i, $j) -> ($i : dense $j : compressed)
a comma after the last level | map = ($i) -> ($i : compressed,)
unclosed parenthesis | map = ($i) -> ($i : compressed
block comments do not exist | map = ($i) -> ($i : /* c */ compressed)
a number as variable name | map = (0) -> (0 : compressed)
a dimension declared twice | map = ($i, $i) -> ($i : dense, $i : compressed)
undeclared variable | map = ($i) -> ($j : compressed)
a dimension no level uses | map = ($i, $j) -> ($i : compressed)
one dimension twice, the other never | map = ($i, $j) -> ($i : dense, $i : compressed)
unknown level format | map = ($i) -> ($i : sparse)
level formats are case sensitive | map = ($i) -> ($i : Compressed)
quoted level format | map = ($i) -> ($i : "compressed")
2023 level name | map = ($i, $j) -> ($i : compressed_nu, $j : singleton)
unknown property | map = ($i) -> ($i : compressed(unique))
the retired property `high` | map = ($i, $j) -> ($i : compressed(nonunique, high), $j : singleton)
dense takes no property | map = ($i) -> ($i : dense(nonunique))
batch takes no property | map = ($i, $j) -> ($i : batch(nonordered), $j : compressed)
soa outside a singleton | map = ($i) -> ($i : compressed(soa))
singleton first | map = ($i) -> ($i : singleton)
singleton under dense | map = ($i, $j) -> ($i : dense, $j : singleton)
singletons that mix layouts | map = ($i, $j, $k) -> ($i : compressed(nonunique), $j : singleton(nonunique, soa), $k : singleton)
batch after another format | map = ($i, $j) -> ($i : dense, $j : batch)
position width not 0, 8, 16, 32 or 64 | $csr, posWidth = 42
coordinate width not 0, 8, 16, 32 or 64 | $csr, crdWidth = 128
negative width | $csr, crdWidth = -8
width is a string | $csr, posWidth = "32"
width is a float | $csr, crdWidth = 8.0
floordiv without its mod | map = ($i, $j) -> ($i floordiv 2 : dense, $j : compressed)
mod without its floordiv | map = ($i, $j) -> ($i : dense, $j mod 2 : compressed)
mod before its floordiv | map = ($i) -> ($i mod 2 : dense, $i floordiv 2 : compressed)
floordiv and mod with different sizes | map = ($i) -> ($i floordiv 2 : compressed, $i mod 3 : dense)
block size zero | map = ($i) -> ($i floordiv 0 : compressed, $i mod 0 : dense)
block size one folds away | map = ($i, $j) -> ($i floordiv 1 : dense, $j floordiv 2 : compressed, $i mod 1 : dense, $j mod 2 : dense)
negative block size | map = ($i) -> ($i floordiv -2 : compressed, $i mod -2 : dense)
ceildiv in place of floordiv | map = ($i) -> ($i ceildiv 2 : compressed, $i mod 2 : dense)
blocks within blocks | map = ($i) -> ($i floordiv 4 : compressed, ($i mod 4) floordiv 2 : dense, $i mod 2 : dense)
diagonal storage has no inferred inverse | map = ($i, $j) -> ($j - $i : compressed, $j : dense)
a product of dimensions is not affine | map = ($i, $j) -> ($i * $j : dense, $j : compressed)
structured without sizes | map = ($i, $j) -> ($nm : structured)
structured with one size | map = ($i, $j) -> ($nm : structured[2])
n greater than m | map = ($i, $j) -> ($nm : structured[5, 4])
negative n | map = ($i, $j) -> ($nm : structured[-1, 4])
m differs from the block size | map = ($i, $j) -> ($nm : structured[2, 8])
structured is not last | map = ($i, $j) -> ($j floordiv 4 : dense, $j mod 4 : structured[2, 4], $i : dense)
compressed above structured | map = ($i, $j) -> ($i : compressed, $j floordiv 4 : dense, $j mod 4 : structured[2, 4])
structured with two blocked dimensions | map = ($i, $j) -> ($i floordiv 2 : dense, $j floordiv 4 : dense, $i mod 2 : dense, $j mod 4 : structured[2, 4])
level variables bound but not declared | map = ($i, $j) -> (l0 = $i : dense, l1 = $j : compressed)
level variables declared but not bound | map = {l0, l1} ($i = l0, $j = l1) -> ($i : dense, $j : compressed)
more level variables than levels | map = {l0, l1, l2} ($i = l0, $j = l1) -> (l0 = $i : dense, l1 = $j : compressed)
level variables bound out of order | map = {l0, l1} ($i = l0, $j = l1) -> (l1 = $i : dense, l0 = $j : compressed)
the stated inverse is wrong | map = {l0, l1} ($i = l1, $j = l0) -> (l0 = $i : dense, l1 = $j : compressed)
tensor rank too high | $csr | 2x3x4xf64
tensor rank too low | $csr | 8xf64
tensor rank counts dimensions, not levels | $bsr | 2x2x2x3xf64
a scalar tensor | map = ($i) -> ($i : compressed) | f64
explicit value of another type | $csr, explicitVal = 1 : i32 | 4x4xf32
implicit value of another type | $csr, implicitVal = 0.0 : f32 | 4x4xf64
implicit value is not zero | $csr, implicitVal = 1.0 : f64 | 4x4xf64
explicit value is a string | $csr, explicitVal = "one"
negative slice offset | map = ($i : #sparse_tensor<slice(-1, 4, 1)>) -> ($i : compressed)
slice stride zero | map = ($i : #sparse_tensor<slice(0, 4, 0)>) -> ($i : compressed)
slice size zero | map = ($i : #sparse_tensor<slice(0, 0, 1)>) -> ($i : compressed)
slice with two numbers | map = ($i : #sparse_tensor<slice(0, 4)>) -> ($i : compressed)
slices with blocks | map = ($i : #sparse_tensor<slice(0, 4, 1)>) -> ($i floordiv 2 : compressed, $i mod 2 : dense)
"""


@dataclass(frozen=True)
class Spelling:
    """An encoding to put to the parser, with the verdict its `why` assumes."""

    why: str
    encoding: str
    predicted: bool
    shape: tuple[int | str, ...] | None = None
    type: str = "f64"


def spellings(rng: random.Random, cases: Sequence[Case]) -> Iterator[Spelling]:
    """The tables under random names, then random formats under random spacing."""
    for predicted, table in ((True, ACCEPTED), (False, REFUSED)):
        for row in table.strip().split("\n"):
            why, body, *tensor = row.split(" | ")
            body = Template(body).safe_substitute(FRAGMENTS)
            body = Template(body).substitute(dict(zip("ijk", rng.choice(NAME_SETS).split())))
            encoding = attribute(body.replace(r"\n", "\n").replace(r"\t", "\t"))
            if not tensor:
                yield Spelling(why, encoding, predicted)
                continue
            *sizes, element = re.split(r"(?<=[\d?])x", tensor[0])
            shape = tuple(n if n == "?" else int(n) for n in sizes)
            yield Spelling(why, encoding, predicted, shape, element)
    gaps = (" ", " ", " ", "  ", "\n  ", "\t")
    for case in rng.sample([c for c in cases if c.mlir == "22"], 15):
        encoding = re.sub(" ", lambda _: rng.choice(gaps), case.encoding("22"))
        yield Spelling("a random format, randomly spaced", encoding, True, case.shape, case.type)


def encoding_lines(items: Sequence[Spelling]) -> Iterator[Json]:
    """Ask mlir-opt 22 for its verdict on each spelling."""
    for n, item in enumerate(items, 1):
        line: Json = {"id": f"enc-{n:03}", "encoding": item.encoding}
        subject = item.encoding
        if item.shape is not None:
            line |= {"shape": item.shape, "type": item.type}
            subject = tensor_type(item.shape, item.type, item.encoding)
        source = f"module attributes {{oracle.subject = {subject}}} {{}}"
        done = tool("22", ("mlir-opt", "--mlir-print-local-scope"), source)
        valid = done.returncode == 0
        if done.returncode not in (0, 1) or valid != item.predicted:
            note(f"dropped: {item.why}: {diagnostic(done) or 'accepted'}")
            continue
        line |= {"valid": valid, "why": item.why}
        if valid:
            line["canonical"] = re.findall(r"#sparse_tensor\.encoding<\{.*?\}>", done.stdout)[0]
        else:
            line["diagnostic"] = diagnostic(done)
        yield line
