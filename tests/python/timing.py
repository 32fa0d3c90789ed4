"""Times each generator on 500 routes, and the import of the Python client.

cargo build --release -p callspec-cli && tests/python/install
tests/python/.venv/bin/python tests/python/timing.py target/release/callspec
"""

import json
import py_compile
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUTES, ROUNDS = 500, 7
FIELDS = {
    "id": {"type": "string", "format": "uuid"},
    "displayName": {"type": "string", "description": "What people see."},
    "createdAt": {"type": "string", "format": "date-time"},
    "count": {"type": "integer", "format": "uint32"},
    "note": {"type": ["string", "null"]},
    "tags": {"type": "array", "items": {"type": "string"}},
}


def document():
    """Each route has an input and an output of six fields, and an error with data."""
    routes, defs = {}, {}

    def record(title, fields):
        schema = {"type": "object", "properties": fields, "required": list(fields)[:4]}
        defs[title] = schema | {"title": title}
        return {"$ref": f"#/$defs/{title}"}

    for n in range(ROUTES):
        data = record(f"Holder{n}", {"id": FIELDS["id"]})
        routes[f"save{n}"] = {
            "name": f"save{n}",
            "path": f"/v1/save{n}",
            "method": "POST",
            "summary": "Save an item",
            "auth": "bearer",
            "input": record(f"Draft{n}", FIELDS),
            "output": record(f"Item{n}", FIELDS),
            "errors": {f"TAKEN_{n}": {"status": 409, "data": data}},
        }
    info = {"title": "Large", "version": "1.0.0"}
    return {"callspec": "3.0", "info": info, "routes": routes, "$defs": defs}


def report(what, command, folder):
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True)
        times.append(time.perf_counter() - start)
    print(f"{what}: {statistics.median(times):.3f} s")


with tempfile.TemporaryDirectory() as folder:
    callspec = Path(sys.argv[1]).resolve()
    Path(folder, "callspec.json").write_text(json.dumps(document()))
    for file in ["api.ts", "api.rs", "api.py"]:
        report(f"generate {file}", [callspec, ".", "--output", file], folder)
    python = [sys.executable, "-B", "-c", "import api"]
    report("start Python and import api.py, from source", python, folder)
    py_compile.compile(f"{folder}/api.py")
    report("start Python and import api.py, from bytecode", python, folder)
