"""Writes the bundled scenes with their models, textures and sky. Every run gives the same files."""
import argparse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gltf import glb
from scene_file import scene_text
from scenes import all_scenes
from sky import sky_file
from textures import texture_files


def scene_files() -> Iterator[tuple[str, bytes]]:
    for scene in all_scenes():
        yield f"{scene.name}.toml", scene_text(scene).encode()
        for model in scene.models:
            yield f"models/{model.name}.glb", glb(model)


PARTS: dict[str, Callable[[], Iterable[tuple[str, bytes]]]] = {
    "scenes": scene_files,
    "textures": lambda: ((f"models/textures/{name}", data) for name, data in texture_files()),
    "sky": lambda: [("evening.hdr", sky_file())],
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 scripts/showcase", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="remake one part")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).resolve().parents[2] / "assets")
    arguments = parser.parse_args()
    total = 0
    for part in [arguments.only] if arguments.only else PARTS:
        for name, data in PARTS[part]():
            path = arguments.output / name
            path.parent.mkdir(parents=True, exist_ok=True)
            total += path.write_bytes(data)
    print(f"Wrote {total / 1e6:.1f} MB to {arguments.output}")


if __name__ == "__main__":
    main()
