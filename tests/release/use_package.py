"""Uses an installed wheel, with nothing but NumPy beside it. Its argument is the folder of samples."""

import re
import subprocess
import sys
from pathlib import Path

import footplant
import numpy as np

PLAIN_LINUX = {"libc", "libm", "libdl", "libpthread", "librt"}
command = Path(sys.executable).with_name("footplant")
(module,) = Path(footplant.__file__).parent.glob("_native*.so")
for binary in (command, module):
    needs = subprocess.run(["ldd", binary], capture_output=True, text=True, check=False).stdout
    assert set(re.findall(r"(lib[\w+]+)\S* =>", needs)) <= PLAIN_LINUX, needs

# Two legs that stand on the spot, under a root that drifts.
leg = np.array([[0.1, 0.9, 0], [0.1, 0.5, 0.05], [0.1, 0.08, 0], [0.1, 0.02, 0.13]])
pose = np.concatenate([[[0, 0.95, 0]], leg, leg * [-1, 1, 1]])
joints = pose + np.linspace(0, 0.15, 60)[:, None, None] * [1, 0, 0]
result = footplant.clean_joints(joints, fps=30, parents=[-1, 0, 1, 2, 3, 0, 5, 6, 7])
assert np.ptp(result.joints[:, 4, 0]) < 0.01

subprocess.run([command, "clean", Path(sys.argv[1]) / "walk.fbx", "-o", "from-wheel", "-q"], check=True)
subprocess.run([command, "check", "from-wheel", "-q"], check=True)
print(f"The wheel works in Python {sys.version.split()[0]}: {module.name}")
