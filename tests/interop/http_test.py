"""`tidegate serve` against `tidegate predict`, and against clients that misbehave."""

import gzip
import json
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from manual import run_page
from samples import QUICK, hourly, shops, table_of, tidegate
from serving import read_answer, serving

CSV, JSON = {"Content-Type": "text/csv"}, {"Content-Type": "application/json"}
POST = b"POST /predict HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model, and newer rows with a gap at the very end, then the known future."""
    path = tmp_path_factory.mktemp("serve")
    hourly().to_csv(path / "data.csv", index=False)
    tidegate(f"fit data.csv {QUICK} --model attention_gru --target y --future price --out run", path)
    newer = hourly(30, seed=1)
    newer.loc[[20, 26, 27, 28, 29], "y"] = np.nan
    newer.loc[24:, "x"] = np.nan
    newer.to_csv(path / "newer.csv", index=False)
    return path


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder / "run", "--max-body", "0.1") as running:
        yield running


@pytest.fixture(scope="module")
def rows(folder):
    return (folder / "newer.csv").read_text()


@pytest.fixture(scope="module")
def expected(folder):
    return tidegate("predict run newer.csv", folder)


def assert_error(answer, status, words):
    assert (answer.status, answer.headers["Content-Type"]) == (status, "application/json")
    assert words in json.loads(answer.text)["error"]


@pytest.mark.parametrize("headers", [CSV, {}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_csv_gives_what_predict_prints(server, rows, expected, headers):
    answer = server.ask("/predict", rows, headers)
    assert (answer.status, answer.text) == (200, expected)
    assert any("Filled" in note for note in json.loads(answer.headers["Tidegate-Notes"]))


def test_json_gives_the_same(server, rows, expected):
    records = table_of(rows).to_json(orient="records")
    without_nulls = [{k: v for k, v in row.items() if v is not None} for row in json.loads(records)]
    for body in (records, json.dumps({"rows": without_nulls})):
        answer = json.loads(server.ask("/predict", body, JSON).text)
        assert answer["forecast"] == table_of(expected).to_dict("records")
        assert any("Filled" in note for note in answer["notes"])
    assert server.ask("/predict", records, JSON | {"Accept": "text/csv"}).text == expected
    assert json.loads(server.ask("/predict", rows, CSV | {"Accept": "application/json"}).text) == answer


def test_chunks_and_continue(server, rows, expected):
    assert server.ask("/predict", (line.encode() for line in rows.splitlines(True)), CSV).text == expected
    with server.connect() as client:
        client.sendall(POST + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(rows))
        assert client.recv(100).startswith(b"HTTP/1.1 100")
        client.sendall(rows.encode())
        assert read_answer(client).text == expected


def test_a_long_table(tmp_path):
    frame = shops()
    frame.to_csv(tmp_path / "data.csv", index=False)
    tidegate(f"fit data.csv {QUICK} --model gru --target y --series shop --out run", tmp_path)
    frame.loc[len(frame) - 3, "y"] = -500
    frame.to_csv(tmp_path / "data.csv", index=False)
    expected = tidegate("predict run data.csv", tmp_path)
    with serving(tmp_path / "run") as server:
        assert server.ask("/predict", frame.to_csv(index=False)).text == expected
        answer = json.loads(server.ask("/predict", frame.to_json(orient="records")).text)
        assert answer["forecast"] == table_of(expected).to_dict("records")
        crowd = "".join(f"2024-01-01T00:00:00,1,{shop}\n" for shop in range(125_001))
        assert_error(server.ask("/predict", "time,y,shop\n" + crowd), 400, "125000 series")


def test_model_and_health(server):
    about = json.loads(server.ask("/model").text)
    assert (about["lookback"], about["horizon"], about["step"], about["time"]) == (12, 4, "PT1H", ["time"])
    assert about["columns"][0] == {"name": "y", "kind": "target"}
    assert about["columns"][-1] == {"name": "price", "kind": "future"}
    assert json.loads(server.ask("/health").text) == {"status": "ok"}


def test_bad_rows(server, folder, rows):
    for body, headers, status, words in [
        ("", CSV, 400, "no rows"),
        ("".join(rows.splitlines(True)[:6]), CSV, 400, "rows"),
        (rows.replace("sky", "cloud"), CSV, 400, "'sky'"),
        ("".join(rows.splitlines(True)[:27]), CSV, 400, "'price'"),
        (str(folder / "newer.csv"), CSV, 400, "no rows"),
        (b"\xff\xfe\x00\x01" * 99, CSV, 400, "utf-8"),
        (b"PK\x03\x04", CSV, 415, "workbook"),
        (rows, JSON, 400, "not valid JSON"),
        ("[" * 40_000 + "]" * 40_000, JSON, 400, "64 levels"),
        ("[[[]]]", JSON, 400, "list of rows"),
        ('[{"y": [1]}]', JSON, 400, "row 1: 'y'"),
        ('[{"y": 1e999}]', JSON, 400, "too large"),
        (json.dumps([{str(row): 1} for row in range(1000)]), JSON, 400, "in common"),
        (gzip.compress(rows.encode()), {"Content-Encoding": "gzip"}, 415, "uncompressed"),
        (rows, {"Content-Type": "multipart/form-data; boundary=x"}, 415, "form"),
        ("1" * 3_000_000, CSV, 413, "--max-body"),
        (iter([b"1" * 50_000] * 60), CSV, 413, "--max-body"),
    ]:
        assert_error(server.ask("/predict", body, headers), status, words)


def test_malformed_requests(server, rows, expected):
    for sent, status, words in [
        (b"\x16\x03\x01 hello\r\n\r\n", 400, "well-formed"),
        (b"GET /absent HTTP/1.1\r\n\r\n", 404, "POST /predict"),
        (b"GET /predict HTTP/1.1\r\n\r\n", 405, "takes POST"),
        (b"GET /" + b"a" * 50_000, 431, "too long"),
        (b"GET /health HTTP/1.1\r\n" + b"A: b\r\n" * 9000, 431, "too long"),
        (b"GET /health HTTP/1.1\r\nRange: bytes=" + b"9" * 8000 + b"-\r\n\r\n", 416, "well-formed"),
        (POST + b"\r\n", 411, "Content-Length"),
        (POST + b"Content-Length: -1\r\n\r\n", 400, "Content-Length"),
        (POST + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400, "Content-Length"),
        (POST + b"Content-Length: " + b"9" * 30 + b"\r\nExpect: 100-continue\r\n\r\n", 413, "--max-body"),
        (POST + b"Content-Length: 10\r\n\r\ncut", 400, "well-formed"),
        (POST + b"Transfer-Encoding: chunked\r\n\r\nxyz\r\n", 400, "well-formed"),
    ]:
        with server.connect() as client:
            client.sendall(sent)
            client.shutdown(socket.SHUT_WR)
            assert_error(read_answer(client), status, words)
    assert server.ask("/predict", rows, {"Range": "bytes=0-1,0-1", "Accept-Encoding": "br"}).text == expected


def test_web_pages_are_kept_out(server, rows):
    assert_error(server.ask("/model", headers={"Host": f"site.example:{server.port}"}), 403, "Host")
    assert_error(server.ask("/predict", rows, {"Origin": "https://site.example"}), 403, "other sites")
    assert server.ask("/model", headers={"Host": f"localhost:{server.port}"}).status == 200


def test_an_unread_body_is_not_taken_for_a_request(server):
    inner = b"GET /model HTTP/1.1\r\n\r\n"
    with server.connect() as client:
        client.sendall(b"POST /absent HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(inner), inner))
        assert client.makefile("rb").read().count(b"HTTP/1.1 ") == 1


def test_a_request_that_trickles_in_is_ended(folder):
    with serving(folder / "run", "--timeout", "0.5") as server, server.connect() as client:
        client.sendall(POST + b"Content-Length: 100000\r\n\r\n")
        client.settimeout(0.02)
        answered = False
        while not answered:
            client.sendall(b"1")
            with suppress(TimeoutError):
                answered = bool(client.recv(1, socket.MSG_PEEK))
        assert_error(read_answer(client), 408, "--timeout")


def test_stopping_finishes_the_request_that_has_begun(folder, rows, expected):
    with (
        serving(folder / "run", "--timeout", "600") as server,
        server.connect() as idle,
        server.connect() as client,
    ):
        client.sendall(POST + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(rows))
        assert client.recv(100).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        assert idle.recv(1) == b""
        client.sendall(rows.encode())
        assert read_answer(client).text == expected
        assert server.process.wait() == 0


def test_bad_flags(server, folder):
    for flags, words in [(f"--port {server.port}", "in use"), ("--port 0 --timeout 0", "--timeout")]:
        refused = subprocess.run(
            ["tidegate", "serve", "run", *flags.split()],
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert refused.returncode == 2
        assert words in refused.stderr


def test_the_manual(tmp_path):
    printed = run_page("http.md", tmp_path)
    assert tidegate("predict run datasets/demo/seattle-weather.csv", tmp_path) in printed
    forecast = json.loads(printed.splitlines()[-1])["forecast"]
    assert [row["time"][:10] for row in forecast] == ["2016-01-04", "2016-01-05"]


def test_many_connections_at_once(folder):
    load = Path(__file__).parents[2] / "bench/serve_load.py"
    command = [sys.executable, load, "run", "newer.csv", "--program", "tidegate", "--requests", "6400"]
    subprocess.run(command, cwd=folder, check=True)
