"""The replies that all clients must read alike."""

import json

import pytest

from fakes import both_clients, reply, scripted, settle, wire
from generated import chat, notes, signup
from tools import VECTORS


def vectors(name, at_least):
    cases = json.loads((VECTORS / f"{name}-results.json").read_text())["cases"]
    assert len(cases) >= at_least
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["name"])


def outcome(result):
    """A result in the form of a vector's `expect`."""
    if result.ok:
        return {"value": wire(result.value)}
    failure = {"code": result.code, "status": result.status}
    if result.data is None or result.code in ("UNKNOWN_ERROR", "NETWORK_ERROR"):
        return failure
    return failure | {"data": wire(result.data)}


def expected(case):
    status = {"status": case["status"]} if "code" in case["expect"] else {}
    return status | case["expect"]


@both_clients
@vectors("client", 48)
def test_reply(case, kind):
    body, headers = case["body"].encode(), {"x-via": "vector", "location": "/other"}
    client = scripted(signup, reply(case["status"], [body], headers), kind)
    result = settle(client.register(signup.RegisterInput(email="a@example.com")))
    assert outcome(result) == expected(case)
    assert result.headers["x-via"] == "vector"
    if isinstance(result, signup.UnknownError):
        assert result.data.body == body


@vectors("peer", 7)
def test_reply_of_a_server_in_typescript(case):
    client = scripted(notes, reply(case["status"], [case["body"].encode()]))
    input = getattr(notes, f"{case['route'].title()}Input")(id="n1")
    assert outcome(getattr(client, case["route"])(input)) == expected(case)


def stream(case, chunks, kind="sync"):
    answer = reply(case["status"], chunks, {"content-type": case["contentType"]})
    *steps, last = settle(scripted(chat, answer, kind).chat(chat.Prompt(text="")))
    assert last.done
    assert not any(step.done for step in steps)
    if "ids" in case:
        assert [step.id for step in steps] == case["ids"][: len(steps)]
    return [wire(step.event) for step in steps], outcome(last)


@vectors("stream", 37)
def test_stream_split_at_every_byte(case):
    body, whole = case["body"].encode(), (case["events"], case["expect"])
    for at in range(len(body) + 1):
        assert stream(case, [body[:at], body[at:]]) == whole, at
    one_by_one = [bytes([byte]) for byte in body]
    assert stream(case, one_by_one) == whole
    assert stream(case, one_by_one, "async") == whole


@vectors("stream", 37)
def test_stream_cut_at_every_byte(case):
    body = case["body"].encode()
    for at in range(len(body)):
        events, end = stream(case, [body[:at]])
        assert events == case["events"][: len(events)], at
        if "decidedAt" not in case:
            assert "value" not in end, at
        elif at < case["decidedAt"]:
            assert end == {"code": "NETWORK_ERROR", "status": 0}, at
        else:
            assert (events, end) == (case["events"], case["expect"]), at
