"""Wildcards that no shell has expanded, and dropping onto the program."""

from __future__ import annotations

import pytest
from harness import Workspace


def test_wildcards_are_expanded(work: Workspace) -> None:
    work.add_walks("a.bvh", "B.BVH", ".hidden.bvh", "one/c.bvh", "two/d.bvh", "two/ee.bvh")
    assert work.redone("*.bvh", "*/?.bvh", "-o", "out") == {"a.bvh", "B.BVH", "c.bvh", "d.bvh"}
    assert "*.fbx" in work.refusal("clean", "*.fbx", "-o", "none")


def test_what_is_dropped_is_cleaned_into_a_new_folder_beside_it(work: Workspace) -> None:
    work.add_walks("my clips/a.bvh", "more/a.bvh", "b.bvh")
    no_browser = {"PATH": "/usr/bin:/bin", "BROWSER": "true"}
    for name in ("my clips cleaned", "my clips cleaned 2"):
        work.run("--drop", "my clips", env=no_browser)
        assert {"a.bvh", "a.bvh.html", "index.html"} <= set(work.files(name))
    work.run("--drop", "my clips", "more", "b.bvh", env=no_browser)
    assert {"my clips/a.bvh", "more/a.bvh", "b.bvh"} <= set(work.files("cleaned"))
    assert "drop a folder" in work.refusal("--drop")


@pytest.mark.posix
def test_a_drop_opens_the_preview(work: Workspace) -> None:
    work.add_walks("a.bvh")
    work.write("bin/xdg-open", '#!/bin/sh\necho "opened $1"\n').chmod(0o755)
    assert f"opened {work / 'cleaned/index.html'}\n" in work.run("--drop", "a.bvh", env={"PATH": work / "bin"}).stdout
