"""Values from workbooks, JSON and data frames, as the text that a clean CSV file would have."""

import json
from datetime import datetime, time

import numpy as np


class Merged(str):
    """The value of a workbook's merged cell, in a row below its first."""


def cell_text(value: object) -> str:
    """1850.0 gives `1850`, a date is written as in 1850-03-04, a list as JSON, and a missing value as ""."""
    if isinstance(value, str):
        # Such files can spell half an emoji or a zero byte, which no text file can hold.
        text = value if value.isascii() else value.encode(errors="replace").decode().replace("\ufeff", "")
        return text.replace("\0", " ")
    if isinstance(value, np.ndarray | np.generic):
        return cell_text(value.tolist())
    if isinstance(value, float):
        whole = value.is_integer() and abs(value) < 2**53
        return "" if value != value else str(int(value)) if whole else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        return str(value.date())
    if isinstance(value, set | frozenset):
        return cell_text(sorted(map(cell_text, value)))
    if isinstance(value, bool | list | tuple | dict):
        return cell_text(json.dumps(value, ensure_ascii=False, default=cell_text, skipkeys=True))
    return "" if value is None else cell_text(str(value))
