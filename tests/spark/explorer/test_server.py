"""The explorer's server and `mdsum serve`."""

import http.client
import json
import os
import signal
import subprocess
import sys
from urllib.request import urlopen

import psutil
import pytest

from mdsum_spark import cli
from mdsum_spark.explorer.server import ExplorerServer
from odd_stories import JAPANESE


def test_the_default_port_gives_way_to_the_next_free_one(server, monkeypatch):
    monkeypatch.setattr("mdsum_spark.explorer.server.DEFAULT_PORT", server.server_port)
    with ExplorerServer(server.explorer) as second:
        assert server.server_port < second.server_port < server.server_port + 100


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/api/run", None, {}, 200),
        ("/api/run", None, {"Host": "localhost:9000"}, 200),
        ("/api/run", None, {"Host": "news.example"}, 403),
        ("/api/run", None, {"Host": "localhost.news.example:80"}, 403),
        ("/api/summary", {"id": "tei", "method": "lead"}, {}, 200),
        ("/api/summary", {"id": "tei", "method": "lead"}, {"Origin": "https://news.example"}, 403),
        ("/api/summary", {"id": "tei", "method": "lead", "encoder": "some/model"}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "examples.plugins:openings"}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "lead", "rule": "examples.plugins:no_sport"}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "lead", "limit": 0}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "lead"}, {"Content-Length": "9999999"}, 400),
        ("/api/stories?page=-1", None, {}, 400),
        ("/api/stories?since=soon", None, {}, 400),
        ("/api/stories?since=2027-02-01&until=2027-01-01", None, {}, 400),
        ("/api/stories?search=%22+NEAR(+*+-+%00+title:", None, {}, 200),
        ("/run.json", None, {}, 404),
        ("/../server.py", None, {}, 404),
    ],
)
def test_the_server_answers_only_its_own_page_and_serves_no_files(server, path, body, headers, status):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    assert connection.getresponse().status == status
    connection.close()


def test_serve_listens_on_loopback_with_no_jvm_and_stops_cleanly(run, tmp_path):
    command = [sys.executable, "-m", "mdsum_spark", "serve", str(run.folder), "--port", "0"]
    with psutil.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    ) as process:
        try:
            url = process.stdout.readline().split()[1]
            assert json.load(urlopen(url + "api/story?id=tei"))["documents"][0]["text"] == JAPANESE
            assert {connection.laddr.ip for connection in process.net_connections()} == {"127.0.0.1"}
            assert not process.children()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0


def test_serve_names_a_port_that_is_taken(run, server, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ | {"XDG_CACHE_HOME": str(tmp_path)})
    assert cli.main(["serve", str(run.folder), "--port", str(server.server_port)]) == 2
    assert f"cannot listen on port {server.server_port}" in capsys.readouterr().err
