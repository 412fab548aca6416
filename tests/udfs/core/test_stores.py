"""What a path means, and how Spark's options become Python's. Only the server on loopback is ever opened."""

# Fixtures are imported.
# ruff: noqa: F401, F811

import base64
import json
import os
import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from local_s3 import bucket
from mdsum_spark.runs.output import Output
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location, is_remote, is_store_failure, use_hadoop_options
from mdsum_udfs.core.stores import HadoopOptions

AZURE = "abfss://news@acme.dfs.core.windows.net"
KEYS = {"access.key": "id", "secret.key": "SECRET"}
ROLE = {"aws.credentials.provider": "o.a.AssumedRoleCredentialProvider", "assumed.role.arn": "arn:role"}
OAUTH = {"account.auth.type": "OAuth", "account.oauth2.client.id": "app"}


@pytest.fixture(autouse=True)
def nothing_configured(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_"))]:
        monkeypatch.delenv(name)
    use_hadoop_options(HadoopOptions())
    yield
    use_hadoop_options(HadoopOptions())


def keywords(root, options):
    prefix = {"s3a": "fs.s3a.", "gs": "fs.gs.", "abfss": "fs.azure."}[root.partition(":")[0]]
    use_hadoop_options(HadoopOptions({prefix + name: value for name, value in options.items()}))
    return dict(Location.of(f"{root}/in").store.keywords)


@pytest.mark.parametrize(
    ("given", "uri"),
    [
        *((given, "file:///x/y") for given in ("file:/x/y", "file:///x/y", "FILE://localhost/x/y/", "/x/y")),
        *((given, "hdfs://nn:9000/x") for given in ("hdfs:/x", "hdfs:///x/", "hdfs://nn/x", "hdfs://nn:9000/a/../x")),
        ("hdfs://other/x", "hdfs://other:8020/x"),
        ("hdfs://pair/x", "hdfs://pair/x"),
        ("hdfs:/", "hdfs://nn:9000/"),
        ("s3a://news//a/./b #1?/", "s3a://news/a/b #1?"),
        ("gs://news/", "gs://news"),
        (f"{AZURE}/a/b", f"{AZURE}/a/b"),
    ],
)
def test_a_path_means_what_it_means_to_spark(given, uri):
    use_hadoop_options(HadoopOptions({"fs.defaultFS": "hdfs://nn:9000", "dfs.ha.namenodes.pair": "a,b"}))
    assert Location.of(given).uri == uri
    assert is_remote(given) != uri.startswith("file:")
    assert Location.of(str(Location.of(given) / "z")).parent == Location.of(uri)


@pytest.mark.parametrize("name", ["10:30/a.txt", "C:/news", "notes:a.txt"])
def test_a_colon_alone_makes_no_scheme(name):
    assert Location.of(name).path == os.path.abspath(name)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("dbfs:/x", "/dbfs/PATH"),
        ("wasbs://news@acme.blob.core.windows.net/x", "abfss://"),
        ("https://example.org/x?sig=SECRET", "a local path"),
        ("file://data/x", "file:///PATH"),
        ("s3a:/news/x", "BUCKET/PATH"),
        ("s3a://id:SECRET@news/x", "Spark's options"),
        ("s3a://id:SECRET/SECRET@news/x", "Spark's options"),
        ("hdfs://me:SECRET@nn/x", "Spark's options"),
        (f"{AZURE}/x?sv=1&sig=SECRET", "Spark's options"),
        ("abfss://news/x", "CONTAINER@ACCOUNT"),
        ("hdfs:/x", "HADOOP_CONF_DIR"),
    ],
)
def test_any_other_path_is_refused_without_its_key(given, advice):
    use_hadoop_options(HadoopOptions({"fs.defaultFS": "file:///"}))
    with pytest.raises(UsageError, match=advice) as refusal:
        Location.of(given)
    assert "SECRET" not in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {}),
        (KEYS, {"access_key": "id", "secret_key": "SECRET"}),
        (KEYS | {"session.token": "t"}, {"access_key": "id", "secret_key": "SECRET", "session_token": "t"}),
        (
            KEYS | {"bucket.news.access.key": "own", "bucket.other.secret.key": "no"},
            {"access_key": "own", "secret_key": "SECRET"},
        ),
        (KEYS | {"bucket.news.aws.credentials.provider": "o.a.AnonymousAWSCredentialsProvider"}, {"anonymous": True}),
        (KEYS | {"aws.credentials.provider": "o.a.IAMInstanceCredentialsProvider"}, {}),
        (
            KEYS
            | {
                "aws.credentials.provider": "s.EnvironmentVariableCredentialsProvider,\n o.SimpleAWSCredentialsProvider"
            },
            {"access_key": "id", "secret_key": "SECRET"},
        ),
        (ROLE | {"assumed.role.external.id": "x"}, {"role_arn": "arn:role", "external_id": "x"}),
        ({"endpoint": "s3.amazonaws.com", "encryption.algorithm": "SSE-KMS"}, {}),
        (
            {"endpoint": "s3.eu-west-2.amazonaws.com"},
            {"endpoint_override": "s3.eu-west-2.amazonaws.com", "region": "eu-west-2"},
        ),
        (
            {"endpoint": "far", "bucket.news.endpoint": "near:9000", "connection.ssl.enabled": "false"},
            {"endpoint_override": "near:9000", "region": "us-east-1", "scheme": "http"},
        ),
        (
            {"proxy.host": "gate", "proxy.username": "me", "proxy.password": "a/b"},
            {"proxy_options": "http://me:a%2Fb@gate:80"},
        ),
    ],
)
def test_s3_is_reached_as_spark_reaches_it(options, expected):
    assert keywords("s3a://news", options) == {"bucket": "news"} | expected


@pytest.mark.parametrize(
    ("root", "options", "expected"),
    [
        ("gs://news", {"auth.type": "UNAUTHENTICATED"}, {"anonymous": True}),
        ("gs://news", {"auth.service.account.json.keyfile": "/k.json"}, {"key_file": "/k.json"}),
        ("gs://news", {"auth.impersonation.service.account": "bot"}, {"target_service_account": "bot"}),
        (AZURE, {"account.key": "any", "account.key.acme.dfs.core.windows.net": "own"}, {"account_key": "own"}),
        (AZURE, {"account.auth.type": "SAS", "sas.fixed.token": "sv=1", "account.key": "no"}, {"sas_token": "?sv=1"}),
        (AZURE, OAUTH | {"account.oauth.provider.type": "o.MsiTokenProvider"}, {"client_id": "app"}),
        (
            AZURE,
            OAUTH
            | {"account.oauth.provider.type": "o.ClientCredsTokenProvider", "account.oauth2.client.secret": "s"}
            | {"account.oauth2.client.endpoint": "https://login.example/firm/oauth2/token"},
            {"tenant_id": "firm", "client_id": "app", "client_secret": "s"},
        ),
    ],
)
def test_google_and_azure_are_reached_as_spark_reaches_them(root, options, expected):
    found = keywords(root, options)
    assert {name: found[name] for name in found if name != "account_name" and "_storage_" not in name} == expected


@pytest.mark.parametrize(
    ("root", "options", "cause"),
    [
        ("s3a://news", {"bucket.news.encryption.algorithm": "SSE-C", "encryption.key": "SECRET"}, "SSE-C"),
        ("s3a://news", {"server-side-encryption-algorithm": "CSE-KMS"}, "CSE-KMS"),
        ("s3a://news", {"encryption.algorithm": "SECRET"}, "encryption"),
        ("s3a://news", KEYS | {"aws.credentials.provider": "com.acme.Vault"}, "Vault"),
        ("s3a://news", {"aws.credentials.provider": "o.SimpleAWSCredentialsProvider"}, "no provider"),
        ("s3a://news", KEYS | ROLE, "to assume a role"),
        ("s3a://news", ROLE | {"assumed.role.policy": "{}"}, "policy"),
        ("s3a://news", {"requester.pays.enabled": "true"}, "requester"),
        ("gs://news", {"encryption.key": "SECRET"}, "encryption"),
        ("gs://news", {"auth.type": "USER_CREDENTIALS"}, "USER_CREDENTIALS"),
        (AZURE, {"encryption.encoded.client-provided-key": "SECRET"}, "client-provided-key"),
        (AZURE, {"account.auth.type": "Custom"}, "Custom"),
        (AZURE, OAUTH | {"account.oauth.provider.type": "o.UserPasswordTokenProvider"}, "UserPassword"),
    ],
)
def test_an_option_that_python_cannot_honour_is_refused(root, options, cause):
    with pytest.raises(UsageError, match=cause) as refusal:
        keywords(root, options)
    assert "SECRET" not in str(refusal.value)


def test_a_location_takes_its_keys_to_an_executor_and_never_shows_them():
    expected = keywords("s3a://news", KEYS)
    sent = pickle.dumps(Location.of("s3a://news/in"))
    use_hadoop_options(HadoopOptions())
    assert dict(pickle.loads(sent).store.keywords) == expected
    assert "SECRET" not in repr(pickle.loads(sent))


def test_a_failing_store_is_told_from_a_damaged_file(bucket):
    with pytest.raises(OSError, match="NO_SUCH_BUCKET") as failure:
        Location.of("s3a://missing/x").write_bytes(b"")
    assert is_store_failure(failure.value)
    assert not is_store_failure(OSError("Not a gzipped file"))


def test_a_file_appears_whole_or_not_at_all(bucket, tmp_path):
    for file in (Location.of(tmp_path / "a/b"), Location.of("s3a://news/a/b")):
        file.write_bytes(b"old")
        with pytest.raises(KeyError), file.created() as stream:  # noqa: PT012
            stream.write(b"new")
            raise KeyError
        assert file.read_bytes() == b"old"


def test_the_parts_of_a_table_are_published_side_by_side(bucket, monkeypatch):
    output, together, hand_over = Output(Location.of("s3a://news/out")), threading.Barrier(8), Location.hand_over
    output.begin("fingerprint")
    parts = {f"table/part-{number}": output.work / f"table/{number}" for number in range(together.parties)}
    for name, part in parts.items():
        part.write_bytes(name.encode())
    monkeypatch.setattr(Location, "hand_over", lambda *places: (together.wait(30), hand_over(*places)))
    output.commit(parts, {}, [])
    assert [file.read_bytes().decode() for file in (output.folder / "table").data_files()] == list(parts)
    assert not output.work.exists()


def test_google_is_called_with_the_key_file_of_sparks_options(tmp_path):
    tokens = []

    class NothingThere(BaseHTTPRequestHandler):
        def do_GET(self):
            tokens.append(self.headers["Authorization"])
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), NothingThere) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        key = rsa.generate_private_key(65537, 2048).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        account = {"type": "service_account", "client_email": "bot@example.org", "token_uri": address}
        (tmp_path / "key.json").write_text(json.dumps(account | {"private_key_id": "1", "private_key": key.decode()}))
        keywords(
            "gs://news", {"storage.root.url": address, "auth.service.account.json.keyfile": f"{tmp_path}/key.json"}
        )
        with pytest.raises(FileNotFoundError):
            Location.of("gs://news/a").open()
        server.shutdown()
    assert b"bot@example.org" in base64.urlsafe_b64decode(tokens[0].split(".")[1] + "==")
    assert "GOOGLE_APPLICATION_CREDENTIALS" not in os.environ
