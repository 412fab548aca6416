"""Whole jobs through Spark's real connectors, on emulators that the tests serve on loopback."""

# Fixtures are imported.
# ruff: noqa: F401, F811

import base64
import contextlib
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest

from conftest import ROOT
from local_s3 import bucket
from mdsum_udfs.core.storage import Location, is_store_failure, use_hadoop_options
from mdsum_udfs.core.stores import HadoopOptions
from mdsum_udfs.readers.files import find_sources
from remote_runs import FAST, check_same_run, local_fast_run
from running import MDSUM, finish, start, wait_until

pytestmark = pytest.mark.slow
JARS = Path(pyspark.__file__).with_name("jars")
HADOOP = next(JARS.glob("hadoop-client-api-*.jar")).stem.rpartition("-")[2]
SECRET = base64.b64encode(b"a secret that no output may hold").decode()
# Hadoop 3.5 gives these defaults such as "64m", for its own connector, and Google's reads only numbers.
SIZES_WITH_UNITS = [
    *("fs.gs.block.size", "fs.gs.rewrite.max.chunk.size", "fs.gs.outputstream.buffer.size"),
    *("fs.gs.inputstream.inplace.seek.limit", "fs.gs.inputstream.min.range.request.size"),
]
SMALL = ("--master=local[1]", "--conf=spark.sql.shuffle.partitions=1", "--conf=spark.sql.codegen.wholeStage=false")


def run_job(root, options, *flags, **environment):
    """What the job printed."""
    flags += tuple(f"--conf=spark.hadoop.{name}={value}" for name, value in options.items())
    command = (*MDSUM, "run", f"{root}/in/*.jsonl", "-o", f"{root}/out", *FAST, *SMALL, *flags)
    return finish(start(*command, env=os.environ | environment))


def check_no_secret(folder, printed):
    assert SECRET not in printed
    assert not any(SECRET.encode() in (folder / name).read_bytes() for name in ("run.json", "report.html"))


@contextlib.contextmanager
def emulator(program, flags):
    if not shutil.which(program):
        pytest.skip(f"needs {program}: see docs/storage.md")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([program, *flags.format(port=port).split()], stdout=subprocess.PIPE, text=True)

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listens, server)
        yield f"127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()
        use_hadoop_options(HadoopOptions())


def test_on_s3_every_object_is_encrypted_and_no_key_is_shown(bucket, local_fast_run, example, tmp_path):
    bucket.put("in/news.jsonl", example.read_bytes())
    bucket.writes.clear()
    keystore = f"jceks://file{tmp_path}/keys.jceks"
    shell = ("java", "-cp", JARS / "*", "org.apache.hadoop.security.alias.CredentialShell")
    finish(start(*shell, "create", "fs.s3a.bucket.news.secret.key", "-value", SECRET, "-provider", keystore))
    own = {
        "endpoint": bucket.client.meta.endpoint_url,
        "endpoint.region": "us-east-1",
        "path.style.access": "true",
        "access.key": "own",
        "security.credential.provider.path": keystore,
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "encryption.algorithm": "SSE-KMS",
        "encryption.key": "alias/news",
    }
    options = {f"fs.s3a.bucket.news.{name}": value for name, value in own.items()}
    bucket.signers.clear()
    printed = run_job("s3a://news", options, f"--conf=spark.jars.packages=org.apache.hadoop:hadoop-aws:{HADOOP}")
    assert bucket.signers == {"own"}
    assert len(bucket.writes) > 20
    assert [path for path, kms_key in bucket.writes if kms_key != "alias/news"] == []
    check_same_run("s3a://news/out", local_fast_run)
    check_no_secret(Location.of("s3a://news/out"), printed)


def test_input_and_output_on_google_cloud_storage(local_fast_run, example, tmp_path):
    (tmp_path / "news/in").mkdir(parents=True)
    shutil.copy(example, tmp_path / "news/in")
    connector = "com.google.cloud.bigdataoss:gcs-connector:4.0.4:shaded"
    jar = finish(start(sys.executable, ROOT / "scripts/maven.py", connector)).splitlines()[-1]
    flags = "-scheme http -host 127.0.0.1 -port {port} -external-url http://127.0.0.1:{port} -backend memory"
    with emulator("fake-gcs-server", f"{flags} -log-level error -data {tmp_path}") as address:
        options = {
            "fs.gs.impl": "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem",
            "fs.gs.auth.type": "UNAUTHENTICATED",
            "fs.gs.storage.root.url": f"http://{address}/",
            "fs.gs.client.type": "HTTP_API_CLIENT",
            "fs.gs.operation.move.enable": "false",
        } | dict.fromkeys(SIZES_WITH_UNITS, str(8 << 20))
        run_job("gs://news", options, "--jars", jar, NO_GCE_CHECK="true")
        use_hadoop_options(HadoopOptions(options))
        check_same_run("gs://news/out", local_fast_run)
        assert [source.name for source in find_sources(["gs://news/i?/*.jsonl"])] == ["in/news.jsonl"]


@pytest.mark.skipif(
    HADOOP < "3.4.2", reason="earlier connectors cannot use the Blob API, which is all that Azurite has"
)
def test_input_and_output_on_azure(local_fast_run, example, monkeypatch):
    # To an emulator, Hadoop's connector gives the account of any Blob address as "null".
    monkeypatch.setenv("AZURITE_ACCOUNTS", f"null:{SECRET}")
    root = "abfs://news@null.blob.core.windows.net"
    flags = "--blobHost 127.0.0.1 --blobPort {port} --inMemoryPersistence --disableTelemetry --silent --loose"
    with emulator("azurite-blob", f"{flags} --skipApiVersionCheck") as address:
        options = {
            "fs.azure.abfs.endpoint": address,
            "fs.azure.always.use.https": "false",
            "fs.azure.networking.library": "JDK_HTTP_URL_CONNECTION",  # the other one speaks only TLS
            "fs.azure.account.hns.enabled": "false",
            "fs.azure.account.key.null.blob.core.windows.net": SECRET,
        }
        use_hadoop_options(HadoopOptions(options))
        Location.of(root).filesystem.create_dir("news")
        with Location.of(root).filesystem.open_output_stream("news/in/news.jsonl") as file:
            file.write(example.read_bytes())
        printed = run_job(root, options, f"--conf=spark.jars.packages=org.apache.hadoop:hadoop-azure:{HADOOP}")
        check_same_run(f"{root}/out", local_fast_run)
        check_no_secret(Location.of(f"{root}/out"), printed)
        opened = Location.of(f"{root}/in/news.jsonl").open()
    with pytest.raises(OSError) as failure:  # noqa: PT011
        opened.read()
    assert is_store_failure(failure.value)
