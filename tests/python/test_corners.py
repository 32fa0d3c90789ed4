"""Awkward names, recursive types, and what is checked in a reply."""

import datetime as dt
import json
import pickle
from decimal import Decimal

import pydantic
import pytest

from fakes import echo, reply, scripted
from generated import corners as c
from generated import gallery as g
from tools import ROOT

SAMPLES = json.loads((ROOT / "tests/interop/generated/corner-samples.json").read_text())
CLIENT = scripted(c, echo)


def answering(api, body, status=200):
    return scripted(api, reply(status, [json.dumps(body).encode()]))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("route", SAMPLES)
def test_each_sample_comes_back_unchanged(route):
    method = getattr(CLIENT, f"{route}_", None) or getattr(CLIENT, route)
    for sample in SAMPLES[route]:
        input = getattr(c, f"{route.title()}Input").model_validate(sample)
        value = method(input).unwrap()
        assert json.loads(value.model_dump_json(exclude_unset=True)) == sample


def test_each_awkward_field_has_a_name_of_its_own():
    value = c.Self.model_validate(SAMPLES["from"][0])
    with pytest.warns(DeprecationWarning, match="raise SystemExit"):
        value = CLIENT.from_(c.Self(**dict(value))).unwrap()
    assert (value.from_, value.class_, value.type) == ("from", "class", "type")
    assert (value.model_config_, value.json_) == ("model_config", "json")
    assert (value.self, value.self_, value.sha256_sum) == ("self", "Self", "sha256-sum")
    assert (value.user_id, value.user_id_) == ("user_id", "userId")


def test_quotes_and_comment_marks_stay_text():
    for doc in [c.__doc__, c.Self.__doc__, c.Locked.__doc__, c.ApiClient.from_.__doc__]:
        assert '"Quoted" \\N{x} """ \'\'\' */ /* # //' in doc
        assert doc.strip().endswith('Ends in a quote"')


def test_decimals_and_wide_integers_are_exact():
    money = c.Money(
        amount=Decimal("0.1000000000000000000000000001"),
        huge=2**128 - 1,
        local=dt.datetime.fromisoformat("2027-03-01T09:30"),
        opens=dt.time(9, 30),
    )
    assert CLIENT.money(money).unwrap() == money


def test_a_reply_is_not_held_to_the_rules():
    broken = {"name": "", "rating": 99, "tilt": 9, "slug": "?", "labels": [], "new": 1}
    input = g.Rules(name="ab", rating=1, tilt=0, slug="ab", labels=["a"])
    value = answering(g, broken).rules(input).unwrap()
    assert (value.rating, value.nick) == (99, None)


@pytest.mark.parametrize(
    ("method", "input", "body"),
    [
        ("points", [], [{"x": "1", "y": 2}]),
        ("points", [], [{"x": True, "y": 2}]),
        ("points", [], [{"x": 1}]),
        ("internal", g.InternalUnit(), {"kind": "newer"}),
        ("internal", g.InternalUnit(), {}),
        ("defaults", None, {"retries": 1, "note": None, "tags": None}),
        ("wide_text", g.WideText(seq=1), {"seq": 1}),
        ("open", g.Open(id=1), {"id": 1, "other": "yes"}),
        (
            "renamed",
            g.Renamed(first_name="", sha256_sum="", type="red"),
            {"first_name": "", "sha256-sum": "", "type": "red"},
        ),
    ],
)
def test_a_reply_of_the_wrong_shape_is_unknown(method, input, body):
    result = getattr(answering(g, body), method)(input)
    assert (result.code, result.status) == ("UNKNOWN_ERROR", 200)


def test_one_code_has_a_class_for_each_kind_of_data():
    data = {"level": 2, "query": {"q": "", "page": 3}}
    client = answering(c, {"error": "LOCKED", "data": data}, 423)
    locked = client.close_(c.CloseInput.model_validate(SAMPLES["close"][0]))
    assert isinstance(locked, c.Locked)
    assert locked.data.query == c.QueryObject(q="", page=3)
    assert isinstance(client.options(c.Option(must=None)), c.OptionsLocked)


def test_a_failure_is_an_exception():
    failure = answering(g, {"error": "BEHIND", "data": {"seq": 3}}, 409).wide_error()
    with pytest.raises(g.Behind, match=r"^BEHIND: BehindData\(seq=3\)$") as raised:
        failure.unwrap()
    assert raised.value is failure
    copy = pickle.loads(pickle.dumps(failure))
    assert (type(copy), copy.data.seq, copy.status) == (g.Behind, 3, 409)


def test_an_impossible_field_takes_no_value():
    with pytest.raises(pydantic.ValidationError, match="never"):
        c.Option(must=None, never=1)
