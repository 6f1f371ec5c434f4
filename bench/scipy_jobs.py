#!/usr/bin/env python3
"""Times SciPy on the jobs that peers.py does not cover. Prints one JSON object of seconds.

scipy_jobs.py engine FILE    building CSR from entries, and converting it to CSC
scipy_jobs.py formats FILE   building CSR, CSC and square BSR 2 to 8, to learn their sizes
"""

import json
import sys
from typing import Any

import scipy.io
import scipy.sparse
from peers import median_seconds


def engine(entries: Any) -> dict[str, float]:
    jobs = {"Build CSR": entries.tocsr, "Convert CSR to CSC": entries.tocsr().tocsc}
    return {name: median_seconds(job, 3) for name, job in jobs.items()}


def formats(entries: Any) -> dict[str, float]:
    def build_all() -> None:
        csr = entries.tocsr()
        csr.tocsc()
        for side in range(2, 9):
            # SciPy's blocks have to divide the shape.
            rows, columns = (size + -size % side for size in entries.shape)
            csr.resize(rows, columns)
            csr.tobsr((side, side))

    return {"all": median_seconds(build_all, 1)}


if __name__ == "__main__":
    job = {"engine": engine, "formats": formats}[sys.argv[1]]
    print(json.dumps(job(scipy.sparse.coo_array(scipy.io.mmread(sys.argv[2])))))
