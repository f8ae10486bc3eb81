"""Measures the manual's figures, and writes docs/figures.md and the table in README.md.

Sections that are not chosen keep their results, from docs/figures.json. docs/measurements.md has the methods.
"""
import argparse
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import page
from machine import describe_machine
from programs import BenchError, Gnomon, Json, find_peer
from scenes import ROOT, find_scenes
from sections import SECTIONS
from study import Study


def names(text: str) -> list[str]:
    return [name for name in text.split(",") if name]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 bench", description=__doc__)
    add = parser.add_argument
    add("scenes", nargs="?", type=Path, metavar="SCENES",
        help="a folder of outside scenes: NAME/NAME.toml, with NAME/reference/NAME.visibility.png")
    add("--sections", type=names, default=list(SECTIONS), metavar="A,B", help=f"default: {','.join(SECTIONS)}")
    add("--only", type=names, metavar="A,B", help="score only these scenes")
    add("--main", metavar="NAME", help="the scene that is timed; default: sponza if SCENES has it, or else showcase")
    add("--size", default="1920x1080", metavar="WxH",
        help="of the timed frames; default: %(default)s")
    add("--frames", type=int, default=5, metavar="N", help="timed frames for each figure; default: %(default)s")
    add("--gnomon", type=shlex.split, default=[str(ROOT / "build/gnomon")], metavar="COMMAND",
        help="default: build/gnomon")
    add("--blender", metavar="COMMAND", help="Blender 4.2 to 4.5; default: blender on the PATH; 'none' skips it")
    add("--godot", metavar="COMMAND", help="Godot 4; default: godot4 or godot on the PATH; 'none' skips it")
    add("--output", type=Path, metavar="DIR", help="write figures.md and figures.json here, and leave README.md alone")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"--sections: there is no section {unknown[0]}, only {', '.join(SECTIONS)}")
    return arguments


def save(results: Json, output: Path | None) -> None:
    folder = output or ROOT / "docs"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "figures.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    (folder / "figures.md").write_text(page.figures_page(results), encoding="utf-8")
    if output is None:
        readme = ROOT / "README.md"
        readme.write_text(page.with_headlines(readme.read_text(encoding="utf-8"), results), encoding="utf-8")


def main() -> None:
    arguments = parse_arguments()
    stored = (arguments.output or ROOT / "docs") / "figures.json"
    results: Json = json.loads(stored.read_text(encoding="utf-8")) if stored.exists() else {}
    if not arguments.sections:
        save(results, arguments.output)
        return
    scored, timed = find_scenes(arguments.scenes, arguments.only, arguments.main)
    study = Study(Gnomon(arguments.gnomon), scored, timed, arguments.size, arguments.frames,
                  find_peer("Blender", arguments.blender, ["blender"], r"Blender (4\.[2-5]\.\d+)"),
                  find_peer("Godot", arguments.godot, ["godot4", "godot"], r"^(4\.\d+(?:\.\d+)?)"))
    machine = describe_machine(study.gnomon)
    for name in arguments.sections:
        started = time.monotonic()
        measured = SECTIONS[name].measure(study)
        print(f"{name}: {'measured' if measured else 'skipped'} in {time.monotonic() - started:.0f} s", flush=True)
        if measured:
            results[name] = {"machine": machine, **measured}
            save(results, arguments.output)  # After each section, so that an interrupted run keeps its work.


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError, json.JSONDecodeError, subprocess.SubprocessError) as error:
        sys.exit(f"bench: {error}")
