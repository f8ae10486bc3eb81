"""The sections that score visibility against Cycles' pictures."""
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import peers
from programs import Json
from scenes import Scene
from study import Study
from tables import score_cell, table

DEFAULTS = {
    "msm": ["shadow.technique=msm", "shadow.layout=pages"],
    "msm-soft": ["shadow.technique=msm-soft", "shadow.layout=pages"],
    "msm@cascades": ["shadow.technique=msm", "shadow.layout=cascades"],
}
ENDLESS_METRES = 10000  # Past every surface of the scenes, so that no shadow fades.
MAPS_ALONE = {
    name: [f"shadow.technique={name}", "shadow.layout=pages", "shadowmask.mode=off",
           f"shadow.max_distance={ENDLESS_METRES}"]
    for name in ("msm", "pcf")
}
EEVEE_SAMPLES = 8


def score_scenes(study: Study, scenes: Sequence[Scene], variants: Mapping[str, list[str]]) -> Json | None:
    rows: Json = {}
    for scene in scenes:
        size = scene.reference_size()
        scores = {name: study.gnomon.score_visibility(scene.file, settings, size, scene.reference)
                  for name, settings in variants.items()}
        rows[scene.name] = {"size": size, "outside": scene.is_outside, **scores}
        print(f"  {scene.name}: {'; '.join(map(score_cell, scores.values()))}", flush=True)
    return {"scenes": rows} if rows else None


def scores_table(result: Json, variants: Mapping[str, list[str]]) -> str:
    return table(["Scene", "Size", *(f"`{name}`" for name in variants)],
                 ([name, row["size"], *(score_cell(row[variant]) for variant in variants)]
                  for name, row in result["scenes"].items()))


def measure_defaults(study: Study) -> Json | None:
    return score_scenes(study, study.scored, DEFAULTS)


def report_defaults(result: Json) -> list[str]:
    return ["Error / leak / acne in percent: `gnomon render SCENE --view visibility`, then `gnomon diff` against "
            "Cycles' path-traced picture. The shadowmask is on, and the settings are the defaults with the scene's own "
            "shadow distance and texel density. `msm@cascades` has `shadow.layout=cascades`; the others use pages.",
            scores_table(result, DEFAULTS)]


def measure_maps_alone(study: Study) -> Json | None:
    return score_scenes(study, study.real_scenes(), MAPS_ALONE)


def report_maps_alone(result: Json) -> list[str]:
    return ["Error / leak / acne in percent, against Cycles. With `shadowmask.mode=off` and "
            f"`shadow.max_distance={ENDLESS_METRES}`, the shadow maps draw every shadow. Both techniques use pages, "
            "with the default detail and blur, and each has its own default biases.",
            scores_table(result, MAPS_ALONE)]


def measure_eevee(study: Study) -> Json | None:
    scenes = study.real_scenes()
    if study.blender is None or not scenes:
        return None
    with tempfile.TemporaryDirectory() as folder:
        pictures = peers.eevee_visibility(study.blender, scenes, EEVEE_SAMPLES, Path(folder))
        scores = {scene.name: study.gnomon.score(picture, scene.reference) for scene, picture in zip(scenes, pictures)}
    return {"version": study.blender.version, "samples": EEVEE_SAMPLES, "scenes": scores}


def report_eevee(result: Json) -> list[str]:
    return [f"Error / leak / acne in percent, against the same pictures from Cycles. Blender {result['version']} has "
            f"its default shadow settings and no distance limit, and averages {result['samples']} samples. Its "
            "visibility is a render of white surfaces with shadows, divided by one without.",
            table(["Scene", "Eevee Next"], ([name, score_cell(score)] for name, score in result["scenes"].items()))]
