import re

import pytest

from tests.support.box import TEMPLATE
from tests.tools import operations_page, typed_api

PAGES = [TEMPLATE.root / "README.md", *sorted((TEMPLATE.root / "docs").rglob("*.md"))]


def test_the_commands_typed_calls_are_current():
    assert typed_api.MODULE.read_text(encoding="utf-8") == typed_api.module(), "run scripts/docs"


def test_the_operations_page_is_current():
    assert operations_page.PAGE.read_text(encoding="utf-8") == operations_page.page(), "run scripts/docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_it_names_exist(page):
    named = re.findall(r"`([a-z_]+/[a-z_/-]+\.(?:py|html|js))`", page.read_text(encoding="utf-8"))

    roots = [TEMPLATE.root, TEMPLATE.root / "layers/core/threadbox", TEMPLATE.root / "functions/web/static"]
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []
