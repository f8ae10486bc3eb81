"""Renders the sun's visibility in Blender, as a linear grey PNG: the picture with shadows over the one without.

    blender --background --python visibility.py -- cycles|eevee SAMPLES SCENE.toml WxH OUT.png [SCENE.toml ...]

Cycles' picture is a reference for `gnomon diff`: its alpha marks the judged pixels.
"""
import struct
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy

sys.path.insert(0, str(Path(__file__).parent))
from load_scene import load_scene  # noqa: E402

# A judged pixel is filled by one surface that is turned to the sun. These match src/measure/truth.cpp.
LEAST_COVERAGE = 0.999
LEAST_COSINE = 0.1
LEAST_NORMAL_LENGTH = 0.97


def read_exr(path: str) -> Any:
    """As RGBA, with the top row first."""
    image = bpy.data.images.load(path)
    return numpy.array(image.pixels[:], numpy.float32).reshape(image.size[1], image.size[0], 4)[::-1]


def render() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.render.filepath = f"{folder}/picture.exr"
        bpy.ops.render.render(write_still=True)
        return read_exr(f"{folder}/picture.exr")


def render_with_normals() -> tuple[Any, Any]:
    scene = bpy.context.scene
    scene.view_layers[0].use_pass_normal = scene.use_nodes = True
    tree = scene.node_tree
    with tempfile.TemporaryDirectory() as folder:
        output = tree.nodes.new("CompositorNodeOutputFile")
        output.base_path, output.format.file_format, output.format.color_depth = folder, "OPEN_EXR", "32"
        output.file_slots.clear()
        tree.links.new(tree.nodes["Render Layers"].outputs["Normal"], output.file_slots.new("normal"))
        return render(), read_exr(f"{folder}/normal{scene.frame_current:04}.exr")


def write_png(path: Path, grey: Any, alpha: Any) -> None:
    """Blender's own writer would apply a transfer curve."""
    pixels: Any = numpy.round(numpy.stack([grey, alpha], -1) * 255).astype(numpy.uint8)
    bits, grey_with_alpha = 8, 4
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", grey.shape[1], grey.shape[0], bits, grey_with_alpha, 0, 0, 0),
              b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels), 9), b"IEND"]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))


def write_visibility(engine: str, samples: int, scene_file: Path, size: str, output: Path) -> None:
    sun = load_scene(scene_file, white=True)
    scene = bpy.context.scene
    scene.render.engine = {"cycles": "CYCLES", "eevee": "BLENDER_EEVEE_NEXT"}[engine]
    scene.render.resolution_x, scene.render.resolution_y = map(int, size.split("x"))
    scene.render.film_transparent, scene.render.filter_size = True, 1
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.max_bounces = 0
    shadowed = render()[..., 0]
    sun.use_shadow = False
    if engine == "cycles":
        unshadowed, normals = render_with_normals()
        judged = ((unshadowed[..., 3] > LEAST_COVERAGE) & (unshadowed[..., 0] > LEAST_COSINE) &
                  ((normals[..., :3] ** 2).sum(-1) > LEAST_NORMAL_LENGTH ** 2))
    else:
        unshadowed, judged = render(), numpy.ones(shadowed.shape)
    write_png(output, numpy.clip(shadowed / numpy.maximum(unshadowed[..., 0], 1e-6), 0, 1), judged)


def main() -> None:
    engine, samples, *jobs = sys.argv[sys.argv.index("--") + 1:]
    for scene_file, size, output in zip(jobs[::3], jobs[1::3], jobs[2::3]):
        write_visibility(engine, int(samples), Path(scene_file), size, Path(output))


if __name__ == "__main__":
    main()
