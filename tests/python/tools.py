"""Running the command, and the checkers that `install` has put beside this Python."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
GENERATED = Path(__file__).resolve().parent / "generated"
VECTORS = ROOT / "tests/vectors"


def run(program, *arguments, cwd=None):
    return subprocess.run(
        [program, *arguments], cwd=cwd, capture_output=True, text=True, check=False
    )


def generate(source, output, *options):
    done = run(BUILT / "callspec", source, "--output", output, *options)
    assert done.returncode == 0, done.stderr


def tool(name, *arguments, cwd):
    return run(Path(sys.executable).with_name(name), *arguments, cwd=cwd)


def type_checks(*files, cwd):
    """What mypy and basedpyright each make of the files."""
    return [
        tool("mypy", "--strict", "--cache-dir", GENERATED / ".mypy", *files, cwd=cwd),
        tool("basedpyright", "--pythonpath", sys.executable, *files, cwd=cwd),
    ]
