"""An S3 server on loopback that notes what it is asked and what it sends."""

import threading
from dataclasses import dataclass, field

import boto3
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

from mdsum_udfs.core.storage import use_hadoop_options
from mdsum_udfs.core.stores import HadoopOptions

_KEYS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}


@dataclass
class Bucket:
    client: object = None
    sent: list = field(default_factory=list)  # the size of each piece of an object that was fetched
    writes: list = field(default_factory=list)  # the path of each object that was made, and its KMS key
    signers: set = field(default_factory=set)  # the access keys of all requests

    def put(self, name, data):
        self.client.put_object(Bucket="news", Key=name, Body=data)
        return f"s3://news/{name}"


@pytest.fixture
def bucket(monkeypatch):
    for name, value in (_KEYS | {"AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    moto, made = DomainDispatcherApplication(create_backend_app), Bucket()

    def serve(request, respond):
        made.signers.add(request.get("HTTP_AUTHORIZATION", "").partition("Credential=")[2].partition("/")[0])
        if request["REQUEST_METHOD"] == "PUT" and "partNumber" not in request["QUERY_STRING"]:
            made.writes.append((request["PATH_INFO"], request.get("HTTP_X_AMZ_SERVER_SIDE_ENCRYPTION_AWS_KMS_KEY_ID")))

        def count(status, headers):
            if status.startswith("206"):
                made.sent += [int(value) for name, value in headers if name.lower() == "content-length"]
            return respond(status, headers)

        return moto(request, count)

    server = make_server("127.0.0.1", 0, serve, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.port}"
    options = {"endpoint": endpoint, "endpoint.region": "us-east-1", "access.key": "test", "secret.key": "test"}
    use_hadoop_options(HadoopOptions({f"fs.s3a.{name}": value for name, value in options.items()}))
    made.client = boto3.client("s3", endpoint_url=endpoint)
    made.client.create_bucket(Bucket="news")
    yield made
    use_hadoop_options(HadoopOptions())
    server.shutdown()
