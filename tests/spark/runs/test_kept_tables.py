import pytest
from pyspark.sql import functions as F

from mdsum_spark.runs import kept_tables
from mdsum_spark.runs.progress import Progress
from mdsum_spark.runtime.session import size_shuffles
from mdsum_spark.runtime.workers import one_a_task
from mdsum_udfs.core.storage import Location


@pytest.fixture
def store(tmp_path):
    return kept_tables.FolderStore(Location.of(tmp_path), Progress(lambda: (0, 0)))


@pytest.mark.parametrize("files", [1, 8])
def test_buckets_hold_each_row_once_and_copy_none(spark, store, tmp_path, files):
    rows = store.keep("rows", spark.range(400, numPartitions=files))
    result = store.keep_in_buckets("same", rows, lambda part: part, key="id", seconds_a_row=1.5)
    assert len(store.folders_of(result)) == 3
    assert sorted(row.id for row in result.collect()) == list(range(400))
    assert {path.name for path in tmp_path.iterdir()} == {"rows", "same", "same.buckets"}


def test_a_small_table_in_many_files_is_published_in_one(spark, store):
    joined = store.in_few_files("scattered", spark.range(100, numPartitions=20))
    (folder,) = store.folders_of(joined)
    assert len(folder.data_files()) == 1
    assert store.count(joined) == 100


@pytest.mark.parametrize("count", [2, 7])
def test_each_task_gets_only_its_own_row(spark, count):
    rows = one_a_task(spark, [bytes([number]) for number in range(count)]).select(F.spark_partition_id(), "task")
    partitions, tasks = zip(*rows.collect(), strict=True)
    assert sorted(partitions) == sorted(task[0] for task in tasks) == list(range(count))


def test_shuffles_are_sized_by_the_input(spark):
    def partitions(session, input_bytes):
        size_shuffles(session, input_bytes)
        return int(session.conf.get("spark.sql.shuffle.partitions"))

    assert partitions(spark, 80 << 30) == 2, "a number that was set stays"
    session = spark.newSession()
    session.conf.set("spark.mdsum.sizesShuffles", "True")
    assert [partitions(session, size) for size in (0, 80 << 30, 1 << 50)] == [8, 10_240, 20_000]
