"""The page's data in few bytes. `assets/data.js` unpacks it."""

import base64
import gzip
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from attrs import frozen

from dsmcore.toolkit import Array


@frozen(eq=False)
class Rounded:
    """Numbers that the page gets with so many decimals. Those of a plain array are whole."""

    numbers: Array
    decimals: int = 0


def packed(data: Mapping[str, Any]) -> dict[str, str]:
    """Two texts: the `data` as JSON, and the `numbers` of its arrays, which the JSON points into."""
    numbers = bytearray()

    def pointer(value: Array | Rounded) -> dict[str, Any]:
        own = value if isinstance(value, Rounded) else Rounded(value)
        least, planes = _planes(own)
        place = {"at": len(numbers), "planes": len(planes), "length": planes.shape[1]}
        numbers.extend(planes.tobytes())
        return {**place, "least": least, "scale": 10**own.decimals}

    text = json.dumps(data, separators=(",", ":"), allow_nan=False, default=pointer)
    return {"data": _encoded(text.encode()), "numbers": _encoded(bytes(numbers))}


def _planes(own: Rounded) -> tuple[int, Array]:
    """The least number, and rows of the low and the higher bytes of each one's place above it. 0 is NaN.

    Bytes of one rank are alike, so they compress far better together.
    """
    scaled = np.round(np.ravel(own.numbers).astype(np.float64) * 10**own.decimals)
    known = np.isfinite(scaled)
    least = int(scaled[known].min(initial=0))
    codes = np.where(known, scaled - least + 1, 0).astype("<u8")
    width = (int(codes.max(initial=1)).bit_length() + 7) // 8
    return least, codes.view(np.uint8).reshape(-1, 8).T[:width]


def _encoded(content: bytes) -> str:
    """Base64 has no `<`, so no word can end the script element that holds it."""
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
