"""Runs Gnomon, and finds its peers."""
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# These settings change only the lightmap's RGB, so the shadowmask is that of a full bake. Every section but `bake`
# uses them, and so shares one cached bake for each scene.
MASK_ONLY = ("bake.samples=1", "bake.bounces=0", "bake.denoiser=none")


class BenchError(Exception):
    """A failure that one line explains."""


def run(command: Sequence[str | Path], environment: Mapping[str, str] | None = None,
        timeout: float | None = None) -> str:
    """Returns the standard output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", timeout=timeout,
                          env={**os.environ, **(environment or {})})
    if done.returncode != 0:
        last_line = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        raise BenchError(f"{shlex.join(words)}: exit status {done.returncode}: {last_line}")
    return done.stdout


def set_options(settings: Sequence[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


@dataclass(frozen=True)
class Gnomon:
    command: list[str]

    def json(self, *arguments: str | Path, environment: Mapping[str, str] | None = None) -> Json:
        result: Json = json.loads(run([*self.command, *arguments, "--json"], environment))
        return result

    def mask_only(self, command: str, scene: Path, settings: Sequence[str], *options: str | Path) -> Json:
        """Runs a command on a scene, with the cheap bake."""
        return self.json(command, scene, *set_options([*MASK_ONLY, *settings]), *options)

    def score(self, picture: Path, reference: Path) -> Json:
        figures = self.json("diff", picture, reference)
        return {key: figures[key] for key in ("error", "leak", "acne")}

    def score_visibility(self, scene: Path, settings: Sequence[str], size: str, reference: Path) -> Json:
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder) / "visibility.png"
            self.mask_only("render", scene, settings, "--view", "visibility", "--size", size, "-o", picture)
            return self.score(picture, reference)


@dataclass(frozen=True)
class Peer:
    command: list[str]
    version: str


def find_peer(name: str, option: str | None, programs: Sequence[str], version_pattern: str) -> Peer | None:
    """`option` is the user's command for it. The pattern's group matches the versions that can be used."""
    on_path = [path for program in programs if (path := shutil.which(program))]
    command = shlex.split(option) if option else on_path[:1]
    if option == "none" or not command:
        print(f"{name}: skipped; --{name.lower()} COMMAND says how to run it")
        return None
    version = re.search(version_pattern, run([*command, "--version"]), re.MULTILINE)
    if version is None:
        print(f"{name}: skipped, since {shlex.join(command)} is not a version that --help names")
        return None
    return Peer(command, version[1])
