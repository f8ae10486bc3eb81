"""Prints the translation units that clang-tidy must check to cover the given sources, the largest first.

Usage: tidy_units.py BUILD_FOLDER SOURCE...

Most sources are compiled as one unit for each folder. Checking those units parses the libraries' headers once for each
folder, not once for each file. It is an error if a source is in no unit.
"""
import json
import re
import sys
from pathlib import Path


def sources_in(unit: Path) -> set[Path]:
    if unit.parent.name != "Unity":
        return {unit.resolve()}
    return {Path(name).resolve() for name in re.findall(r'#include "(.+)"', unit.read_text(encoding="utf-8"))}


def units_covering(build: Path, sources: set[Path]) -> list[Path]:
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    contents = {Path(command["file"]): sources_in(Path(command["file"])) & sources for command in commands}
    if left_out := sources.difference(*contents.values()):
        sys.exit("the build does not compile " + ", ".join(map(str, sorted(left_out))))
    units = [unit for unit in contents if contents[unit]]
    return sorted(units, key=lambda unit: -sum(source.stat().st_size for source in contents[unit]))


if __name__ == "__main__":
    print(*units_covering(Path(sys.argv[1]), {Path(name).resolve() for name in sys.argv[2:]}), sep="\n")
