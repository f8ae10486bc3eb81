"""The section that compares glossy scenes with Cycles."""
import tempfile
from pathlib import Path

import peers
from programs import Json, set_options
from scenes import ROOT
from study import Study
from tables import number, table

SCENES = ("spheres", "gallery")
SIZE = "320x180"
SAMPLES = 512


def errors_of(study: Study, scene: Path, reference: Path) -> Json:
    errors = {}
    for name, reflections in (("with", "true"), ("without", "false")):
        picture = reference.with_stem(name)
        study.gnomon.json("render", scene, *set_options([f"bake.reflections={reflections}"]), "--size", SIZE,
                          "-o", picture)
        errors[name] = study.gnomon.score(picture, reference)["error"]
    return errors


def measure(study: Study) -> Json | None:
    if study.blender is None:
        return None
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in SCENES:
            scene, reference = ROOT / "assets" / f"{name}.toml", Path(folder) / "cycles.exr"
            peers.run_in_blender(study.blender, "radiance.py", str(SAMPLES), scene, SIZE, reference)
            rows[name] = errors_of(study, scene, reference)
    return {"version": study.blender.version, "scenes": rows}


def report(result: Json) -> list[str]:
    rows = [[f"`{name}`", number(row["with"]), number(row["without"])] for name, row in result["scenes"].items()]
    return [f"The mean absolute difference in linear radiance from Cycles {result['version']}, in percent of white, on "
            f"two bundled scenes at {SIZE} and default settings. Cycles has {SAMPLES} samples, and its noise counts.",
            table(["Scene", "With reflection probes", "With `bake.reflections = false`"], rows)]
