"""Starts the gallery, and generates the clients that the tests import."""

import contextlib
import subprocess

import pytest

from tools import BUILT, GENERATED, ROOT, VECTORS, generate

ORIGIN = pytest.StashKey[str]()


def pytest_configure(config):
    stack = contextlib.ExitStack()
    config.add_cleanup(stack.close)
    # It ends when its standard input is closed.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    server = stack.enter_context(subprocess.Popen([BUILT / "gallery"], **pipes))
    origin = config.stash[ORIGIN] = server.stdout.readline().strip().removesuffix("/v1")

    documents = [
        *VECTORS.glob("*.callspec.json"),
        *(ROOT / "callspec-cli/tests/fixtures").glob("[akp]*.callspec.json"),
        ROOT / "tests/interop/generated/corners.callspec.json",
    ]
    sources = {document.name.split(".")[0]: document for document in documents}
    sources |= {"gallery": f"{origin}/v1", "office": f"{origin}/office"}
    sources |= {"shop": ROOT / "examples/shop"}
    GENERATED.mkdir(exist_ok=True)
    for name, source in sources.items():
        generate(source, GENERATED / f"{name}.py")


@pytest.fixture(scope="session")
def origin(pytestconfig):
    return pytestconfig.stash[ORIGIN]
