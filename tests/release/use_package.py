"""Uses an installed package, with nothing but NumPy beside it.

Its first argument is the project's data folder. With `--self-contained`, it may need no library that Linux lacks.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import footplant
import numpy as np

PLAIN_LINUX = {"libc", "libm", "libdl", "libpthread", "librt"}
data = Path(sys.argv[1])
command = Path(sys.executable).with_name("footplant")
(module,) = Path(footplant.__file__).parent.glob("_native*.so")
assert module.is_relative_to(sys.prefix)
for binary in (command, module) if "--self-contained" in sys.argv else ():
    needs = subprocess.run(["ldd", binary], capture_output=True, text=True, check=False).stdout
    assert set(re.findall(r"(lib[\w+]+)\S* =>", needs)) <= PLAIN_LINUX, needs

# Two legs that stand on the spot, under a root that drifts.
leg = np.array([[0.1, 0.9, 0], [0.1, 0.5, 0.05], [0.1, 0.08, 0], [0.1, 0.02, 0.13]])
pose = np.concatenate([[[0, 0.95, 0]], leg, leg * [-1, 1, 1]])
joints = pose + np.linspace(0, 0.15, 60)[:, None, None] * [1, 0, 0]
result = footplant.clean_joints(joints, fps=30, parents=[-1, 0, 1, 2, 3, 0, 5, 6, 7])
assert np.ptp(result.joints[:, 4, 0]) < 0.01

for name, *flags in (
    ["samples/walk.fbx"],
    ["examples/video/wham_output.pkl", "--fps=30"],
    ["examples/robot/motions/walk.csv", f"--robot={data}/examples/robot/g1.xml"],
):
    output = Path("cleaned", Path(name).name)
    subprocess.run([command, "clean", data / name, "-o", output, "-q", "--force", *flags], check=True)
    (take,) = json.loads(Path(f"{output}.contacts.json").read_text())["takes"]
    assert take["after"]["support"] < take["before"]["support"] / 4, (name, take["before"], take["after"])
    assert output.read_bytes() != (data / name).read_bytes()
    subprocess.run([command, "check", output, "-q", *flags], check=True)
print(f"The package cleans an FBX, a pickle and a robot in Python {sys.version.split()[0]}: {module.name}")
