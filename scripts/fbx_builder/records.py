"""FBX records, and their binary and ASCII spellings."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The SDK checks these three against each other.
CREATION_TIME = "1970-01-01 10:00:00:000"
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
END_MARK = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")

FIRST_WIDE_VERSION = 7500
KEY_VERSION = 4008
"""The first in which text spells the attributes of keys as bit patterns."""
SMALLEST_COMPRESSED = 128
ARRAY_CODES = {"int32": b"i", "int64": b"l", "float32": b"f", "float64": b"d"}


class Long(int):
    """An id or a time: 64 bits, whatever its size."""


@dataclass(frozen=True)
class Letter:
    """One byte, which text spells without quotes."""

    letter: str


@dataclass(frozen=True)
class Name:
    """An object's name and class."""

    name: str
    kind: str


Value = int | float | str | bytes | Letter | Name | NDArray[Any]


@dataclass
class Record:
    name: str
    values: list[Value] = field(default_factory=list)
    children: list[Record] | None = None
    """None if it has no block, not even an empty one."""


def _binary_value(value: Value) -> bytes:
    if isinstance(value, np.ndarray):
        stored = value.tobytes()
        compress = len(stored) >= SMALLEST_COMPRESSED
        stored = zlib.compress(stored, 1) if compress else stored
        return ARRAY_CODES[value.dtype.name] + struct.pack("<III", value.size, compress, len(stored)) + stored
    if isinstance(value, Letter):
        return b"C" + value.letter.encode()
    if isinstance(value, Name):
        value = f"{value.name}\0\1{value.kind}"
    if isinstance(value, (str, bytes)):
        code, stored = (b"S", value.encode()) if isinstance(value, str) else (b"R", value)
        return code + struct.pack("<I", len(stored)) + stored
    if isinstance(value, float):
        return b"D" + struct.pack("<d", value)
    return b"L" + struct.pack("<q", value) if isinstance(value, Long) else b"I" + struct.pack("<i", value)


def _append_block(out: bytearray, records: list[Record], header: struct.Struct) -> None:
    for record in records:
        start = len(out)
        values = b"".join(map(_binary_value, record.values))
        out += bytes(header.size) + record.name.encode() + values
        if record.children is not None:
            _append_block(out, record.children, header)
        header.pack_into(out, start, len(out), len(record.values), len(values), len(record.name))
    out += bytes(header.size)


def to_binary(records: list[Record], version: int) -> bytes:
    out = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version))
    stamps = [Record("FileId", [FILE_ID]), Record("CreationTime", [CREATION_TIME]), Record("Creator", ["footplant"])]
    header = struct.Struct("<QQQB" if version >= FIRST_WIDE_VERSION else "<IIIB")
    _append_block(out, [records[0], *stamps, *records[1:]], header)
    out += FOOTER_ID
    out += bytes(16 - len(out) % 16)
    return bytes(out + struct.pack("<II120x", 0, version) + END_MARK)


def _text_value(value: Value, indent: str, as_bits: bool) -> str:
    if isinstance(value, np.ndarray):
        numbers = value.view(np.int32) if as_bits else value
        words = [str(number).removesuffix(".0") for number in numbers.ravel()]
        lines = (",".join(words[start : start + 100]) for start in range(0, len(words), 100))
        return f"*{value.size} {{\n{indent}\ta: " + ",\n".join(lines) + f"\n{indent}}} "
    if isinstance(value, Letter):
        return value.letter
    if isinstance(value, Name):
        value = f"{value.kind}::{value.name}"
    return '"' + value.replace('"', "&quot;") + '"' if isinstance(value, str) else str(value)


def _text_lines(records: list[Record], indent: str) -> list[str]:
    lines = []
    is_new_curve = any(record.name == "KeyVer" and record.values == [KEY_VERSION] for record in records)
    for record in records:
        as_bits = is_new_curve and record.name == "KeyAttrDataFloat"
        line = f"{indent}{record.name}: " + ", ".join(_text_value(value, indent, as_bits) for value in record.values)
        if record.children is None:
            lines.append(line)
        else:
            lines += [line + " {", *_text_lines(record.children, indent + "\t"), indent + "}"]
    return lines


def to_ascii(records: list[Record], version: int) -> bytes:
    title = f"; FBX {version // 1000}.{version // 100 % 10}.0 project file"
    return "\n".join([title, "", *_text_lines(records, ""), ""]).encode()
