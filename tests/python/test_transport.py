"""Limits, settings, and calls that get no answer."""

import asyncio
import itertools
import socket
import time

import httpx2
import pytest

from fakes import Chunks, both_clients, reply, scripted, settle
from generated import chat, office, signup

USER = signup.RegisterInput(email="a@example.com")
EVENTS = {"content-type": "text/event-stream"}


def test_a_refused_connection_and_a_silent_server():
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        with signup.ApiClient(f"http://127.0.0.1:{port.getsockname()[1]}") as client:
            refused = client.register(USER)
            port.listen()
            silent = client.with_options(timeout=0.05).register(USER)
    assert (refused.code, refused.status) == ("NETWORK_ERROR", 0)
    assert (refused.data.is_connect, refused.data.is_timeout) == (True, False)
    assert (silent.data.is_connect, silent.data.is_timeout) == (False, True)
    assert isinstance(silent.__cause__, httpx2.ReadTimeout)


def test_a_reply_that_trickles_for_ever_times_out():
    drops = (time.sleep(0.01) or b" " for _ in itertools.count())
    client = scripted(signup, reply(200, drops), timeout=0.05)
    assert client.register(USER).data.is_timeout


@both_clients
def test_an_endless_reply_or_event_stops_at_the_limit(kind):
    endless = itertools.repeat(b"data: 1234\n")
    client = scripted(signup, reply(200, endless), kind, reply_limit=100)
    result = settle(client.register(USER))
    assert (result.data.reason, result.status) == ("the reply is over 100 bytes", 200)

    for endless in [itertools.repeat(b"data: 1234\n"), itertools.repeat(b"x")]:
        client = scripted(chat, reply(200, endless, EVENTS), kind, reply_limit=100)
        [result] = settle(client.chat(chat.Prompt(text="")))
        assert result.data.reason == "an event is over 100 bytes"


def test_the_limit_is_that_of_each_event():
    body = b'data: {"text":"a"}\n\n' * 50 + b'event: done\ndata: {"tokens":2}\n\n'
    client = scripted(chat, reply(200, [body], EVENTS), reply_limit=12)
    *events, end = client.chat(chat.Prompt(text=""))
    assert (len(events), end.value.tokens) == (50, 2)


def test_leaving_the_loop_closes_the_response():
    responses = []

    def answer(_):
        events = Chunks(itertools.repeat(b'data: {"text":"a"}\n\n'))
        responses.append(httpx2.Response(200, headers=EVENTS, stream=events))
        return responses[-1]

    async def leave():
        async for _ in scripted(chat, answer, "async").chat(chat.Prompt(text="")):
            break
        for _ in range(5):
            await asyncio.sleep(0)
        assert responses[1].is_closed

    for _ in scripted(chat, answer).chat(chat.Prompt(text="")):
        break
    assert responses[0].is_closed
    asyncio.run(leave())


def test_a_success_that_is_not_utf8_is_unknown():
    result = scripted(signup, reply(200, [b'{"userId":"\xff"}'])).register(USER)
    assert result.code == "UNKNOWN_ERROR"


def test_a_page_is_no_download_and_a_name_is_no_path():
    page = scripted(office, reply(200, [b"<html>"])).export_broken()
    assert (page.code, page.data.body) == ("UNKNOWN_ERROR", b"<html>")
    for given, name in [("..%2F..%2Fa%0A.txt", "a.txt"), ("..", None)]:
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{given}"}
        client = scripted(office, reply(200, [b""], headers))
        assert client.export_broken().unwrap().name == name


def test_no_secret_is_shown():
    unknown = scripted(signup, reply(200, [b'{"userId":["secret"]}'])).register(USER)
    assert "'userId'" in str(unknown)
    unsent = scripted(signup, reply(200, []), token="secret\r\nx: y").register(USER)
    assert unsent.data.message == "HTTP cannot carry the header 'authorization'"
    assert "secret" not in f"{unknown} {unknown!r} {unsent} {unsent!r}"


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("3", 3), ("Sun, 06 Nov 1994 08:49:37 GMT", 0), ("soon", None), ("-1", None)],
)
def test_retry_after(value, seconds):
    client = scripted(signup, reply(429, [], {"retry-after": value}))
    assert client.register(USER).retry_after == seconds


@pytest.mark.parametrize(
    "url", ["/v1", "ftp://localhost", "http://a:b@localhost", "http://localhost/?a"]
)
def test_a_bad_base_url_is_refused(url):
    with pytest.raises(ValueError, match="the base URL"):
        signup.ApiClient(url)


def test_a_misspelled_option_is_refused():
    with pytest.raises(TypeError, match="no option 'time_out'"):
        signup.ApiClient("http://localhost", time_out=1)


def test_a_resumed_stream_keeps_its_id_until_it_gets_another():
    events = {"content-type": "text/event-stream"}
    client = scripted(office, reply(200, [b'data: {"number":8}\n\n'], events))
    step, _ = client.count(office.Count(to=9), last_event_id="7")
    assert (step.event.number, step.id) == (8, "7")
