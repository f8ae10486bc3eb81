"""Tests that the checks refuse what they should. Run: python3 -m unittest discover -s scripts/checks"""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


class Checks(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def check(self, script: str, *arguments: Path) -> tuple[int, str]:
        """The exit status and all that was printed."""
        done = subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], capture_output=True,
                              text=True)
        return done.returncode, (done.stdout + done.stderr).replace(f"{self.folder}/", "").strip()

    def test_includes_may_point_down(self) -> None:
        self.write("render/shadows/a.cpp", '#include "gl/a.h"\n#include "render/a.h"\n#include <glm/glm.hpp>\n')
        self.write("main.cpp", '#include "cli/a.h"\n#include "viewer/a.h"\n')
        self.assertEqual(self.check("includes.py", self.folder), (0, ""))

    def test_wrong_includes_are_refused(self) -> None:
        for folder, other in [("core", "scene"), ("bake", "gl"), ("bake", "render"), ("render", "trace"),
                              ("render", "bake"), ("render", "io"), ("viewer", "cli"), ("cli", "viewer")]:
            for header in (f'"{other}/a.h"', f"<{other}/a.h>", f'"../../{other}/a.h"'):
                path = self.write(f"{folder}/deep/a.h", f"#pragma once\n#include {header}\n")
                self.assertEqual(self.check("includes.py", self.folder),
                                 (1, f"{folder}/deep/a.h:2: {folder} must not include {other}"))
                path.unlink()

    def test_a_new_folder_needs_a_place(self) -> None:
        self.write("audio/a.cpp", "")
        self.assertEqual(self.check("includes.py", self.folder)[0], 1)

    def test_tidy_covers_every_source_or_fails(self) -> None:
        first, second, alone, forgotten = (self.write(f"{name}.cpp", "int a;") for name in "abcd")
        unit = self.write("Unity/unit.cxx", f'#include "{first}"\n#include "{second}"\n')
        self.write("compile_commands.json", json.dumps([{"file": str(each)} for each in (alone, unit, "made.cpp")]))
        self.assertEqual(self.check("tidy_units.py", self.folder, first, second, alone), (0, "Unity/unit.cxx\nc.cpp"))
        self.assertEqual(self.check("tidy_units.py", self.folder, first, forgotten),
                         (1, "the build does not compile d.cpp"))

    def test_unused_using_declarations_are_refused(self) -> None:
        source = self.write("a.cpp", "using a::Used, a::Idle;\nusing Base::Base;\nUsed x = a::Idle();  // Idle\n")
        self.assertEqual(self.check("unused_using.py", source), (1, "a.cpp: `using a::Idle` is unused"))
