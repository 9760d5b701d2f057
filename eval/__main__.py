"""Cleans the clips in FOLDER with footplant, measures the written files, and prints tables in Markdown."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from .catalogue import LIST, Catalogue, Clip, files_under, read_list
from .common import MALFORMED, ROOT, Unusable, reason
from .markdown import Table, marked_tables, with_tables
from .program import Program
from .tables import damaged, generated, laboratory, own, robots, stylised

OWN = "clips"
LISTED: dict[str, Callable[[Program, list[Clip]], Table]] = {
    "generated": generated.table,
    "video": laboratory.video_table,
    "steps": laboratory.steps_table,
    "damaged": damaged.feet_table,
    "floor": damaged.floor_table,
    "stylised": stylised.table,
    "robots": robots.table,
}
EPILOG = f"""The table `{OWN}` is for any clips. The others are those of docs/results.md, and need the files of
eval/clips.tsv. The exit code is 1 if nothing was measured or a table could not be made, and 2 for bad usage."""


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/eval", description=__doc__, epilog=EPILOG, allow_abbrev=False)
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="it is searched at any depth, and never written to")
    add("--program", type=Path, default=ROOT / "build/footplant", help="evaluate this footplant, and build none")
    add("--table", action="append", choices=[*LISTED, OWN], help="make only this table; may be repeated")
    add("--write", metavar="PAGE", type=Path, help="replace the marked tables in this page, such as docs/results.md")
    add("--fps", metavar="RATE", type=float, help="the frame rate of your own arrays and trajectories")
    add("--robot", metavar="MODEL", type=Path, help="your own clips are trajectories of this MJCF or URDF model")
    add("--mean", metavar="FILE", type=Path, help="the mean of your own normalised features, with its std beside it")
    options = parser.parse_args(arguments)
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder; give a folder of clips")
    if not (options.program.is_file() and os.access(options.program, os.X_OK)):
        parser.error(f"{options.program} is not a program; give --program the path of footplant")
    for file in (options.robot, options.mean):
        if file and not file.is_file():
            parser.error(f"there is no file {file}")
    if options.write:
        marked = marked_tables(options.write.read_text("utf-8")) if options.write.is_file() else []
        options.table = options.table or marked
        for name in options.table or ["NAME"]:
            if name not in marked or name not in (*LISTED, OWN):
                parser.error(
                    f"{options.write} has no place for a table; mark it with the lines "
                    f"<!-- table: {name} --> and <!-- end of table -->, where the name is one that --table takes"
                )
    return options


def say(message: str) -> None:
    print(message, file=sys.stderr)


def listed_table(name: str, program: Program, catalogue: Catalogue, must_be_whole: bool) -> Table:
    clips, missing = catalogue.clips(name), catalogue.missing(name)
    if not clips or (missing and must_be_whole):
        raise Unusable(f"the folder lacks {', '.join(missing)}; {LIST.relative_to(ROOT)} says where to get them")
    table = LISTED[name](program, clips)
    for file in catalogue.differing(name):
        say(f"note: {file} does not have the listed digest, so the table `{name}` may differ from the published one")
    return Table(table.heads, table.rows, [f"{file}: it is not in the folder" for file in missing])


def make_tables(options: argparse.Namespace, program: Program) -> Iterator[tuple[str, Table | None]]:
    """None for a table that could not be made."""
    folder = options.folder.resolve()
    files = files_under(folder)
    catalogue = Catalogue(read_list(), files)
    present = [name for name in LISTED if catalogue.clips(name)]
    if not options.table and (absent := [name for name in LISTED if name not in present]):
        say(f"note: the folder has none of the listed clips for these tables: {', '.join(absent)}")
    used = set()
    for name in (name for name in LISTED if name in (options.table or present)):
        try:
            yield name, listed_table(name, program, catalogue, must_be_whole=bool(options.write))
        except (Unusable, *MALFORMED) as error:
            say(f"error: the table `{name}` cannot be made: {reason(error)}")
            yield name, None
        else:
            used.update([] if catalogue.missing(name) else catalogue.files(name))
    if OWN in (options.table or [OWN]):
        rest = [file for file in files if file not in used]
        if options.robot:
            table = own.robot_table(program, folder, rest, options.fps, options.robot)
        else:
            table = own.table(program, folder, rest, options.fps, options.mean)
        if table.rows or table.skipped:
            yield OWN, table
        elif options.table or not present:
            kinds = own.TRAJECTORIES if options.robot else own.READ
            say(f"error: {options.folder} has no clips; the evaluation reads {', '.join(kinds)}")
            yield OWN, None


def main(arguments: list[str] | None = None) -> int:
    options = parse(arguments)
    tables: dict[str, Table] = {}
    failed = False
    with tempfile.TemporaryDirectory(prefix="footplant-eval-") as scratch:
        for name, table in make_tables(options, Program(options.program.resolve(), Path(scratch))):
            if table is None:
                failed = True
                continue
            print(table.section(name), flush=True)
            if table.rows:
                tables[name] = table
            elif options.table or not tables:
                say(f"error: no clip in {options.folder} could be measured; each is listed with its reason")
                failed = True
    if options.write and failed:
        say(f"error: {options.write} is left as it was")
    elif options.write:
        options.write.write_text(with_tables(options.write.read_text("utf-8"), tables), "utf-8")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
