"""The program for Windows, under Wine. `scripts/release --test` runs these."""

from __future__ import annotations

import json
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import CLIPS, EXE, FOOTPLANT, ROOT, Workspace, labels_of, walk

LINUX = ROOT / "build/footplant"
pytestmark = pytest.mark.skipif(not EXE, reason="FOOTPLANT_EXE is not set")


def on_drive(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def test_it_needs_only_what_windows_has(work: Workspace) -> None:
    listing = work.call("x86_64-w64-mingw32-objdump", "-p", EXE or "").stdout.splitlines()
    needs = {line.split()[-1].lower().removesuffix(".dll") for line in listing if "DLL Name:" in line}
    assert {"kernel32"} < needs <= {"kernel32", "msvcrt", "ntdll", "shell32", "user32", "advapi32", "ws2_32"}


@pytest.mark.parametrize("form", ["drive", "share", "verbatim", "long"])
def test_paths_of_every_form_and_script(work: Workspace, form: str) -> None:
    folder = "/".join(["каталог " + "x" * 50] * (6 if form == "long" else 1))
    work.add_walks(f"{folder}/in/歩き/歩く 🦶.bvh")
    work.write(f"{folder}/footplant.toml", 'emit = "events"\n')
    top = on_drive(work / folder)
    if form == "share":
        share = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc/server/share"
        share.parent.mkdir(parents=True, exist_ok=True)
        share.unlink(missing_ok=True)
        share.symlink_to(work.folder)
        top = f"\\\\server\\share\\{folder}"
    top = "\\\\?\\" * (form == "verbatim") + top
    for status in ("done", "up_to_date"):
        (clip,) = work.data("clean", f"{top}\\in\\", "-o", f"{top}\\out", "--preview")["clips"]
        assert (clip["name"], clip["status"]) == ("歩き/歩く 🦶.bvh", status)
    assert {"index.html", "歩き/歩く 🦶.bvh", "歩き/歩く 🦶.bvh.events.json"} <= set(work.files(f"{folder}/out"))
    assert "would replace the input" in work.refusal("clean", f"{top}\\in", "-o", f"{top}\\IN")


def test_names_that_differ_only_in_case_are_one(work: Workspace) -> None:
    work.add_walks("one/Élan.bvh", "two/éLAN.bvh")
    assert "both" in work.refusal("clean", "one", "two", "-o", "out")


def test_standard_output_is_bytes(work: Workspace) -> None:
    work.add_walks("é.bvh")
    ours, linux = (subprocess.check_output([one, "contacts", "é.bvh"], cwd=work.folder) for one in (FOOTPLANT, LINUX))
    assert b"\r" not in ours
    assert json.loads(ours)["source"] == json.loads(linux)["source"] == "é.bvh"


def test_a_file_that_another_program_holds_is_named_and_left(work: Workspace) -> None:
    work.add_walks("a.bvh")
    work.run("clean", "a.bvh", "-o", "out")
    earlier = work.contents("out", hidden=True)
    # The shell holds the file that it redirects from.
    done = work.call(
        "wine", "cmd", "/c", f"{on_drive(Path(EXE or ''))} clean a.bvh -o out --root keep <out\\a.bvh", code=2
    )
    assert "a.bvh: cannot be written: another program has it open" in done.stderr
    assert work.contents("out", hidden=True) == earlier


def test_ctrl_c_leaves_whole_files(work: Workspace) -> None:
    for number in range(300):
        work.write(f"in/{number}.bvh", walk(100))
    with subprocess.Popen([FOOTPLANT, "clean", "in", "-o", "out", "-q"], cwd=work.folder) as run:
        while not list((work / "out").glob("*.bvh")):
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
    assert run.returncode != 0
    assert not list((work / "out").rglob("*.tmp"))
    assert len({path.read_bytes() for path in (work / "out").glob("*.bvh")}) == 1
    assert len(list((work / "out").glob("*.bvh"))) < 300


def test_a_console_gets_the_bar_colour_and_names_in_any_script(work: Workspace) -> None:
    work.add_walks("in/a.bvh")
    work.write("in/шаг.bvh", "HIERARCHY")
    shown = bytearray()
    terminal, side = pty.openpty()
    with subprocess.Popen(
        [FOOTPLANT, "clean", "in", "-o", "out"], cwd=work.folder, stdin=side, stdout=side, stderr=side
    ):
        os.close(side)
        with pytest.raises(OSError, match="Input/output"):
            while True:
                shown += os.read(terminal, 4096)
    # Wine hides the cursor around each letter, and steps over a space.
    text = re.sub(r"\x1b\[(\?25.|K)", "", shown.decode()).replace("\x1b[1C", " ")
    assert "шаг.bvh" in text
    assert "-] 0/2" in text
    assert re.search(r"\x1b\[[39]1merror", text)


@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
def test_real_clips_come_out_as_on_linux(work: Workspace) -> None:
    work.run("clean", CLIPS or "", "-o", "windows", "-q")
    work.call(LINUX, "clean", CLIPS or "", "-o", "linux", "-q")
    assert work.files("windows").keys() == work.files("linux").keys()
    clips = [name.removesuffix(".contacts.json") for name in work.files("linux") if name.endswith(".contacts.json")]
    gaps = {}
    for name in clips:
        takes = [work.report(f"{system}/{name}")["takes"] for system in ("windows", "linux")]
        assert [labels_of(take) for take in takes[0]] == [labels_of(take) for take in takes[1]], name
        probe = work.call(ROOT / "build/tests/pose_gap", f"windows/{name}", f"linux/{name}")
        gaps[name] = float(probe.stdout) * 85 / takes[1][0]["leg_length"]
    print(f"{len(gaps)} clips; the largest gap is {max(gaps.values()):.2g} cm")
    assert {name: gap for name, gap in gaps.items() if gap > 0.01} == {}
