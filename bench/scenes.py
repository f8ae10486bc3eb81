"""Finds the scenes to measure."""
import struct
from dataclasses import dataclass
from pathlib import Path

from programs import BenchError

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests/data/cases"


@dataclass(frozen=True)
class Scene:
    file: Path
    is_outside: bool = False

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def reference(self) -> Path:
        """The sun's visibility, path-traced by Cycles. Its alpha marks the judged pixels."""
        return self.file.parent / "reference" / f"{self.name}.visibility.png"

    def reference_size(self) -> str:
        width, height = struct.unpack_from(">II", self.reference.read_bytes(), 16)  # In the PNG's first chunk.
        return f"{width}x{height}"


SHOWCASE = Scene(ROOT / "assets/showcase.toml")


def outside_scenes(folder: Path) -> list[Scene]:
    scenes = [Scene(file.resolve(), True) for file in sorted(folder.glob("*/*.toml")) if file.stem == file.parent.name]
    if not scenes:
        raise BenchError(f"{folder}: it has no scene NAME/NAME.toml")
    for scene in scenes:
        if not scene.reference.exists():
            print(f"{scene.name}: not scored, since there is no {scene.reference}")
    return scenes


def find_scenes(folder: Path | None, only: list[str] | None, main: str | None) -> tuple[list[Scene], Scene]:
    """Returns the scenes to score, and the one to time."""
    scenes = [*(outside_scenes(folder) if folder else []), *map(Scene, sorted(CASES.glob("*.toml"))), SHOWCASE]
    by_name = {scene.name: scene for scene in scenes}
    if len(by_name) < len(scenes):
        raise BenchError(f"{folder}: one of its scenes has the name of a test case or of the showcase")
    main = main or ("sponza" if "sponza" in by_name else SHOWCASE.name)
    for name in [main, *(only or [])]:
        if name not in by_name:
            raise BenchError(f"there is no scene {name}, only {', '.join(by_name)}")
    return [scene for scene in scenes if scene.reference.exists() and (not only or scene.name in only)], by_name[main]
