"""The section that compares all techniques on the showcase."""
import tempfile

from programs import Json
from scenes import SHOWCASE
from study import Study
from tables import milliseconds, number, score_cell, table

SIZE = "640x360"
SETTINGS = ["render.samples=1"]


def measure(study: Study) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        return study.gnomon.mask_only("compare", SHOWCASE.file, SETTINGS, "--size", SIZE, "-o", folder)


def report(result: Json) -> list[str]:
    size = "x".join(map(str, result["size"]))
    heading = ["Technique", "With the mask", "Maps alone, stretched", "Hand-over", "Shimmer", "Frame", "Memory"]
    rows = ([f"`{name}`", score_cell(row), score_cell(row["stretched"]), number(row["hand_over"], 3),
             number(row["shimmer"], 4), milliseconds(row["frame_ms"]), f"{row['bytes'] / 1e6:.0f} MB"]
            for name, row in result["techniques"].items())
    return [f"`gnomon compare showcase --size {size} --set {SETTINGS[0]}`, on pages. Scores are error / leak / acne in "
            f"percent, against Gnomon's own ray tracer. The shadow distance is {result['max_distance']:.0f} m, and "
            f"{result['stretched_distance']:.0f} m when stretched. Frames are timed with the sun moving.",
            table(heading, rows)]
