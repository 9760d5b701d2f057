"""Packs the Blender extension around a build of footplant."""

from __future__ import annotations

import argparse
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def pack(program: Path, output: Path, licences: Path = ROOT / "LICENSE") -> None:
    source = ROOT / "integrations/blender"
    manifest = (source / "blender_manifest.toml").read_text(encoding="utf-8")
    platform = "windows-x64" if program.suffix == ".exe" else "linux-x64"
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("blender_manifest.toml", manifest.replace("linux-x64", platform))
        for module in sorted(source.glob("*.py")):
            archive.write(module, module.name)
        archive.write(program, f"bin/footplant{program.suffix}")
        archive.write(licences, "LICENSES.txt")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("licences", type=Path, nargs="?", default=ROOT / "LICENSE")
    pack(**vars(parser.parse_args()))
