"""Tests scripts/survey-models. GNOMON names the program."""
import json
import os
import runpy
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/survey-models"
FLOOR = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\n"
ROOF = "v -2 2 0\nv -2 2 2\nv 0 2 2\nv 0 2 0\nf 5 6 7 8\n"


def shadow(left: int, right: int, value: float = 0) -> NDArray[np.float64]:
    """A lit picture with a shadow over these columns, in rows 5 to 14."""
    picture = np.ones((20, 30, 3))
    picture[5:15, left:right] = value
    return picture


class Patches(unittest.TestCase):
    worst_patch = staticmethod(runpy.run_path(str(SCRIPT))["worst_patch"])

    def patch(self, seen: NDArray[np.float64], truth: NDArray[np.float64], judged_from: int = 0) -> Any:
        judged = np.zeros((20, 30), dtype=bool)
        judged[:, judged_from:] = True
        patch = self.worst_patch(seen, truth, judged)
        return patch and (patch.pixels, patch.crop, patch.too)

    def test_a_shifted_or_blurred_edge_is_no_patch(self) -> None:
        self.assertIsNone(self.patch(shadow(6, 16), shadow(5, 15)))
        self.assertIsNone(self.patch(shadow(5, 15) / 2 + shadow(6, 14) / 2, shadow(5, 15)))

    def test_an_edge_that_is_further_off_is_one(self) -> None:
        # Of the 3 by 10 pixels, the two inner corners lie beside an edge in both pictures.
        self.assertEqual(self.patch(shadow(5, 18), shadow(5, 15)), (28, [15, 5, 3, 10], "dark"))

    def test_a_missing_thin_shadow_and_a_thin_leak_are_patches(self) -> None:
        self.assertEqual(self.patch(shadow(0, 0), shadow(8, 9)), (10, [8, 5, 1, 10], "bright"))
        self.assertEqual(self.patch(1 - shadow(8, 9), 1 - shadow(0, 0)), (10, [8, 5, 1, 10], "bright"))

    def test_only_errors_above_the_threshold_count(self) -> None:
        self.assertIsNone(self.patch(shadow(5, 15, 0.35), shadow(5, 15)))
        self.assertIsNotNone(self.patch(shadow(5, 15, 0.45), shadow(5, 15)))

    def test_the_largest_judged_patch_is_taken(self) -> None:
        truth = shadow(2, 8) * shadow(20, 23)
        self.assertEqual(self.patch(shadow(0, 0), truth), (60, [2, 5, 6, 10], "bright"))
        self.assertEqual(self.patch(shadow(0, 0), truth, judged_from=7), (30, [20, 5, 3, 10], "bright"))


class Survey(unittest.TestCase):
    cache: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.cache = cls.enterClassContext(tempfile.TemporaryDirectory())

    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.models, self.output = folder / "my models", folder / "out"
        self.models.mkdir()

    def survey(self, *options: str) -> subprocess.CompletedProcess[str]:
        command: list[str | Path] = [SCRIPT, self.models, "-o", self.output, "--gnomon", os.environ["GNOMON"],
                                     "--size", "160x90", "--set", "bake.samples=1", "--set", "bake.bounces=0"]
        return subprocess.run([*command, *options], capture_output=True, text=True,
                              env={**os.environ, "XDG_CACHE_HOME": self.cache})

    def results(self, *options: str) -> Any:
        done = self.survey(*options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads((self.output / "survey.json").read_text())["models"]

    def written(self) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in self.output.iterdir()}

    def test_a_right_picture_has_no_patch_and_keeps_its_warning(self) -> None:
        (self.models / "Café.OBJ").write_text("mtllib lost.mtl\n" + FLOOR + ROOF)
        [result] = self.results()
        self.assertEqual((result["model"], result["maps"]["patch"], result["mask"]["patch"]), ("Café.OBJ", None, None))
        self.assertLess(max(result["maps"]["error"], result["mask"]["error"]), 1)
        [warning] = result["warnings"]
        self.assertIn("lost.mtl", warning)

    def test_a_lost_shadow_is_marked_and_the_worst_comes_first(self) -> None:
        for name, text in (("a-floor.obj", FLOOR), ("b-roof.obj", FLOOR + ROOF), ("c-broken.glb", "glTF")):
            (self.models / name).write_text(text)
        broken, roof, floor = self.results("--set", "shadow.depth_bias=1000")
        self.assertIn("c-broken.glb", broken["failure"])
        self.assertEqual((floor["model"], floor["maps"]["patch"], roof["mask"]["patch"]), ("a-floor.obj", None, None))
        with Image.open(self.output / roof["picture"]) as picture:
            _, truth, maps, _ = np.hsplit(np.asarray(picture), 4)
        shadowed = int((truth[..., 0] < 153).sum())  # With no shadow drawn, these are wrong by over 0.4.
        self.assertGreater(shadowed, 50)
        self.assertAlmostEqual(roof["maps"]["patch"]["pixels"], shadowed, delta=0.1 * shadowed)
        x, y, _, _ = roof["maps"]["patch"]["crop"]
        self.assertEqual(list(maps[y - 3, x - 3]), [255, 208, 32])
        with Image.open(self.output / "sheet-01.png") as sheet:
            self.assertEqual(sheet.width, 1600)

    def test_the_mask_is_judged_apart_from_the_maps(self) -> None:
        (self.models / "roof.obj").write_text(FLOOR + ROOF)
        [result] = self.results("--set", "bake.texels_per_metre=0.25", "--set", "bake.mask_detail=1")
        self.assertIsNone(result["maps"]["patch"])
        self.assertGreater(result["mask"]["patch"]["pixels"], 20)

    def test_a_hint_is_listed(self) -> None:
        (self.models / "z-up.obj").write_text("v -4 -4 0\nv 4 -4 0\nv 0 4 1\nf 1 2 3\n")
        [hint] = self.results()[0]["warnings"]
        self.assertIn("Z-up", hint)

    def test_a_slow_model_is_listed(self) -> None:
        (self.models / "floor.obj").write_text(FLOOR)
        self.assertIn("timed out", self.results("--timeout", "0")[0]["failure"])

    def test_it_replaces_only_its_own_files(self) -> None:
        for index in range(9):
            (self.models / f"{index}.glb").write_text("glTF")
        self.results()
        (self.models / "8.glb").unlink()
        (self.output / "sheet-kept.png").write_bytes(self.written()["sheet-02.png"])
        Image.new("RGB", (1, 1)).save(self.output / "sheet-03.png")
        self.assertEqual(len(self.results()), 8)
        self.assertEqual(sorted(self.written()), ["sheet-01.png", "sheet-03.png", "sheet-kept.png", "survey.json"])
        for name in ("survey.json", "sheet-01.png", "model-001.png"):
            (self.output / name).write_text("{}")
            before, done = self.written(), self.survey()
            self.assertEqual((done.returncode, self.written()), (1, before))
            self.assertIn(name, done.stderr)
            (self.output / name).unlink()


if __name__ == "__main__":
    unittest.main()
