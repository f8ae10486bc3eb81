"""The section that scores and times the fog's prefiltered moments against the ray march."""
import tempfile
import tomllib
from pathlib import Path

from programs import Json, set_options
from scenes import CASES, ROOT, SHOWCASE, Scene
from study import Study
from tables import milliseconds, number, table

SCORED_SIZE = "480x270"
DENSITY = 0.02
STEPS = (8, 16, 24, 32, 48, 64, 96, 128)
ARCADE = Scene(ROOT / "assets/arcade.toml")
# The fog has maps of its own. Without the sun's others, the frames that are subtracted are short and steady.
TIMED_SETTINGS = ["render.samples=1", "shadow.technique=off"]
# Places among casters. From these scenes' own cameras, the fog towards the sun is all lit or all dark.
EYES = {"sponza": [-2, 1.7, 0.9], "showcase": [-10.5, 1.5, 9], "avenue": [3, 1.2, -9], "arcade": [2.4, 1.4, -10]}


def cameras_of(scene: Scene) -> dict[str, list[str]]:
    """The first camera as it is, facing the sun, and level at a right angle to the sun."""
    tables = tomllib.loads(scene.file.read_text(encoding="utf-8"))
    position, target = tables["camera"][0]["position"], tables["camera"][0]["target"]
    x, y, z = tables["light"][0]["direction"]
    side = 1 if z * (target[0] - position[0]) > x * (target[2] - position[2]) else -1
    eye = EYES.get(scene.name, position)
    cameras: dict[str, list[str]] = {"own": []}
    for name, look in {"towards": (-x, -y, -z), "across": (side * z, 0, -side * x)}.items():
        cameras[name] = [f"camera.0.position={eye}", f"camera.0.target={[a + b for a, b in zip(eye, look)]}"]
    return cameras


def march(steps: int) -> list[str]:
    return ["fog.technique=march", f"fog.steps={steps}"]


def score_view(study: Study, scene: Scene, settings: list[str], folder: Path) -> Json:
    """The moments' error, and the fewest steps with which the march is no worse."""
    def render(view: str, more: list[str]) -> Path:
        picture = folder / f"{view}.exr"
        study.gnomon.json("render", scene.file, *set_options([*settings, *more]), "--view", view,
                          "--size", SCORED_SIZE, "-o", picture)
        return picture

    truth = render("fog-reference", [])
    error = study.gnomon.score(render("fog", []), truth)["error"]
    for steps in STEPS:
        march_error = study.gnomon.score(render("fog", march(steps)), truth)["error"]
        if march_error <= error:
            break
    return {"error": error, "steps": steps, "march_error": march_error}


def time_view(study: Study, scene: Scene, settings: list[str], steps: int) -> Json:
    variants: dict[str, list[str]] = {"clear_ms": ["fog.density=0"], "moments_ms": [], "march_ms": march(steps)}
    return {name: study.gnomon.mask_only("bench", scene.file, [*TIMED_SETTINGS, *settings, *more], "--size", study.size,
                                         "--motion", "camera", "--frames", str(study.frames))["frame_ms"]
            for name, more in variants.items()}


def measure(study: Study) -> Json:
    rows = []
    for scene in dict.fromkeys([study.timed, SHOWCASE, Scene(CASES / "avenue.toml"), ARCADE]):
        for view, camera in cameras_of(scene).items():
            settings = [*camera, *([] if scene == ARCADE else [f"fog.density={DENSITY}"])]
            with tempfile.TemporaryDirectory() as folder:
                row = score_view(study, scene, settings, Path(folder))
            if view != "own":
                row |= time_view(study, scene, settings, row["steps"])
            rows.append({"scene": scene.name, "view": view, **row})
            print(f"  {rows[-1]}", flush=True)
    return {"size": study.size, "rows": rows}


def cost_cells(row: Json) -> list[str]:
    moments, marched = (row[key] - row["clear_ms"] for key in ("moments_ms", "march_ms"))
    return [row["scene"], row["view"], milliseconds(row["clear_ms"]), milliseconds(moments), milliseconds(marched),
            number(moments / marched if marched > 0 else None)]


def report(result: Json) -> list[str]:
    return [f"The error of the `fog` view against `fog-reference`, in percent, at {SCORED_SIZE}. The density is "
            f"{DENSITY} per metre, or the arcade's own. After the scene's own camera, one stands among the casters and "
            "looks towards the sun and across it. The march has the fewest steps that match the moments' error, out of "
            f"{', '.join(map(str, STEPS))}.",
            table(["Scene", "View", "`moments`", "`march`", "Steps"],
                  ([row["scene"], row["view"], number(row["error"]), number(row["march_error"]), str(row["steps"])]
                   for row in result["rows"])),
            f"What each adds to the median {result['size']} frame while the camera moves, with "
            f"`{'` and `'.join(TIMED_SETTINGS)}`.",
            table(["Scene", "View", "With no fog", "`moments` adds", "`march` adds", "Ratio"],
                  (cost_cells(row) for row in result["rows"] if "clear_ms" in row))]
