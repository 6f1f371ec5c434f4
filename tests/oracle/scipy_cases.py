#!/usr/bin/env python3
"""Records SciPy's DIA and BSR arrays for random matrices, as storage cases on standard output."""

import json
from typing import Any

import numpy as np
import scipy.sparse

Json = dict[str, Any]


def as_dia(matrix: Any) -> tuple[str, Json]:
    dia = matrix.todia()
    rows, columns = matrix.shape
    # SciPy leaves out trailing columns that no diagonal uses.
    data = np.pad(dia.data, [(0, 0), (0, columns - dia.data.shape[1])])
    return "dia", {
        "levelSizes": [rows + columns - 1, columns],
        "positions": [[0, len(dia.offsets)], None],
        "coordinates": [dia.offsets.tolist(), None],
        "values": data.ravel().tolist(),
    }


def as_bsr(matrix: Any, block: tuple[int, int]) -> tuple[str, Json]:
    bsr = matrix.tobsr(block)
    bsr.sort_indices()
    inner = [None for side in block if side > 1]
    return f"bsr:{block[0]}x{block[1]}", {
        "positions": [None, bsr.indptr.tolist(), *inner],
        "coordinates": [None, bsr.indices.tolist(), *inner],
        "values": bsr.data.ravel().tolist(),
    }


def main() -> None:
    rng = np.random.default_rng(1)
    for number in range(20):
        block = (int(rng.integers(1, 4)), int(rng.integers(1, 4)))
        shape = [side * int(rng.integers(1, 5)) for side in block]
        dense = rng.integers(1, 99, shape) * (rng.random(shape) < 0.25)
        dense[-1, 0] = 7
        matrix = scipy.sparse.coo_array(dense)
        entries = np.column_stack([matrix.row, matrix.col, matrix.data]).tolist()
        for encoding, expect in (as_dia(matrix), as_bsr(matrix, block)):
            case = {"id": f"{encoding}-{number}", "encoding": encoding, "type": "f64"}
            print(json.dumps({**case, "shape": shape, "entries": entries, "expect": expect}))


if __name__ == "__main__":
    main()
