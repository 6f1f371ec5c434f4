#!/usr/bin/env python3
"""Times SciPy on the jobs that peers.py does not cover. Prints one JSON object of median seconds.

scipy_jobs.py engine FILE   building CSR from entries, and converting it to CSC
"""

import json
import sys
from collections.abc import Callable

import scipy.io
import scipy.sparse
from peers import median_seconds

Jobs = dict[str, Callable[[], object]]


def engine(path: str) -> Jobs:
    entries = scipy.sparse.coo_array(scipy.io.mmread(path))
    csr = entries.tocsr()
    return {"build": entries.tocsr, "convert": csr.tocsc}


if __name__ == "__main__":
    jobs = {"engine": engine}[sys.argv[1]](sys.argv[2])
    print(json.dumps({name: median_seconds(job, 3) for name, job in jobs.items()}))
