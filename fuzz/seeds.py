"""The inputs that each parser's fuzzing starts from."""

import base64
import io
import json
import struct
import zipfile
import zlib
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"

CONSTANTS = [
    b"%t = arith.constant sparse<[[1, 0], [0, 2]], [7.5, 0x7FC00000]> : tensor<2x3xf32>",
    b"dense<[[(1.0, 2.0)], [(0.0, 0.0)]]> : tensor<2x1xcomplex<f64>>",
    b'#a = dense<"0x0100FF00"> : vector<2xi16>',
    b"dense<true> : tensor<2x2xi1>",
    b"dense<[[0, 1], [2, 0]]>",
]


def files(*patterns: str) -> list[bytes]:
    paths = (path for pattern in patterns for path in (TESTS / "files").glob(pattern))
    return [path.read_bytes() for path in paths]


def recorded(key: str, *names: str) -> list[bytes]:
    texts = ((TESTS / "oracle" / f"{name}.jsonl").read_text() for name in names)
    return [json.loads(line)[key].encode() for text in texts for line in text.splitlines()]


def members(npz: bytes) -> bytes:
    """An archive in the form that the harness zips."""
    with zipfile.ZipFile(io.BytesIO(npz)) as archive:
        return b"\xfe".join(f"{name}=".encode() + archive.read(name) for name in archive.namelist())


def weights(dtype: str, size: int) -> bytes:
    header = json.dumps({"w": {"dtype": dtype, "shape": [2, 2], "data_offsets": [0, 4 * size]}})
    return struct.pack("<Q", len(header)) + header.encode() + bytes(range(4 * size))


def arrays() -> list[bytes]:
    lines = (TESTS / "oracle" / "storage.jsonl").read_text().splitlines()
    cases = (case for case in map(json.loads, lines) if "expect" in case)
    return [
        json.dumps({**{key: case[key] for key in ("shape", "encoding")}, **case["expect"]}).encode()
        for case in cases
    ]


def links() -> list[bytes]:
    listed = {"shape": [2, 3], "element": "f32", "count": 2, "entries": ["0 1 2.5", "1 2 -1"]}
    drawn = {"shape": [9, 9], "element": "f64", "random": ["0.1", "7"], "prunings": ["2:4"]}
    view = {"walk": "locate", "cell": [1, 1], "slice": [0, 1], "value": "9", "target": "csc"}
    documents = [
        json.dumps({"sparsescope": 1, "tensor": tensor, "encoding": "csr", **view}).encode()
        for tensor in (listed, drawn)
    ]
    packed = (base64.urlsafe_b64encode(zlib.compress(document)) for document in documents)
    return [*documents, *(b"#v1=" + payload.rstrip(b"=") for payload in packed)]


def by_parser() -> dict[str, list[bytes]]:
    return {
        "mtx": [*files("*.mtx"), b"%%MatrixMarket matrix array complex hermitian\n1 1\n2 0\n"],
        "frostt": files("*.tns"),
        "tables": files("*.csv", "*.tsv", "matlab-save-ascii.txt"),
        "literals": files("*.txt"),
        "constants": CONSTANTS,
        "smtx": [b"2, 3, 3\n0 1 3\n2 0 1\n"],
        "npy": files("*.npy"),
        "npz": [members(npz) for npz in files("*.npz")],
        "archives": files("*.gz", "*.npz"),
        "safetensors": [weights("F32", 4), weights("BF16", 2), weights("BOOL", 1)],
        "json": arrays(),
        "encodings": recorded("encoding", "encodings", "storage"),
        "programs": recorded("program", "programs", "verify", "inplace"),
        "links": links(),
    }
