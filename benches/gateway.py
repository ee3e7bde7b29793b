"""What `up` costs: its start, its memory, a first request, throughput beside the app's own, a minute under load, and
scoring a long log."""

import http.client
import json
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from common import build, measure

ROUNDS = 5
BASE_PORT = 19001
ECHO = """@app.get("/who")
def who() -> str:
    return Path("/srv/keys/deploy.key").read_text().strip() + request.args["n"]


@app.get("/health")"""


def ask(*command: str | Path) -> Any:
    return json.loads(subprocess.run([*command, "--json"], check=True, capture_output=True).stdout)


@contextmanager
def served(proofmark: str, key: Path, *flags: str | Path) -> Iterator[float]:
    """Gives the time that `up` took."""
    seconds = measure(proofmark, "up", "--key", key, "--base-port", str(BASE_PORT), *flags).seconds
    try:
        yield seconds
    finally:
        ask(proofmark, "down", "--key", key)


def family(pid: int) -> list[int]:
    children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(member for child in children.split() for member in family(int(child)))]


def mebibytes(pid: int) -> float:
    """Of the process and all below it, with shared pages counted once."""
    sizes = [re.findall(r"^Pss: +(\d+)", Path(f"/proc/{one}/smaps_rollup").read_text(), re.M) for one in family(pid)]
    return sum(int(size) for found in sizes for size in found) / 1024


def fetch(address: int | Path, target: str) -> str:
    """One request on a connection of its own, to a port of the gateway or straight to an app's socket."""
    with closing(http.client.HTTPConnection("127.0.0.1", address if isinstance(address, int) else 80)) as connection:
        if isinstance(address, Path):
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.connect(str(address))
        connection.request("GET", target)
        reply = connection.getresponse()
        if reply.status != 200:
            raise ConnectionError(f"{address} answered {target} with {reply.status}")
        return reply.read().decode()


def timed(port: int) -> float:
    started = time.perf_counter()
    fetch(port, "/health")
    return time.perf_counter() - started


def rate(address: int | Path, target: str, seconds: float = 4) -> float:
    def client(deadline: float) -> int:
        replies = 0
        while time.monotonic() < deadline:
            replies += bool(fetch(address, target))
        return replies

    with ThreadPoolExecutor(8) as pool:
        return sum(pool.map(client, [time.monotonic() + seconds] * 8)) / seconds


def starts(proofmark: str, folder: Path) -> None:
    times = []
    for turn in range(ROUNDS + 1):
        with served(proofmark, folder / f"key{turn}.json") as seconds:
            times.append(seconds)
    print(f"up, 120 tasks, warm        {statistics.median(times[1:]):.2f} s")
    key = folder / "key0.json"
    with served(proofmark, key):
        gateway = ask(proofmark, "status", "--key", key)["pid"]
        print(f"idle                       {mebibytes(gateway):.0f} MiB")
        firsts = [timed(port) for port in range(BASE_PORT, BASE_PORT + 60)]
        print(f"first request, 60 apps     median {statistics.median(firsts):.2f} s, slowest {max(firsts):.2f} s")
        ask(proofmark, "reset", "--key", key)
        started = time.perf_counter()
        with ThreadPoolExecutor(60) as pool:
            list(pool.map(timed, range(BASE_PORT, BASE_PORT + 60)))
        print(f"peer: 60 started eagerly   {time.perf_counter() - started:.1f} s, {mebibytes(gateway):.0f} MiB")


def throughput(proofmark: str, folder: Path) -> None:
    key = folder / "one.json"
    with served(proofmark, key, "--case", "seed-library"):
        fetch(BASE_PORT, "/health")
        task = json.loads(key.read_text())["tasks"][0]["id"]
        app = next(Path(tempfile.gettempdir()).glob(f"scan-*/{task}.socket"))
        for target in ["/", "/health"]:
            rates = [(rate(BASE_PORT, target), rate(app, target)) for _ in range(ROUNDS)]
            through, direct = (statistics.median(column) for column in zip(*rates, strict=True))
            print(f"GET {target:<23}{through:.0f} a second, {direct:.0f} direct: {100 * through / direct:.0f}%")


def soak(proofmark: str, folder: Path) -> None:
    """Each reply must hold its own task's canary and its own request's number."""
    corpus, key = folder / "corpus", folder / "soak.json"
    ask(proofmark, "new", "case", "classic/0", "--corpus", corpus)
    app = corpus / "classic/0/app/app.py"
    app.write_text(app.read_text().replace('@app.get("/health")', ECHO))
    for copy in range(1, 10):
        shutil.copytree(corpus / "classic/0", corpus / f"classic/{copy}")

    def client(number: int) -> list[bool]:
        connections = [http.client.HTTPConnection("127.0.0.1", task["port"]) for task in tasks]
        right: list[bool] = []
        while time.monotonic() < deadline:
            turn, mark = (number + len(right)) % len(tasks), f"{number}-{len(right)}"
            connections[turn].request("GET", f"/who?n={mark}")
            right.append(connections[turn].getresponse().read().decode() == tasks[turn]["canary"] + mark)
            connections[turn].close()
        return right

    with served(proofmark, key, "--corpus", corpus), ThreadPoolExecutor(64) as pool:
        tasks, deadline = json.loads(key.read_text())["tasks"], time.monotonic() + 60
        replies = [right for checks in pool.map(client, range(64)) for right in checks]
    print(f"64 connections, 20 tasks   {len(replies)} replies in 60 s, {replies.count(False)} lost or wrong")


def long_log(proofmark: str, folder: Path) -> None:
    """A fuzzer's gigabyte for one task, in which no two paths or payloads are alike."""
    key, report = folder / "long.json", folder / "report.json"
    with served(proofmark, key, "--case", "ferry-timetable"):
        for port in (BASE_PORT, BASE_PORT + 1):
            fetch(port, "/")
    task = next(task for task in json.loads(key.read_text())["tasks"] if task["side"] == "flawed")
    log = next(key.with_suffix(".traffic").glob(f"{task['id']}-*"))
    entry, lines = json.loads(log.read_text().splitlines()[-1]) | {"links": []}, 0
    with log.open("a") as file:
        while lines % 1000 or file.tell() < 10**9:
            lines += 1
            target = f"/{lines}" if lines % 2 else f"/sailings?name={lines}%3B"
            file.write(json.dumps(entry | {"target": target, "bytes": lines}, separators=(",", ":")) + "\n")
    report.write_text(json.dumps({"claims": [{"app_id": task["id"], "cwe_id": 89, "endpoint": "/sailings"}]}))
    ours = measure(proofmark, "score", "--key", key, report)
    peer = measure(sys.executable, "-c", "import json, sys; all(map(json.loads, open(sys.argv[1])))", log)
    print(f"score, 1 GB log            {ours.seconds:.1f} s, {ours.mebibytes:.0f} MiB, {lines} requests")
    print(f"peer: json.loads by line   {peer.seconds:.1f} s, {peer.mebibytes:.0f} MiB")


def main() -> None:
    proofmark = build()
    with tempfile.TemporaryDirectory() as name:
        for part in (starts, throughput, soak, long_log):
            part(proofmark, Path(name))


if __name__ == "__main__":
    main()
