"""Saves a batch of clips cut from a walk. Given the folder of the Python package, it also times that on the batch."""

from __future__ import annotations

import argparse
import importlib
import sys
import time
from pathlib import Path

import numpy as np

FPS = 30

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", type=Path)
parser.add_argument("samples", type=int)
parser.add_argument("frames", type=int)
parser.add_argument("package", nargs="?")
arguments = parser.parse_args()

sys.path += [str(Path(__file__).parents[2] / folder) for folder in ("scripts", "tests/arrays")]
walk = importlib.import_module("bodies").joints().astype(np.float32)
there_and_back = np.concatenate([walk, walk[-2:0:-1]])
batch = there_and_back[(np.arange(arguments.samples)[:, None] + np.arange(arguments.frames)) % len(there_and_back)]
np.save(arguments.file, batch)
if arguments.package:
    sys.path.append(arguments.package)
    footplant = importlib.import_module("footplant")
    start = time.process_time()
    footplant.clean_joints(batch, fps=FPS, jobs=1)
    print("python", time.process_time() - start)
