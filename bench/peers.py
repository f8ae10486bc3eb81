"""Runs Blender and Godot on Gnomon's scenes."""
import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

from programs import BenchError, Json, Peer, run
from scenes import Scene

HERE = Path(__file__).resolve().parent
GODOT_TIMEOUT_SECONDS = 900  # After an error in its script, Godot runs on for ever.

# Godot divides its directional shadow map into four cascades.
GODOT_PROJECT = """config_version=5
[display]
window/size/viewport_width={}
window/size/viewport_height={}
window/vsync/vsync_mode=0
[rendering]
lights_and_shadows/directional_shadow/size=2048
textures/default_filters/anisotropic_filtering_level=0
"""


def run_in_blender(blender: Peer, script: str, *arguments: str | Path) -> None:
    run([*blender.command, "--background", "--factory-startup", "--python-exit-code", "1",
         "--python", HERE / "blender" / script, "--", *arguments])


def eevee_visibility(blender: Peer, scenes: Sequence[Scene], samples: int, folder: Path) -> list[Path]:
    """One process renders them all, since Eevee takes long to compile its shaders."""
    pictures = [folder / f"{scene.name}.png" for scene in scenes]
    jobs = [str(word) for scene, picture in zip(scenes, pictures)
            for word in (scene.file, scene.reference_size(), picture)]
    run_in_blender(blender, "visibility.py", "eevee", str(samples), *jobs)
    return pictures


def cycles_bake(blender: Peer, scene: Scene, samples: int, bounces: int) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "times.json"
        run_in_blender(blender, "time_bake.py", scene.file, str(samples), str(bounces), output)
        return {"version": blender.version, **json.loads(output.read_text(encoding="utf-8"))}


def virtual_display(size: str) -> list[str]:
    """What to put before a command that needs a window."""
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return []
    return ["xvfb-run", "--auto-servernum", f"--server-args=-screen 0 {size}x24"]


def godot_frame_times(godot: Peer, exported_scene: Path, size: str, frames: int) -> Json:
    """`exported_scene` is from `gnomon bake -o`, so it names every key, and its models are glTF."""
    scene = tomllib.loads(exported_scene.read_text(encoding="utf-8"))
    job = {"files": [str(exported_scene.parent / model["file"]) for model in scene["model"]],
           "camera": scene["camera"][0], "sun": scene["light"][0], "frames": frames,
           "shadow_distance": scene["shadow"]["max_distance"]}
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "project.godot").write_text(GODOT_PROJECT.format(*size.split("x")), encoding="utf-8")
        (project / "job.json").write_text(json.dumps(job), encoding="utf-8")
        shutil.copy(HERE / "time_frames.gd", project)
        output = run([*virtual_display(size), *godot.command, "--audio-driver", "Dummy", "--path", project,
                      "--rendering-method", "gl_compatibility", "--script", "time_frames.gd"],
                     timeout=GODOT_TIMEOUT_SECONDS)
    result = re.search(r"^RESULT (.+)", output, re.MULTILINE)
    if result is None:
        raise BenchError("Godot ended without timing any frames")
    return {"version": godot.version, **json.loads(result[1])}
