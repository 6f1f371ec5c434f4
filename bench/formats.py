#!/usr/bin/env python3
"""Each kind of file, as SciPy and NumPy write and read it. Times are printed as JSON.

formats.py make ENDING MTX OUT    saves a Matrix Market file as another kind
formats.py read ENDING FILE       times reading it into a sparse array, and counts the entries
formats.py write ENDING NPZ OUT   times loading an .npz and saving it as another kind
"""

import gzip
import io
import json
import sys
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
from peers import median_seconds
from scipy.sparse import coo_array, csr_array, load_npz, save_npz, tril

MEMBER = "matrix/matrix.mtx"


def dense(matrix: Any, density: float) -> Any:
    """As many values as the matrix has, at random places of a square dense array."""
    side = int((matrix.nnz / density) ** 0.5) + 1
    cells = np.zeros(side * side, np.float32)
    cells[: matrix.nnz] = matrix.data
    return np.random.default_rng(0).permutation(cells).reshape(side, side)


def market(matrix: Any) -> bytes:
    text = io.BytesIO()
    scipy.io.mmwrite(text, matrix, symmetry="general")
    return text.getvalue()


def write_tar(matrix: Any, path: Path) -> None:
    text, member = market(matrix), tarfile.TarInfo(MEMBER)
    member.size = len(text)
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        archive.addfile(member, io.BytesIO(text))


def read_tar(path: Path) -> Any:
    with tarfile.open(path, "r|gz") as archive:
        member: Any = archive.extractfile(next(iter(archive)))
        return scipy.io.mmread(io.BytesIO(member.read()))


def write_zip(matrix: Any, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MEMBER, market(matrix))


def write_rows(matrix: Any, path: Path, separator: str, header: str) -> None:
    entries = matrix.tocoo()
    rows = np.column_stack([entries.row + 1, entries.col + 1, entries.data])
    np.savetxt(path, rows, fmt=separator.join(["%d", "%d", "%.17g"]), header=header, comments="")


def read_rows(path: Path, separator: str, skipped: int) -> Any:
    kinds = [("row", "i4"), ("column", "i4"), ("value", "f8")]
    rows = np.loadtxt(path, kinds, delimiter=separator, skiprows=skipped)
    return coo_array((rows["value"], (rows["row"] - 1, rows["column"] - 1)))


def write_weights(matrix: Any, path: Path) -> None:
    cells = dense(matrix, 0.1)
    about = {"dtype": "F32", "shape": cells.shape, "data_offsets": [0, cells.nbytes]}
    header = json.dumps({"weight": about}).encode()
    header += b" " * (-len(header) % 8)
    path.write_bytes(len(header).to_bytes(8, "little") + header + cells.tobytes())


def read_weights(path: Path) -> Any:
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        return coo_array(np.fromfile(file, np.float32).reshape(header["weight"]["shape"]))


def write_smtx(matrix: Any, path: Path) -> None:
    csr = matrix.tocsr()
    arrays = (" ".join(map(str, array.tolist())) for array in (csr.indptr, csr.indices))
    path.write_text("\n".join([f"{csr.shape[0]}, {csr.shape[1]}, {csr.nnz}", *arrays, ""]))


def read_smtx(path: Path) -> Any:
    sizes, *lines = path.read_text().splitlines()
    indptr, indices = (np.fromstring(line, np.int32, sep=" ") for line in lines)
    rows, columns, entries = map(int, sizes.split(","))
    return csr_array((np.ones(entries), indices, indptr), (rows, columns))


def write_json(matrix: Any, path: Path) -> None:
    csr = matrix.tocsr()
    levels = {"positions": [None, csr.indptr.tolist()], "coordinates": [None, csr.indices.tolist()]}
    about = {"shape": csr.shape, "encoding": "csr"}
    path.write_text(json.dumps({**about, **levels, "values": csr.data.tolist()}))


def read_json(path: Path) -> Any:
    arrays = json.loads(path.read_bytes())
    parts = (arrays["values"], arrays["coordinates"][1], arrays["positions"][1])
    return csr_array(parts, tuple(arrays["shape"]))


def write_literal(matrix: Any, path: Path, form: str) -> None:
    cells = dense(matrix, 0.5).astype(float).round(4)
    path.write_text(form.format(cells=json.dumps(cells.tolist()), side=len(cells)))


def read_literal(path: Path) -> Any:
    text = path.read_text()
    return coo_array(np.array(json.loads(text[text.index("[") : text.rindex("]") + 1])))


def frostt_header(matrix: Any) -> str:
    return f"# extended FROSTT format\n2 {matrix.nnz}\n{matrix.shape[0]} {matrix.shape[1]}"


Format = tuple[Callable[[Any, Path], object], Callable[[Path], Any]]
FORMATS: dict[str, Format] = {
    "mtx": (lambda m, p: scipy.io.mmwrite(p, m, symmetry="general"), scipy.io.mmread),
    "symmetric.mtx": (
        lambda m, p: scipy.io.mmwrite(p, tril(m), symmetry="symmetric"),
        scipy.io.mmread,
    ),
    "mtx.gz": (lambda m, p: p.write_bytes(gzip.compress(market(m), 1)), scipy.io.mmread),
    "tar.gz": (write_tar, read_tar),
    "zip": (write_zip, lambda p: scipy.io.mmread(io.BytesIO(zipfile.ZipFile(p).read(MEMBER)))),
    "npz": (lambda m, p: save_npz(p, m.tocsr()), load_npz),
    "stored.npz": (lambda m, p: save_npz(p, m.tocsr(), compressed=False), load_npz),
    "npy": (lambda m, p: np.save(p, dense(m, 0.1)), lambda p: coo_array(np.load(p))),
    "safetensors": (write_weights, read_weights),
    "tns": (lambda m, p: write_rows(m, p, " ", frostt_header(m)), lambda p: read_rows(p, " ", 3)),
    "csv": (lambda m, p: write_rows(m, p, ",", "row,col,value"), lambda p: read_rows(p, ",", 1)),
    "grid.csv": (
        lambda m, p: np.savetxt(p, dense(m, 0.5), fmt="%g", delimiter=","),
        lambda p: coo_array(np.loadtxt(p, delimiter=",")),
    ),
    "smtx": (write_smtx, read_smtx),
    "json": (write_json, read_json),
    "literal.txt": (lambda m, p: write_literal(m, p, "{cells}"), read_literal),
    "constant.txt": (
        lambda m, p: write_literal(m, p, "dense<{cells}> : tensor<{side}x{side}xf64>"),
        read_literal,
    ),
}


def main(job: str, ending: str, source: Path, *out: Path) -> None:
    write, read = FORMATS[ending]
    if job == "make":
        write(scipy.io.mmread(source), out[0])
    elif job == "read":
        seconds = median_seconds(lambda: read(source), 3)
        print(json.dumps({"seconds": seconds, "entries": read(source).nnz}))
    else:
        print(json.dumps({"seconds": median_seconds(lambda: write(load_npz(source), out[0]), 3)}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(Path, sys.argv[3:]))
