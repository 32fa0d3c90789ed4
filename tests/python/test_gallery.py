"""The client against a real server that sends each type of its gallery back."""

import datetime as dt
import json
from uuid import UUID

import httpx2
import pydantic
import pytest
from pydantic.alias_generators import to_snake

from generated import gallery as g
from tools import ROOT

SAMPLES = json.loads((ROOT / "tests/interop/generated/samples.json").read_text())
POINT = g.Point(x=1, y=-2)


@pytest.fixture(scope="module")
def sent():
    return []


@pytest.fixture(scope="module")
def client(origin, sent):
    hooks = {"request": [lambda request: sent.append(request.content)]}
    with httpx2.Client(event_hooks=hooks) as http:
        yield g.ApiClient(f"{origin}/v1", http=http)


def test_each_echo_route_has_samples(origin):
    routes = httpx2.get(f"{origin}/v1/callspec.json").json()["routes"]
    assert set(SAMPLES) == {name for name in routes if "echo" in routes[name]["tags"]}


@pytest.mark.parametrize("route", SAMPLES)
def test_each_type_makes_the_trip_unchanged(client, sent, route):
    stem = route[0].upper() + route[1:]
    input, output = (
        pydantic.TypeAdapter(getattr(g, stem + side)) for side in ("Input", "Output")
    )
    method = getattr(client, to_snake(route))
    for sample in SAMPLES[route]:
        value = method(input.validate_json(json.dumps(sample))).unwrap()
        assert json.loads(sent[-1]) == sample
        assert json.loads(output.dump_json(value, exclude_unset=True)) == sample


def test_a_time_goes_back_with_the_digits_that_python_cannot_hold(client, sent):
    at = "2024-02-29T12:30:00.123456789Z"
    formats = g.Formats.model_validate_json(
        json.dumps(SAMPLES["formats"][0] | {"at": at})
    )
    formats = client.formats(client.formats(formats).unwrap()).unwrap()
    assert json.loads(sent[-1])["at"] == at
    assert formats.at == dt.datetime(2024, 2, 29, 12, 30, 0, 123456, dt.UTC)

    formats.at += dt.timedelta(days=1)
    assert client.formats(formats).ok
    assert json.loads(sent[-1])["at"] == "2024-03-01T12:30:00.123456Z"


def test_values_are_pythons_own(client):
    formats = g.Formats(
        email="a@example.com",
        link="https://example.com/",
        id=UUID(int=7),
        at=dt.datetime(2024, 2, 29, 12, 30, 0, 123456, dt.UTC),
        day=dt.date(2024, 2, 29),
        ip="::1",
    )
    assert client.formats(formats).unwrap() == formats
    assert client.wide(g.Wide(seq=2**64 - 1)).unwrap().seq == 2**64 - 1
    assert client.wide_text(g.WideText(seq=2**64 - 1)).unwrap().seq == 2**64 - 1
    assert client.wide_output().unwrap().seq == 2**53 + 1
    assert client.wide_error().data.seq == 2**53 + 1

    maps = {"by_name": {"a": POINT}, "by_number": {7: ""}, "by_colour": {"red": 1}}
    collections = g.Collections(list=[1, None], set=[2], **maps)
    assert client.collections(collections).unwrap().by_number == {7: ""}


def test_a_variant_needs_no_tag_and_comes_back_as_its_class(client):
    sum = g.ExpressionSum(
        terms=[g.ExpressionNegate(operand=g.ExpressionNumber(value=1))]
    )
    assert client.expression(sum).unwrap() == sum
    assert client.internal(g.InternalUnit()).unwrap() == g.InternalUnit()


def test_unset_is_not_none(client, sent):
    for update, body in [
        (g.Update(), b"{}"),
        (g.Update(nickname=None), b'{"nickname":null}'),
        (g.Update(nickname="Al"), b'{"nickname":"Al"}'),
    ]:
        assert (
            client.update(update).unwrap().model_fields_set == update.model_fields_set
        )
        assert sent[-1] == body


def test_none_is_left_out_where_null_is_no_value(client, sent):
    assert (
        client.defaults(g.DefaultsInput(retries=None, tags=None)).unwrap().retries == 0
    )
    assert sent[-1] == b"{}"
    assert client.defaults().ok


def test_the_server_checks_the_rules_and_names_each_field(client):
    result = client.points([POINT, g.Point(x=2**31, y=2**31)])
    assert isinstance(result, g.ValidationError)
    assert list(result.data) == ["1.x", "1.y"]


def test_a_misspelled_field_is_refused():
    with pytest.raises(TypeError, match="Update has no field 'nick_name'"):
        g.Update(nick_name="Al")


def test_what_would_change_on_the_way_is_refused(client):
    for result in [
        client.loose(g.Loose.model_construct(anything=[float("nan")], object={})),
        client.update(g.Wide(seq=1)),
        client.untagged("\ud800"),
        client.points([{"x": 1, "y": 2, "z": 3}]),
    ]:
        assert (result.code, result.status) == ("VALIDATION_ERROR", 400)
