import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from mdsum_udfs.core.extra import extra_arrays, extra_schema, pack, shape_of_type

TYPED = pa.table(
    {
        "views": pa.array([7, None], pa.int32()),
        "share": pa.array([0.5, 1], pa.float32()),
        "paid": [True, False],
        "crawled": pa.array([1710322200123456789, None], pa.timestamp("ns", "Europe/Oslo")),
        "printed": [date(2024, 3, 13), None],
        "hour": [time(9, 30), None],
        "reading": [timedelta(minutes=3), None],
        "price": pa.array([Decimal("1.50"), None], pa.decimal128(5, 2)),
        "digest": [b"\x00\xff", None],
        "tags": [["a", "b"], []],
        "edits": [[{"by": "Ida", "at": datetime(2024, 3, 13, tzinfo=UTC)}], None],
    }
)


def restored(extras, taken=()):
    schema = extra_schema(extras, taken)
    return pa.table(extra_arrays(extras, schema), schema.names)


def test_declared_types_come_back_as_they_were():
    shapes = {field.name: shape_of_type(field.type) for field in TYPED.schema}
    assert restored([pack(row, shapes) for row in TYPED.to_pylist()]).equals(TYPED)


def test_plain_values_are_packed_as_plain_json():
    assert json.loads(pack({"author": "Ida", "tags": [1, 2]})) == {"author": "Ida", "tags": [1, 2]}
    assert pack({}) is None


def test_columns_that_differ_between_articles_get_a_type_that_holds_all():
    extras = [pack({"score": 1, "page": 3}), None, pack({"score": 0.5, "page": "A4", "desk": {}})]
    assert restored(extras).to_pydict() == {
        "score": [1, None, 0.5],
        "page": ["3", None, "A4"],
        "desk": [None, None, "{}"],
    }


def test_a_column_never_takes_the_name_of_another():
    assert restored([pack({"Text": "A teaser."})], ["text"]).to_pydict() == {"input_Text": ["A teaser."]}


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("ab"),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text("ab", max_size=1), values),
    max_leaves=5,
)


@given(st.lists(VALUES, min_size=1, max_size=4))
def test_any_json_values_make_a_column(values):
    assert restored([pack({"value": value}) for value in values]).num_rows == len(values)
