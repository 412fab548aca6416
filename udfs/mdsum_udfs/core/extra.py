"""The input's own columns, packed as one JSON object an article so that they travel with it, and unpacked again.

Where JSON does not show a column's type, the object names it under `$types`: by Arrow's name for a plain type, as a
list of one type for a list, and as an object for a record.
"""

import functools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

import msgspec
import pyarrow as pa

Shape = str | list[Any] | dict[str, Any]

_TYPES = "$types"
_MIXED = "json"  # values that no one type holds, which come back as text
_SHOWN_BY_JSON = ("null", "bool", "int64", "double", "string")
_SHAPES: dict[type, str] = {
    type(None): "null",
    bool: "bool",
    int: "int64",
    float: "double",
    str: "string",
    date: "date32[day]",
    time: "time64[us]",
    timedelta: "duration[us]",
    bytes: "binary",
    UUID: "uuid",
}
_FROM_TEXT = {"date": date, "time": time, "duration": timedelta, "decimal": Decimal, "binary": bytes}
_ZONED = re.compile(r"timestamp\[(\w+), tz=(.+)\]")
_DECIMAL = re.compile(r"decimal(\d+)\((\d+), (-?\d+)\)")
_encoder = msgspec.json.Encoder(enc_hook=lambda value: value.isoformat() if hasattr(value, "isoformat") else str(value))


def pack(columns: Mapping[str, Any], shapes: Mapping[str, Shape] | None = None) -> str | None:
    """`shapes` are the types that the file declares, from `shape_of_type`. Other columns go by their values."""
    if not columns:
        return None
    types = {
        name: shape
        for name, value in columns.items()
        if not _is_shown_by_json(shape := shapes[name] if shapes and name in shapes else _shape_of_value(value))
    }
    return _encoder.encode({**columns, _TYPES: types} if types else columns).decode()


def unpack(extra: str | None) -> tuple[dict[str, Any], dict[str, Shape]]:
    """The values as JSON holds them, and the types that it does not show."""
    columns = msgspec.json.decode(str(extra), type=dict) if extra else {}
    return columns, columns.pop(_TYPES, {})


def shape_of_type(declared: pa.DataType) -> Shape:
    if pa.types.is_dictionary(declared):
        return shape_of_type(declared.value_type)
    if pa.types.is_struct(declared):
        return {field.name: shape_of_type(field.type) for field in declared}
    if pa.types.is_map(declared):
        return _MIXED
    if hasattr(declared, "value_type"):
        return [shape_of_type(declared.value_type)]
    name = "uuid" if declared == pa.uuid() else re.sub(r"^(large|fixed_size)_|_view$|\[\d+\]$", "", str(declared))
    return _MIXED if isinstance(declared, pa.BaseExtensionType) and name != "uuid" else name


def extra_schema(extras: Iterable[str | None], taken: Collection[str] = ()) -> pa.Schema:
    """The columns that `extras` hold between them. One whose name is `taken` gets `input_` before it."""
    shapes: Any = {}
    for extra in filter(None, extras):
        columns, types = unpack(extra)
        shapes = _merged(shapes, {name: types.get(name) or _shape_of_value(value) for name, value in columns.items()})
    fields = []
    names = {name.lower() for name in taken}  # to Spark and DuckDB, names that differ only in case are one
    for name, shape in shapes.items():
        shown = name
        while shown.lower() in names:
            shown = f"input_{shown}"
        names.add(shown.lower())
        fields.append(pa.field(shown, _type_of(shape), metadata=None if shown == name else {"name": name}))
    return pa.schema(fields)


def extra_arrays(extras: Sequence[str | None], schema: pa.Schema) -> list[pa.Array]:
    """One array for each column of `schema`, which comes from `extra_schema`."""
    rows = [unpack(extra)[0] for extra in extras]
    names = (field.metadata[b"name"].decode() if field.metadata else field.name for field in schema)
    return [
        pa.array([_restored(row.get(name), field.type) for row in rows], field.type)
        for name, field in zip(names, schema, strict=True)
    ]


def _shape_of_value(value: Any) -> Shape:
    if isinstance(value, dict):
        return {name: _shape_of_value(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [functools.reduce(_merged, map(_shape_of_value, value), "null")]
    if isinstance(value, datetime):
        return "timestamp[us, tz=UTC]" if value.tzinfo else "timestamp[us]"
    if type(value) is int and not -(2**63) <= value < 2**63:
        return _MIXED
    return _SHAPES.get(type(value), _MIXED)


def _is_shown_by_json(shape: Shape) -> bool:
    if isinstance(shape, str):
        return shape in _SHOWN_BY_JSON
    return all(map(_is_shown_by_json, shape.values() if isinstance(shape, dict) else shape))


def _merged(one: Any, other: Any) -> Any:
    """The shape that holds the values of both."""
    if one == other or "null" in (one, other):
        return other if one == "null" else one
    if isinstance(one, dict) and isinstance(other, dict):
        return {name: _merged(one.get(name, "null"), other.get(name, "null")) for name in one | other}
    if isinstance(one, list) and isinstance(other, list):
        return [_merged(one[0], other[0])]
    if isinstance(one, str) and isinstance(other, str):
        kinds = {re.sub(r"^u|\d+$", "", name) for name in (one, other)}
        if kinds <= {"int", "float", "double"} and "uint64" not in (one, other):
            return "int64" if kinds == {"int"} else "double"
        # A workbook gives a time at midnight as a day.
        if {one, other} == {"date32[day]", "timestamp[us]"}:
            return "timestamp[us]"
    return _MIXED


def _type_of(shape: Shape) -> pa.DataType:
    # Parquet has no column without a type, and no record without a field.
    if shape in (_MIXED, "null", "uuid", {}):
        return pa.string()
    if isinstance(shape, dict):
        return pa.struct({name: _type_of(part) for name, part in shape.items()})
    if isinstance(shape, list):
        return pa.list_(_type_of(shape[0]))
    if match := _ZONED.fullmatch(shape):
        return pa.timestamp(match[1], match[2])
    if match := _DECIMAL.fullmatch(shape):
        return (pa.decimal256 if match[1] == "256" else pa.decimal128)(int(match[2]), int(match[3]))
    return pa.type_for_alias(shape)


def _restored(value: Any, wanted: pa.DataType) -> Any:
    if value is None:
        return None
    if pa.types.is_string(wanted):
        return value if isinstance(value, str) else _encoder.encode(value).decode()
    if pa.types.is_struct(wanted):
        return {field.name: _restored(value.get(field.name), field.type) for field in wanted}
    if pa.types.is_list(wanted):
        return [_restored(item, wanted.value_type) for item in value]
    if pa.types.is_timestamp(wanted):
        return pa.scalar(value).cast(wanted).value
    if pa.types.is_floating(wanted):
        return float(value)
    kind = _FROM_TEXT.get(re.split(r"[\d\[]", str(wanted))[0])
    return msgspec.convert(value, kind) if kind else value
