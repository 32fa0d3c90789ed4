"""Makes the calls that `tests/interop` lists on standard input, and prints their ends."""

import importlib
import json
import sys
import tempfile

import httpx2

from tools import VECTORS, generate

with tempfile.TemporaryDirectory() as folder:
    generate(VECTORS / "signup.callspec.json", f"{folder}/signup.py")
    sys.path.insert(0, folder)
    signup = importlib.import_module("signup")

outcomes = []
with httpx2.Client() as http:
    for call in json.load(sys.stdin):
        timeout = call["patienceMs"] / 1000
        client = signup.ApiClient(call["baseUrl"], http=http, timeout=timeout)
        result = client.register(signup.RegisterInput(email=call["email"]))
        outcomes.append(["ok", 200] if result.ok else [result.code, result.status])
print(json.dumps(outcomes))
