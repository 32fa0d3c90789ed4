"""To JSON Schema, 5.0 is an integer. callspec refuses it as serde does, so send 5."""

import schemathesis


def with_integers(value):
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, list):
        return [with_integers(item) for item in value]
    if isinstance(value, dict):
        return {key: with_integers(item) for key, item in value.items()}
    return value


@schemathesis.hook
def before_call(context, case, kwargs):
    case.body = with_integers(case.body)
