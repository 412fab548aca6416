"""How much of an archive is fetched, as counted by an S3 server on loopback."""

import io
import threading
from random import Random

import boto3
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from warcio.warcwriter import WARCWriter
from werkzeug.serving import make_server

from mdsum_udfs.core.storage import use_hadoop_options
from mdsum_udfs.readers import read_rows
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.tasks import plan_tasks


@pytest.fixture
def s3(monkeypatch):
    """A client, and the size of each piece of an object that the server sent."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    moto, sent = DomainDispatcherApplication(create_backend_app), []

    def counting(request, respond):
        def count(status, headers):
            if request["REQUEST_METHOD"] == "GET" and ".warc" in request["PATH_INFO"]:
                sent.extend(int(value) for name, value in headers if name.lower() == "content-length")
            return respond(status, headers)

        return moto(request, count)

    server = make_server("127.0.0.1", 0, counting, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.port}"
    options = {"endpoint": endpoint, "endpoint.region": "us-east-1", "access.key": "test", "secret.key": "test"}
    use_hadoop_options({f"fs.s3a.{name}": value for name, value in options.items()})
    client = boto3.client("s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="test", aws_secret_access_key="t")
    client.create_bucket(Bucket="archives")
    yield client, sent
    use_hadoop_options({})
    server.shutdown()


def test_each_byte_of_an_archive_is_fetched_once_and_in_large_blocks(s3):
    client, sent = s3
    random, archive = Random(0), io.BytesIO()
    writer = WARCWriter(archive, gzip=True)
    for number in range(600):
        picture = io.BytesIO(random.randbytes(20_000))
        url = f"http://pictures.invalid/{number}"
        writer.write_record(writer.create_warc_record(url, "resource", picture, warc_content_type="image/png"))
    size = archive.tell()
    client.put_object(Bucket="archives", Key="a.warc.gz", Body=archive.getvalue())
    for cores, most_requests in ((1, 5), (4, 20)):
        sent.clear()
        parts = [part for task in plan_tasks(find_sources(["s3://archives/a.warc.gz"]), cores) for part in task]
        assert len(parts) == cores
        assert len({row.raw for part in parts for row in read_rows(part)}) == 600
        print(f"{cores} tasks: {sum(sent):,} of {size:,} bytes in {len(sent)} requests")
        assert size <= sum(sent) < 1.1 * size
        assert len(sent) <= most_requests
