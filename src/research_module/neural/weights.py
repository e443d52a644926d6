"""Tensors from a safetensors file, as float32."""

import json
import math
from pathlib import Path
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]

_DTYPES = {"F32": np.dtype("<f4"), "F16": np.dtype("<f2")}


class _Entry(TypedDict):
    dtype: str
    shape: list[int]
    data_offsets: list[int]


class Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header = file.read(int.from_bytes(file.read(8), "little"))
            self._start = file.tell()
        self._entries: dict[str, _Entry] = json.loads(header)

    def read(self, name: str) -> Floats:
        """A copy in memory: tensors in the file may be unaligned, which BLAS cannot use."""
        dtype, shape, offset = self._locate(name)
        values = np.fromfile(self._path, dtype, math.prod(shape), offset=offset)
        return values.reshape(shape).astype(np.float32, copy=False)

    def mapped(self, name: str) -> NDArray[np.floating]:
        """A table of which few rows are ever needed, left on disk in its own precision."""
        dtype, shape, offset = self._locate(name)
        return np.asarray(np.memmap(self._path, dtype, "r", offset, shape))

    def _locate(self, name: str) -> tuple[np.dtype[np.floating], tuple[int, ...], int]:
        entry = self._entries[name]
        offset = self._start + entry["data_offsets"][0]
        return _DTYPES[entry["dtype"]], tuple(entry["shape"]), offset
