"""Every link of the manual, and every page that the source names, leads somewhere."""

import re
import subprocess

import pytest

from tests.support.services import ROOT

PAGES = sorted(
    [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "examples").glob("*/*.md")]
)
NAMED_PAGE = r"\bdocs/[A-Za-z0-9_/-]+\.(md|png|svg)(#[A-Za-z0-9_-]+)?"


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """The names that GitHub gives to the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    found = re.findall(r"\]\(([^)]*)\)", text) + re.findall(r'<img src="([^"]*)"', text)
    return [link for link in found if "://" not in link]


def follow(page, link):
    name, _, anchor = link.partition("#")
    return (page.parent / name).resolve() if name else page, anchor


def is_broken(page, link):
    target, anchor = follow(page, link)
    return not target.exists() or bool(anchor and anchor not in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_its_links_lead_somewhere(page):
    assert [link for link in links(page) if is_broken(page, link)] == []


def test_the_readme_links_to_every_page():
    readme = ROOT / "README.md"
    linked = {follow(readme, link)[0] for link in links(readme)}
    assert {page.resolve() for page in (ROOT / "docs").rglob("*.md")} - linked == set()


def test_the_pages_that_the_source_names_exist():
    if not (ROOT / ".git").exists():
        pytest.skip("only git can tell the source from what was built")
    search = ["git", "grep", "-IoE", NAMED_PAGE]
    named = subprocess.check_output(search, cwd=ROOT, text=True).splitlines()
    assert named
    assert [line for line in named if is_broken(ROOT / "README.md", line.split(":")[-1])] == []


def test_a_missing_page_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## 1. A `b`\n```\n# c\n```\n[x](#1-a-b) [x](page.md#c) [x](gone.md)\n")
    assert [link for link in links(page) if is_broken(page, link)] == ["page.md#c", "gone.md"]
