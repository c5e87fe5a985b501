"""What keeps the layout easy to find one's way in."""

import re
import subprocess
import sys
import tomllib

from tests.support.box import TEMPLATE

ROOT = TEMPLATE.root
CORE = ROOT / "layers/core"
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]


def module(path):
    return ".".join(path.relative_to(CORE).with_suffix("").parts)


def test_import_linter_knows_every_feature_and_every_file_of_rules_or_records():
    order, purity, *_ = CONTRACTS
    layers = {each for line in order["layers"] for each in line.split(" | ")}

    assert {module(each.parent) for each in CORE.glob("threadbox/*/__init__.py")} <= layers
    assert {*map(module, CORE.rglob("*_rules.py")), *map(module, CORE.rglob("*_records.py"))} <= {
        *purity["source_modules"]
    }


def test_every_stored_kind_is_found_by_its_name_alone():
    declared = sum(each.read_text().count("    KIND = ") for each in CORE.rglob("*.py"))
    find = "from threadbox.model.kinds import *; kind_named('head'); print(len(Record.KINDS))"

    assert int(subprocess.check_output([sys.executable, "-c", find])) == declared


def test_only_the_permissions_refuse_a_caller():
    sources = [*CORE.rglob("*.py"), *ROOT.glob("functions/**/*.py")]
    refusing = {each.name for each in sources if re.search(r'Refusal\(\s*"forbidden"', each.read_text())}

    # The other two turn a request away before it has a caller.
    assert refusing == {"permissions.py", "credentials.py", "webhook.py"}


def test_no_expression_repeats_a_group_possessively():
    """Before 3.11.5, as on Debian 12, Python matches those wrongly. An atomic group around the repeat does the same."""
    sources = [each for folder in ("layers", "functions", "scripts") for each in (ROOT / folder).rglob("*.py")]

    assert [each.name for each in sources if re.search(r"\)(?:[*+?]|\{[\d,]+\})\+", each.read_text())] == []
