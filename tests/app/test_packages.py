"""The .deb, and the listings of docs/reference/library.md built as a user's own project."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import FOOTPLANT, RELEASE_0_1, RELEASE_0_2, ROOT, SAMPLE_FBX, Workspace, listing

pytestmark = [pytest.mark.posix, pytest.mark.unsanitized]


@pytest.fixture
def prefix(work: Workspace) -> Iterator[Path]:
    """Where the .deb is installed: in the system under CI, and anywhere else only unpacked."""
    work.call("cpack", "--config", FOOTPLANT.parent / "CPackConfig.cmake", "-B", "package")
    (package,) = (work / "package").glob("footplant_*.deb")
    assert "libassimp" in work.call("dpkg-deb", "--field", package, "Depends").stdout
    if os.environ.get("CI") and os.geteuid() == 0 and not Path("/usr/bin/footplant").exists():
        # Slim images tell dpkg to leave out man pages.
        work.call("dpkg", "--path-include=*", "--install", package)
        yield Path("/usr")
        work.call("dpkg", "--purge", "footplant")
    else:
        work.call("dpkg-deb", "--extract", package, "unpacked")
        yield work / "unpacked/usr"


def build(work: Workspace, source: str | Path, *options: str) -> None:
    work.call("cmake", "-S", source, "-B", "built", "-G", "Ninja", *options)
    work.call("cmake", "--build", "built")


def build_and_run_the_example(work: Workspace, mark: str, *options: str) -> None:
    work.write("consumer/main.cpp", listing("reference/library.md", "// main.cpp"))
    work.write("consumer/CMakeLists.txt", listing("reference/library.md", mark))
    build(work, "consumer", *options)
    work.write("walk.fbx", SAMPLE_FBX.read_bytes())
    (take,) = json.loads(work.call(work / "built/clean_clip", "walk.fbx", "example.fbx").stdout)["takes"]
    assert take["after"]["slide"] < take["before"]["slide"] / 2
    assert work.data("check", "example.fbx", "--max-slide", str(take["before"]["slide"] / 2))["totals"]["done"] == 1


def test_the_deb_has_the_program_its_manuals_and_the_library(work: Workspace, prefix: Path) -> None:
    work.write("walk.fbx", SAMPLE_FBX.read_bytes())
    work.call(prefix / "bin/footplant", "clean", "walk.fbx", "-o", "installed")
    work.run("clean", "walk.fbx", "-o", "built_here")
    assert work.contents("installed") == work.contents("built_here")

    assert r"\-\-solver" in (prefix / "share/man/man1/footplant.1").read_text()
    for script in ("zsh/vendor-completions/_footplant", "fish/vendor_completions.d/footplant.fish"):
        assert "direct relax inertial" in (prefix / "share" / script).read_text()
    complete = 'source "$0"; COMP_WORDS=(footplant "$@"); COMP_CWORD=$#; _footplant; echo "${COMPREPLY[*]}"'
    for typed, offered in [
        ("c", "clean contacts check"),
        ("clean --sol", "--solver --sole"),
        ("clean --root k", "keep"),
    ]:
        script_path = prefix / "share/bash-completion/completions/footplant"
        assert work.call("bash", "-c", complete, script_path, *typed.split()).stdout == f"{offered}\n"

    headers = "".join(f'#include "{header}"\n' for header in (prefix / "include/footplant").rglob("*.h"))
    include = ["-I", prefix / "include", "-I", "/usr/include/eigen3"]
    work.call("c++", "-std=c++20", "-fsyntax-only", *include, "-xc++", "-", input=headers)
    build_and_run_the_example(work, "with find_package", f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.fixture(scope="module")
def installed(tmp_path_factory: pytest.TempPathFactory) -> str:
    """The option that lets CMake find an installed copy."""
    folder = tmp_path_factory.mktemp("installed")
    Workspace(folder).call("cmake", "--install", FOOTPLANT.parent, "--prefix", folder)
    return f"-DCMAKE_PREFIX_PATH={folder}"


def test_a_walk_in_memory_needs_the_core_alone(work: Workspace, installed: str) -> None:
    work.write("consumer/walk.cpp", listing("reference/library.md", "// walk.cpp"))
    work.write("consumer/CMakeLists.txt", listing("reference/library.md", "with the core alone"))
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("assimp", "ZLIB", "nlohmann_json")]
    build(work, "consumer", installed, *hidden)
    before, after = map(float, re.findall(r"[\d.e-]+(?= m/s)", work.call(work / "built/walk").stdout))
    assert before > 0.15 and after < 0.005


def test_the_core_includes_no_file_format_or_report() -> None:
    allowed = r'<(Eigen/\w+|\w+)>|"footplant/(core/.*|axis|error|inertial_lock|options|result)\.h"'
    sources = [path for path in (ROOT / "lib/footplant/core").rglob("*") if path.is_file()]
    included = {name for path in sources for name in re.findall(r"#include (.*)", path.read_text())}
    assert "<Eigen/Core>" in included
    assert not [name for name in included if not re.fullmatch(allowed, name) or re.search("filesystem|stream", name)]


@pytest.mark.parametrize("release", [RELEASE_0_1, RELEASE_0_2], ids=lambda path: path.name)
def test_a_program_written_for_an_earlier_release_builds_and_works(
    work: Workspace, installed: str, release: Path
) -> None:
    build(work, release, installed)
    work.call(work / "built/program", SAMPLE_FBX, "cleaned.fbx")
    assert work.data("check", "cleaned.fbx")["totals"]["done"] == 1


def test_fetch_content_from_a_git_url(work: Workspace) -> None:
    for folder in ("cmake", "data", "lib"):
        shutil.copytree(ROOT / folder, work / "origin" / folder)
    shutil.copy(ROOT / "CMakeLists.txt", work / "origin")
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
        work.call(*git, *step)
    build_and_run_the_example(work, "with FetchContent", f"-DFOOTPLANT_URL={(work / 'origin').as_uri()}")


def test_the_vcpkg_manifest_has_this_version(work: Workspace) -> None:
    version = json.loads((ROOT / "vcpkg.json").read_text())["version"]
    assert work.run("--version").stdout == f"footplant {version}\n"
