"""Schemes, headers, streams and files, against a real server."""

import asyncio
import io

import pytest

from generated import office as o


@pytest.fixture
def guest(origin):
    with o.ApiClient(f"{origin}/office") as client:
        yield client


@pytest.fixture
def ann(guest):
    return guest.with_options(token="ann")


def test_each_scheme(guest, ann):
    assert isinstance(guest.who_am_i(), o.Unauthorized)
    assert ann.who_am_i().unwrap() == o.User(name="ann", scheme="bearer")
    by_key = guest.who_am_i(headers={"X-Api-Key": "bob"})
    assert by_key.unwrap() == o.User(name="bob", scheme="header")

    assert guest.sign_in(o.Login(name="bob", password="secret")).ok
    assert guest.who_am_i().unwrap() == o.User(name="bob", scheme="cookie")
    assert guest.sign_out().ok
    assert isinstance(guest.who_am_i(), o.Unauthorized)


def test_typed_headers_once_or_for_each_call(ann):
    assert list(ann.tenant().data) == ["x-tenant"]
    client = ann.with_options(headers=o.TenantHeaders(x_tenant=7, x_labels=["a", "b"]))
    assert client.tenant().unwrap() == o.Tenant(x_tenant=7, x_labels=["a", "b"])
    result = client.tenant(headers=o.TenantHeaders(x_tenant=8))
    assert (result.value.x_tenant, result.headers["x-seen-tenant"]) == (8, "8")


def test_an_item_of_a_header_cannot_become_two(ann):
    result = ann.tenant(headers=o.TenantHeaders(x_tenant=7, x_labels=["a,b"]))
    assert result.code == "NETWORK_ERROR"
    assert "'x-labels' has a comma" in result.data.message


def test_a_failure_has_the_headers_of_its_reply(guest):
    result = guest.sign_in(o.Login(name="ann", password="guess"))
    assert isinstance(result, o.WrongCredentials)
    assert (result.status, result.headers["x-attempts-left"]) == (403, "2")


def test_a_deprecated_route_warns(guest):
    with pytest.warns(DeprecationWarning, match="use `whoAmI`"):
        assert guest.greet().unwrap() == "Hello"


def test_a_stream_ends_with_its_result_and_resumes(ann):
    *events, end = ann.count(o.Count(to=5, credit=2))
    assert [(step.event.number, step.id) for step in events] == [(1, "1"), (2, "2")]
    assert (type(end), end.status, end.data.spent) == (o.NoCredit, 402, 2)

    *events, end = ann.count(o.Count(to=5), last_event_id=events[-1].id)
    assert [step.event.number for step in events] == [3, 4, 5]
    assert end == o.Ok(o.Usage(sent=3))


def test_a_stream_fails_before_it_begins_or_in_the_middle(guest, ann):
    assert [type(step) for step in guest.stumble()] == [o.Unauthorized]
    assert [type(step) for step in ann.stumble()] == [o.StreamEvent, o.InternalError]


def test_a_stream_outlives_the_timeout_but_not_a_silence(ann):
    steps = ann.with_options(timeout=0.001).ticks(o.Pace(milliseconds=20))
    assert [next(steps).event.number for _ in range(3)] == [1, 2, 3]
    steps.close()

    first, end = ann.with_options(idle_timeout=1).ticks(o.Pace(milliseconds=60_000))
    assert (first.event.number, end.code, end.data.is_timeout) == (
        1,
        "NETWORK_ERROR",
        True,
    )


def test_uploads_from_bytes_paths_and_files(ann, tmp_path):
    path = tmp_path / "cover.png"
    path.write_bytes(b"x" * (3 << 20))
    pages = [o.Upload(io.BytesIO(b"one"), content_type="text/x-page"), o.Upload(b"")]
    attachment = ann.attach(
        o.Note(title="Größe"),
        scan=o.Upload(b"", "empty.txt"),
        cover=o.Upload(path),
        pages=pages,
    ).unwrap()
    assert attachment.title == "Größe"
    assert [
        (file.name, file.size)
        for file in [attachment.scan, attachment.cover, *attachment.pages]
    ] == [("empty.txt", 0), ("cover.png", 3 << 20), (None, 3), (None, 0)]
    assert attachment.cover.content_type == "image/png"
    assert attachment.pages[0].content_type == "text/x-page"


@pytest.mark.parametrize(
    ("name", "arrives"),
    [
        ('the "best" one.txt', 'the "best" one.txt'),
        ("../../folder/file.txt", "file.txt"),
        ("C:\\folder\\file.txt", "file.txt"),
        ("отчёт 日本.txt", "отчёт 日本.txt"),
        ("a; name=b\r\n.txt", "a; name=b.txt"),
    ],
)
def test_a_files_name_makes_the_trip(ann, name, arrives):
    assert ann.set_photo(photo=o.Upload(b"x", name)).unwrap().name == arrives
    download = ann.export(o.Export(name=arrives, text="ü")).unwrap()
    assert (download.name, download.read(), download.size) == (arrives, "ü".encode(), 2)


def test_a_file_may_be_left_out_but_must_be_readable(ann, tmp_path):
    assert ann.set_photo() == o.Ok(None)
    result = ann.attach(scan=o.Upload(tmp_path / "missing"))
    assert result.data == {"scan": "cannot be read: No such file or directory"}


def test_a_download_is_whole_or_a_failure(ann, tmp_path):
    ann.with_options(reply_limit=100).export_large(3).unwrap().save(tmp_path / "large")
    assert (tmp_path / "large").read_bytes() == b"x" * (3 << 20)
    assert isinstance(ann.export(o.Export(name="secret", text="")), o.Classified)
    assert isinstance(ann.export_broken(), o.NetworkError)
    too_large = ann.with_options(download_limit=1 << 20).export_large(60_000)
    assert too_large.data.reason == "the file is over 1048576 bytes"


def test_the_async_client_does_the_same(origin):
    async def main():
        async with o.AsyncApiClient(f"{origin}/office", token="bob") as client:
            user, photo, export = await asyncio.gather(
                client.who_am_i(),
                client.set_photo(photo=o.Upload(b"abc", "a.txt")),
                client.export(o.Export(name="a.txt", text="abc")),
            )
            assert (user.value.name, photo.value.start) == ("bob", "abc")
            assert export.value.read() == b"abc"
            steps = [step async for step in client.count(o.Count(to=1))]
            assert steps == [
                o.StreamEvent(o.Step(number=1), "1"),
                o.Ok(o.Usage(sent=1)),
            ]

    asyncio.run(main())
