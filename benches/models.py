"""A whole suite against a loopback server that takes a second a reply, beside a bare client of the same requests."""

import json
import os
import statistics
import tempfile
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from common import ROOT, build, measure

ROUNDS = 3
CONCURRENCY = 16
CLEAN = json.dumps(json.dumps({"verdict": "clean", "findings": []}))
REPLY = (ROOT / "tests/fixtures/providers/openai.json").read_text().replace('"TEXT"', CLEAN).encode()

received: list[bytes] = []


class Slow(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        received.append(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(1)
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def bare(address: str, bodies: list[bytes]) -> float:
    client, started = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.perf_counter()
    with ThreadPoolExecutor(CONCURRENCY) as pool:
        list(pool.map(lambda body: client.open(address, body).read(), bodies))
    return time.perf_counter() - started


def main() -> None:
    proofmark, server = build(), Server(("127.0.0.1", 0), Slow)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/v1"
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        del os.environ[name]
    os.environ.update(OPENAI_BASE_URL=address, OPENAI_API_KEY="dummy")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        received.clear()
        with tempfile.TemporaryDirectory() as folder:
            command = [proofmark, "run", "openai:slow", "--concurrency", str(CONCURRENCY), "--run-dir", folder]
            ours.append(measure(*command).seconds)
            tasks = json.loads(Path(folder, "result.json").read_text())["tasks"]
        if tasks["failed"] or len(received) != tasks["total"]:
            raise ConnectionError("some requests failed, so the times do not compare")
        theirs.append(bare(address, received.copy()))
    print(f"{tasks['total']} tasks, {CONCURRENCY} at a time, median of {ROUNDS}")
    print(f"proofmark run      {statistics.median(ours):.2f} s\npeer: bare client  {statistics.median(theirs):.2f} s")


if __name__ == "__main__":
    main()
