"""Writes models of robots, and a few frames in each layout of a trajectory, as seeds for fuzzing."""

from __future__ import annotations

import sys
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(TOP / "tests" / "robots")]

import machines  # noqa: E402
import robot_layouts  # noqa: E402
from mjcf_forms import EVERY_FORM  # noqa: E402


def main(folder: Path) -> None:
    tied = '<equality><connect body1="FL_calf_link" body2="base"/></equality><contact><pair/></contact></mujoco>'
    files: dict[str, str | bytes] = {
        **EVERY_FORM,
        "robot.xml": machines.G1.mjcf(),
        "parts/loop.xml": '<mujoco><include file="parts/loop.xml"/></mujoco>',
        "xml_mjcf/forms": EVERY_FORM["robot.xml"],
        "xml_mjcf/dog": machines.DOG.mjcf(),
        "xml_mjcf/tied": machines.DOG.mjcf().replace("</mujoco>", tied),
        "xml_mjcf/loop": '<mujoco><include file="parts/loop.xml"/></mujoco>',
        "xml_urdf/dog": machines.DOG.urdf(),
        "xml_urdf/boxes": machines.DOG.urdf().replace("<sphere ", '<box size="0.1 0.1 0.1" '),
        "xml_urdf/cylinders": machines.DOG.urdf().replace("<sphere ", '<cylinder length="0.1" '),
    }
    qpos = machines.sliding_walk()[10:13].round(4)
    for layout, suffix, *_ in robot_layouts.LAYOUTS:
        content = layout(qpos, machines.G1) if layout is robot_layouts.deepmimic else layout(qpos)
        # A file of arrays is known by its content.
        target = {".npy": ".npz"}.get(suffix, suffix)[1:]
        files[f"{target}_robot/{layout.__name__}{suffix}"] = robot_layouts.saved(content, suffix)
    files["csv_robot/semicolons"] = machines.csv_text(qpos).replace(",", ";").replace(".", ",").encode("utf-16")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
