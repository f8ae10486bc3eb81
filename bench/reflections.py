"""The section that compares glossy scenes with Cycles."""
import tempfile
import tomllib
from pathlib import Path

import peers
from programs import Json, Peer, set_options
from scenes import ROOT
from study import Study
from tables import number, table

SCENES = ("spheres", "gallery")
SIZE = "320x180"
USUAL_BOUNCES = 3  # What "auto" gives these scenes, which have no white room.
SAMPLES = 512


def errors_of(study: Study, blender: Peer, scene: Path, folder: Path) -> Json:
    pictures = {"with": folder / "with.exr", "without": folder / "without.exr"}
    for picture, reflections in zip(pictures.values(), ("true", "false")):
        study.gnomon.json("render", scene, *set_options([f"bake.reflections={reflections}"]), "--size", SIZE,
                          "-o", picture)
    bounces = tomllib.loads(scene.read_text(encoding="utf-8")).get("bake", {}).get("bounces", USUAL_BOUNCES)
    reference = folder / "cycles.exr"
    peers.run_in_blender(blender, "radiance.py", str(SAMPLES), str(bounces), scene, SIZE, reference)
    return {name: study.gnomon.score(picture, reference)["error"] for name, picture in pictures.items()}


def measure(study: Study) -> Json | None:
    if study.blender is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        rows = {name: errors_of(study, study.blender, ROOT / "assets" / f"{name}.toml", Path(folder))
                for name in SCENES}
    return {"version": study.blender.version, "scenes": rows}


def report(result: Json) -> list[str]:
    rows = [[f"`{name}`", number(row["with"]), number(row["without"])] for name, row in result["scenes"].items()]
    return [f"The mean absolute difference in linear radiance from Cycles {result['version']}, in percent of white, on "
            f"two bundled scenes at {SIZE} and default settings. Cycles has {SAMPLES} samples, and its noise counts.",
            table(["Scene", "With reflection probes", "With `bake.reflections = false`"], rows)]
