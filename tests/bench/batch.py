"""Times the Python package on a batch. Its arguments are the folder of the package, and where to save the batch."""

from __future__ import annotations

import importlib
import sys
import time
from pathlib import Path

import numpy as np

CLIPS, FRAMES, FPS = 1000, 196, 30

sys.path += [sys.argv[1], *(str(Path(__file__).parents[2] / folder) for folder in ("scripts", "tests/arrays"))]
footplant, bodies = (importlib.import_module(name) for name in ("footplant", "bodies"))
walk = bodies.joints()
there_and_back = np.concatenate([walk, walk[-2:0:-1]])
batch = there_and_back[(np.arange(CLIPS)[:, None] + np.arange(FRAMES)) % len(there_and_back)].astype(np.float32)
np.save(sys.argv[2], batch)
start = time.process_time()
footplant.clean_joints(batch, fps=FPS, jobs=1)
print("python", time.process_time() - start)
