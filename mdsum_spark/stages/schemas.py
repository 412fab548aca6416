"""The shapes of the tables that pass between stages."""

from pyspark.sql.types import ArrayType, DataType, DoubleType, IntegerType, StringType, StructField, StructType

_TEXT = StringType()


def struct(**types: DataType) -> StructType:
    return StructType([StructField(name, data_type) for name, data_type in types.items()])


# `core.cluster.Document` says what each field holds.
DOCUMENT = struct(
    doc_id=_TEXT,
    text=_TEXT,
    title=_TEXT,
    date=_TEXT,
    url=_TEXT,
    source=_TEXT,
    outlets=IntegerType(),
    language=_TEXT,
    local_day=_TEXT,
    extra=_TEXT,
    updated=_TEXT,
)

# `doc_id` and `text` are never null, nor are the arrays. A `doc_id` may stand in several clusters.
CLUSTERS = struct(
    cluster_id=_TEXT,
    documents=ArrayType(DOCUMENT),
    summaries=ArrayType(_TEXT),
    query=_TEXT,
    language=_TEXT,
    split=_TEXT,
)

# Articles that belong to no cluster yet. Here each `doc_id` stands once.
ARTICLES = DOCUMENT

SENTENCE = struct(text=_TEXT, doc_id=_TEXT, start=IntegerType(), end=IntegerType(), score=DoubleType(), date=_TEXT)

# It carries the references and language, so that a run can be scored again with nothing else at hand.
SUMMARIES = struct(
    cluster_id=_TEXT,
    status=_TEXT,
    summary=_TEXT,
    sentences=ArrayType(SENTENCE),
    note=_TEXT,
    left_out=ArrayType(struct(doc_id=_TEXT, reason=_TEXT, in_favour_of=_TEXT, text=_TEXT)),
    conflicts=ArrayType(struct(told=SENTENCE, other=SENTENCE)),
    references=ArrayType(_TEXT),
    language=_TEXT,
)
