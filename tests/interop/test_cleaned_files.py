"""What `footplant clean` writes, as the Autodesk SDK, Blender and the Khronos validator see it."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from fbx_builder.bvh import Motion, read_bvh
from fbx_builder.mixamo import Style, mixamo_scene
from poses import (
    FOOTPLANT,
    READ_TOLERANCE,
    WRITE_TOLERANCE,
    JointPath,
    SdkScene,
    changed_joints,
    corpus,
    distance,
    largest_step,
    probe,
    run,
    sdk_rate,
)

HERE = Path(__file__).parent
CAPTURE = Path("/usr/share/assimp/models/BVH/01_01.bvh")
"""A CMU capture at 120 fps, from Debian's assimp-testmodels."""
PLAIN = Style(scale=5.6, step=4)
SKINNED = replace(PLAIN, vertices=600)


@dataclass(frozen=True)
class Mixamo:
    style: Style
    reader: str
    """The one that `--reader auto` should choose."""
    binary: bool = True


MIXAMO = {
    "dense": Mixamo(PLAIN, "assimp"),
    "dense_60_skinned": Mixamo(replace(SKINNED, step=2), "assimp"),
    "dense_24_ascii": Mixamo(replace(SKINNED, step=5), "assimp", binary=False),
    "dense_in_three_parts": Mixamo(replace(PLAIN, takes=7), "assimp"),
    "reduced": Mixamo(replace(PLAIN, tolerance=0.5), "native"),
    "reduced_skinned": Mixamo(replace(SKINNED, tolerance=0.5, takes=2), "native"),
}
FBX_FILES = MIXAMO | {path.name: path for path in corpus(".fbx")}
GLB_FILES = {"converted": MIXAMO["dense_60_skinned"]} | {path.name: path for path in corpus(".glb")}


@cache
def sliding_capture() -> Motion:
    """Eight seconds of it, with a fifth too much travel."""
    motion = read_bvh(CAPTURE)
    frames = slice(1, 961)
    return replace(motion, root_path=motion.root_path[frames] * (1.2, 1, 1.2), rotations=motion.rotations[:, frames])


def fbx_file(source: Mixamo | Path, folder: Path) -> Path:
    if isinstance(source, Path):
        return source
    scene = mixamo_scene(sliding_capture(), source.style)
    scene.binary = source.binary
    (folder / "mixamo.fbx").write_bytes(scene.to_bytes())
    return folder / "mixamo.fbx"


def glb_file(source: Mixamo | Path, folder: Path) -> Path:
    if isinstance(source, Path):
        return source
    (folder / "converted.glb").write_bytes(SdkScene(fbx_file(source, folder), 30).glb)
    return folder / "converted.glb"


def clean(file: Path, folder: Path, *flags: str) -> tuple[Path, Any]:
    """The cleaned file and its report."""
    run(FOOTPLANT, "clean", file, "-o", folder, *flags)
    return folder / file.name, json.loads((folder / f"{file.name}.contacts.json").read_text())


def may_change(joints: list[JointPath], report: Any) -> set[str]:
    """The joints of the legs, and those that they hang from."""
    names = set()
    for foot in (foot["joints"] for take in report["takes"] for foot in take["feet"]):
        for path in joints:
            if path[-1] in foot.values():
                names |= set(path)
    return names


@pytest.mark.parametrize("name", FBX_FILES)
def test_the_sdk_finds_the_legs_where_we_meant_them_and_the_rest_unchanged(name: str, tmp_path: Path) -> None:
    source = FBX_FILES[name]
    file = fbx_file(source, tmp_path)
    cleaned, report = clean(file, tmp_path / "out")
    read, meant = probe(file), probe(file, "clean", edited=tmp_path / "meant.fbx")
    assert cleaned.read_bytes() == (tmp_path / "meant.fbx").read_bytes()
    assert len(report["takes"]) == len(read)

    rate = sdk_rate(max(read.values(), key=lambda poses: len(poses.times)))
    before, after, between = SdkScene(file, rate), SdkScene(cleaned, rate), SdkScene(cleaned, 60)
    legs = may_change(next(iter(read.values())).joints, report)
    assert before.takes.keys() == after.takes.keys()
    assert before.takes
    for part in ("nodes", "meshes", "skins", "materials"):
        assert len(before.gltf.get(part, [])) == len(after.gltf.get(part, []))
    for take, poses in before.takes.items():
        assert distance(read[take], poses) < READ_TOLERANCE
        assert distance(meant[take], after.takes[take]) < WRITE_TOLERANCE
        assert changed_joints(poses, after.takes[take]) <= legs
        assert largest_step(between.takes[take], legs) < largest_step(after.takes[take], legs) + 1

    if isinstance(source, Mixamo):
        assert report["reader"] == source.reader
        assert all(take["after"]["slide"] < take["before"]["slide"] / 2 for take in report["takes"])
    if report["reader"] == "assimp":
        for take, poses in probe(file, "assimp", sorted(legs)).items():
            assert distance(poses, read[take]) < READ_TOLERANCE


@pytest.mark.parametrize("name", ["dense_60_skinned", "dense_24_ascii"])
def test_the_sdk_loads_emitted_curves_and_a_second_run_doubles_none(name: str, tmp_path: Path) -> None:
    file = fbx_file(MIXAMO[name], tmp_path)
    plain, _ = clean(file, tmp_path / "plain")
    once, report = clean(file, tmp_path / "once", "--emit", "curves")
    twice, _ = clean(once, tmp_path / "twice", "--emit", "curves")
    assert twice.read_bytes().count(b"left_contact") == once.read_bytes().count(b"left_contact")

    with_curves = SdkScene(once, 30)
    assert not changed_joints(SdkScene(plain, 30).takes["mixamo.com"], with_curves.takes["mixamo.com"])
    for scene in (with_curves, SdkScene(twice, 30)):
        nodes = {node["name"]: node for node in scene.gltf["nodes"]}
        for foot in report["takes"][0]["feet"]:
            properties = nodes[foot["joints"]["ankle"]]["extras"]["fromFBX"]["userProperties"]
            assert {f"{foot['name']}_contact", f"{foot['name']}_speed"} <= properties.keys()


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", GLB_FILES)
def test_the_validator_finds_no_new_error(name: str, tmp_path: Path) -> None:
    file = glb_file(GLB_FILES[name], tmp_path)
    cleaned, _ = clean(file, tmp_path / "out")
    assert name != "converted" or cleaned.read_bytes() != file.read_bytes()
    before, after = (Counter(json.loads(run("node", HERE / "validate_gltf.cjs", path))) for path in (file, cleaned))
    assert not after - before


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", ["fbx", "glb"])
def test_blender_finds_the_meshes_and_takes(kind: str, tmp_path: Path) -> None:
    if kind == "fbx":
        files = [fbx_file(MIXAMO["reduced_skinned"], tmp_path), *corpus(".fbx")]
    else:
        files = [glb_file(source, tmp_path) for source in GLB_FILES.values()]
    cleaned = [clean(file, tmp_path / "out", "--emit", "curves")[0] for file in files]
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    log = run(*blender, "--python", HERE / "list_in_blender.py", "--", *files, *cleaned)
    contents = [json.loads(line.partition(" ")[2]) for line in log.splitlines() if line.startswith("CONTENTS ")]

    assert len(contents) == 2 * len(files)
    assert contents[0]["meshes"]
    for file, before, after in zip(files, contents[: len(files)], contents[len(files) :], strict=True):
        assert before["actions"], file
        assert after == before, file
