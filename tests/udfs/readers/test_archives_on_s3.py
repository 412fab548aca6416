"""How much of an archive is fetched, as counted by an S3 server on loopback."""

import io
from random import Random

from warcio.warcwriter import WARCWriter

from local_s3 import bucket  # noqa: F401
from mdsum_udfs.readers import read_rows
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.tasks import plan_tasks


def test_each_byte_of_an_archive_is_fetched_once_and_in_large_blocks(bucket):  # noqa: F811
    sent = bucket.sent
    random, archive = Random(0), io.BytesIO()
    writer = WARCWriter(archive, gzip=True)
    for number in range(600):
        picture = io.BytesIO(random.randbytes(20_000))
        url = f"http://pictures.invalid/{number}"
        writer.write_record(writer.create_warc_record(url, "resource", picture, warc_content_type="image/png"))
    size = archive.tell()
    uri = bucket.put("a.warc.gz", archive.getvalue())
    for cores, most_requests in ((1, 5), (4, 20)):
        sent.clear()
        parts = [part for task in plan_tasks(find_sources([uri]), cores) for part in task]
        assert len(parts) == cores
        assert len({row.raw for part in parts for row in read_rows(part)}) == 600
        print(f"{cores} tasks: {sum(sent):,} of {size:,} bytes in {len(sent)} requests")
        assert size <= sum(sent) < 1.1 * size
        assert len(sent) <= most_requests
