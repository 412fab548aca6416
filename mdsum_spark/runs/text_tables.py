"""Writes a result table in the format that the user chose."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import AtomicType, StringType, StructField

from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers.csv_files import FORMULA_START


def write_text_table(frame: DataFrame, folder: Location, table_format: str) -> None:
    if table_format == "jsonl":
        frame.write.json(folder.uri, mode="overwrite", ignoreNullFields=False)
        return
    frame.select(*map(_as_cell, frame.schema.fields)).write.csv(
        folder.uri,
        mode="overwrite",
        header=True,
        escape='"',
        ignoreLeadingWhiteSpace=False,
        ignoreTrailingWhiteSpace=False,
    )


def _as_cell(field: StructField) -> Column:
    column = F.col(field.name)
    if isinstance(field.dataType, StringType):
        return F.regexp_replace(column, FORMULA_START, "'").alias(field.name)
    if isinstance(field.dataType, AtomicType):
        return column
    return F.to_json(column, {"ignoreNullFields": "false"}).alias(field.name)
