"""Sends rows to a server that sends them back, through each client. See `run`."""

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

TOKEN = "0123456789abcdef"
ROUNDS = 31


def generate(origin: str, folder: str) -> None:
    for command in [
        ["callspec", f"{origin}/v1", "--output", "ours.py"],
        ["openapi-python-client", "generate", "--url", f"{origin}/v1/openapi.json"]
        + ["--meta", "none", "--output-path", "theirs"],
    ]:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def row(index: int) -> dict[str, object]:
    return {
        "id": 100_000 + index,
        "name": f"Product number {index}",
        "sku": f"SKU-{index:05}",
        "quantity": index % 900 + 1,
        "price": (index * 7 + 99) / 100,
        "active": index % 3 == 0,
    }


def race(calls: list[Callable[[], object]], per_round: int) -> list[float]:
    """The median microseconds of one call of each, from rounds that take turns."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, own in zip(calls, times, strict=True):
            start = time.perf_counter()
            for _ in range(per_round):
                call()
            own.append((time.perf_counter() - start) * 1e6 / per_round)
    return [statistics.median(own) for own in times]


def compare(origin: str, count: int, per_round: int) -> None:
    ours, theirs, models, route = map(
        importlib.import_module,
        ["ours", "theirs", "theirs.models", "theirs.api.default.rows"],
    )
    sent = {"rows": [row(index) for index in range(count)]}
    our_client = ours.ApiClient(f"{origin}/v1", token=TOKEN)
    our_input = ours.Rows.model_validate(sent)
    their_client = theirs.AuthenticatedClient(origin, token=TOKEN)
    their_input = models.Rows.from_dict(sent)

    assert our_client.rows(our_input).unwrap().model_dump() == sent
    assert route.sync(client=their_client, body=their_input).to_dict() == sent
    own, peer = race(
        [
            lambda: our_client.rows(our_input),
            lambda: route.sync(client=their_client, body=their_input),
        ],
        per_round,
    )
    print(f"| {count} | {own:.0f} µs | {peer:.0f} µs | {peer / own:.2f}x |")


def main() -> None:
    settings = os.environ | {"BENCHMARK_SERVER": "callspec"}
    server = subprocess.Popen(sys.argv[1], env=settings, stdout=subprocess.PIPE)
    try:
        assert server.stdout is not None
        origin = f"http://{server.stdout.readline().decode().strip()}"
        with tempfile.TemporaryDirectory() as folder:
            generate(origin, folder)
            sys.path.insert(0, folder)
            print(
                "| rows | callspec | openapi-python-client | ratio |\n|--:|--:|--:|--:|"
            )
            for count, per_round in [(1, 100), (1000, 10), (15_000, 1)]:
                compare(origin, count, per_round)
    finally:
        server.kill()


main()
