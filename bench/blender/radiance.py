"""Path-traces a scene with its materials as they are, and writes the radiance as an EXR.

    blender --background --python radiance.py -- SAMPLES BOUNCES SCENE.toml WxH OUT.exr
"""
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from load_scene import load_scene  # noqa: E402


def main() -> None:
    samples, bounces, scene_file, size, output = sys.argv[sys.argv.index("--") + 1:]
    load_scene(Path(scene_file), white=False, matte=False)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = map(int, size.split("x"))
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
    scene.render.filepath = output
    scene.cycles.samples = int(samples)
    scene.cycles.diffuse_bounces = int(bounces)  # As in a bake, 0 is only the light that arrives straight.
    scene.cycles.max_bounces = max(scene.cycles.max_bounces, int(bounces))
    scene.cycles.caustics_reflective = scene.cycles.caustics_refractive = False  # A lightmap has none.
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
