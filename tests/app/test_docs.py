"""The links of the docs, and what they must cover."""

from __future__ import annotations

import json
import re
from pathlib import Path

import pytest
from harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("eval/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


@each_page
def test_every_link_resolves(page: Path) -> None:
    assert not [
        (file, anchor) for file, anchor in links(page) if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def test_the_readme_links_to_every_page() -> None:
    assert len(PAGES) > 20
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert not [page for page in PAGES if page.is_relative_to(ROOT / "docs") and page not in linked]


@each_page
def test_no_page_needs_a_folder_that_users_lack(page: Path) -> None:
    names = r"\.\./shared" if page.name == "CONTRIBUTING.md" else r"\.\./shared|FOOTPLANT_REFEREE|FOOTPLANT_CLIPS"
    assert not re.findall(names, page.read_text(encoding="utf-8"))


def test_every_reason_is_defined_and_has_a_remedy() -> None:
    schema = json.loads((ROOT / "data/contacts.schema.json").read_text())
    reasons = set(schema["$defs"]["take"]["properties"]["reason"]["examples"])
    outcomes = (ROOT / "docs/reference/report.md").read_text().split("## Outcomes\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\|.*", outcomes, re.MULTILINE)[2:]
    assert reasons == {code for row in rows for code in re.findall(r"`(\w+)`", row.split("|")[2])}
    guide = (ROOT / "docs/guides/troubleshooting.md").read_text()
    assert reasons <= set(re.findall(r"^(?:### .* \(|\| )`(\w+)`", guide, re.MULTILINE))


def figures(table: str, row: str) -> list[str]:
    """The numbers in one row of docs/results.md."""
    rows = (ROOT / "docs/results.md").read_text(encoding="utf-8").split(f"<!-- table: {table} -->")[1]
    line = next(line for line in rows.split("<!--")[0].splitlines() if row in line)
    return re.findall(r"[\d.]*\d", line)


def test_the_readme_quotes_the_results() -> None:
    clips, before, after, *_ = figures("generated", "mean of all")
    robots, robots_before, robots_after, *_ = figures("robots", "mean of all")
    _, video_before, video_after, *_ = figures("video", "mean of all")
    toes = [figures("damaged", row)[0] for row in ("the input", "default", "relax")]
    hands = [figures("floor", row)[0] for row in ("the input", "--limbs all")]
    gaits, actions = (figures("stylised", row) for row in ("walks", "attacks"))
    claims = [
        f"On {clips} real clips",
        f"from {before} cm/s to {after}**",
        f"toes go from {toes[0]} cm/s to {toes[1]}.",
        f"leaves {toes[2]}.",
        f"from {video_before} cm to {video_after}.",
        f"in {gaits[2]} of {gaits[1]} stylised",
        f"only {actions[2]} of {actions[1]} other",
        f"captures go from {hands[0]} cm/s to {hands[1]}.",
        f"On {robots} real trajectories, mean sliding goes from {robots_before} cm/s to {robots_after}.",
    ]
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    assert not [claim for claim in claims if claim not in readme]
