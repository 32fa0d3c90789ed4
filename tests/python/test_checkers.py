"""What ruff, mypy and basedpyright make of generated files, and of the manual."""

import json
import re
import sys

from tools import BUILT, GENERATED, ROOT, VECTORS, generate, run, tool, type_checks

CALLER = """\
from typing import assert_never

import api


def describe(result: api.RegisterResult) -> str:
    match result:
        case api.Ok(user):
            return user.user_id
        case api.UserExists(data):
            return data.email
        case api.QuotaReached():
            return str(result.data.limit) if result.data else "none"
        case api.SignupClosed():
            return result.code
        case api.ValidationError() | api.Unauthorized() | api.Forbidden():
            return "refused"
        case api.NotFound() | api.RouteNotFound() | api.Conflict():
            return "refused"
        case api.TooManyRequests() | api.InternalError() | api.ServiceUnavailable():
            return "later"
        case api.NetworkError() | api.UnknownError():
            return "lost"
        case _:
            assert_never(result)


def narrow(result: api.RegisterResult) -> str:
    if result.ok is True:
        return result.value.user_id
    return result.data.email if result.code == "USER_EXISTS" else result.code
"""


def assert_pass(*checks):
    for check in checks:
        assert check.returncode == 0, check.stdout + check.stderr


def test_every_generated_file_passes():
    files = sorted(GENERATED.glob("*.py"))
    assert len(files) >= 10
    ruff = ["--no-cache", "--isolated", "--target-version", "py311", *files]
    assert_pass(
        tool("ruff", "format", "--diff", *ruff, cwd=GENERATED),
        tool("ruff", "check", *ruff, cwd=GENERATED),
        *type_checks(*files, cwd=GENERATED),
    )


def test_a_new_code_is_named_as_the_missing_case(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    generate(VECTORS / "signup.callspec.json", tmp_path / "api.py")
    assert_pass(*type_checks("caller.py", cwd=tmp_path))

    document = json.loads((VECTORS / "signup.callspec.json").read_text())
    document["routes"]["register"]["errors"]["CARD_DECLINED"] = {"status": 402}
    (tmp_path / "callspec.json").write_text(json.dumps(document))
    stale = run(
        BUILT / "callspec", tmp_path, "--output", tmp_path / "api.py", "--check"
    )
    assert (stale.returncode, "is stale" in stale.stderr) == (1, True)
    generate(tmp_path, tmp_path / "api.py")
    generate(tmp_path, tmp_path / "api.py", "--check")
    for check in type_checks("caller.py", cwd=tmp_path):
        assert check.returncode == 1
        assert re.search(r'Argument.*"CardDeclined"', check.stdout), check.stdout


def test_the_class_may_have_another_name(tmp_path):
    source, output = VECTORS / "signup.callspec.json", tmp_path / "api.py"
    generate(source, output, "--class-name", "Signup")
    assert_pass(
        run(sys.executable, "-c", "from api import Signup, AsyncSignup", cwd=tmp_path)
    )
    for name in ["class", "a-b", "Ok", "NotFound"]:
        refused = run(
            BUILT / "callspec", source, "--output", output, "--class-name", name
        )
        assert (refused.returncode, "invalid --class-name" in refused.stderr) == (
            2,
            True,
        )


def test_the_manuals_code_runs_and_prints_what_it_says(origin, tmp_path):
    page = (ROOT / "docs/python.md").read_text()
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    code = code.replace("http://localhost:3000/v1", f"{origin}/office")
    (tmp_path / "manual.py").write_text(code)
    generate(f"{origin}/office", tmp_path / "api.py")

    done = run(sys.executable, "manual.py", cwd=tmp_path)
    assert_pass(done, type_checks("manual.py", cwd=tmp_path)[0])
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert promised
    assert done.stdout.splitlines() == [
        line for lines in promised for line in lines.split(", then ")
    ]
