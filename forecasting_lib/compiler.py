"""How numba compiles the library's loops. Set NUMBA_DISABLE_JIT=1 to step through them in a debugger."""

import zlib
from pathlib import Path

from numba import njit
from numba.extending import register_jitable

compiled = njit(cache=True, error_model="numpy", nogil=True)

# These are compiled only as part of a caller, and cannot make arrays. In return numba does not count the
# references to those that they are given, which would take longer than fitting a short series.
internal = register_jitable(error_model="numpy", _nrt=False)
inlined = register_jitable(error_model="numpy", _nrt=False, forceinline=True)

# numba's cache notices edits to a function's own file only. As a default argument, this adds the files
# that it calls into. All share one checksum: with a second, numba takes its slow path on every call.
_SHARED = [
    "compiler.py",
    "recursion.py",
    "stability.py",
    "search/*.py",
    "combination/tuned.py",
    "combination/averages.py",
]
_FILES = sorted(file for pattern in _SHARED for file in Path(__file__).parent.glob(pattern))
SOURCES = zlib.crc32(b"".join(file.read_bytes() for file in _FILES))
