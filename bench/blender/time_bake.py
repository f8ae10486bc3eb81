"""Times Blender's unwrapper and a bake by Cycles, and writes the times as JSON.

    blender --background --python time_bake.py -- SCENE.toml SAMPLES BOUNCES OUT.json
"""
import json
import sys
import time
from pathlib import Path
from typing import Any

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from load_scene import load_scene  # noqa: E402

LIGHTMAP_SIDE = 1024


def join_meshes() -> Any:
    """Cycles would otherwise set up the scene again for each object."""
    meshes = [item for item in bpy.context.scene.objects if item.type == "MESH"]
    bpy.ops.object.select_all(action="DESELECT")
    for item in meshes:
        item.select_set(True)
    bpy.context.view_layer.objects.active = meshes[0]
    bpy.ops.object.make_single_user(obdata=True)
    bpy.ops.object.join()
    return bpy.context.object.data


def unwrap(mesh: Any) -> None:
    mesh.uv_layers.active = mesh.uv_layers.new(name="lightmap")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project()
    bpy.ops.object.mode_set(mode="OBJECT")


def add_lightmap(mesh: Any) -> Any:
    """It starts transparent, so that its alpha shows which texels were baked."""
    image = bpy.data.images.new("lightmap", LIGHTMAP_SIDE, LIGHTMAP_SIDE, alpha=True, float_buffer=True)
    image.generated_color = (0, 0, 0, 0)
    for material in mesh.materials:
        nodes = material.node_tree.nodes
        nodes.active = nodes.new("ShaderNodeTexImage")
        nodes.active.image = image
    return image


def main() -> None:
    scene_file, samples, bounces, output = sys.argv[sys.argv.index("--") + 1:]
    load_scene(Path(scene_file), white=False)
    cycles = bpy.context.scene.cycles
    cycles.samples = int(samples)
    cycles.max_bounces = cycles.diffuse_bounces = int(bounces)
    mesh = join_meshes()
    lightmap = add_lightmap(mesh)

    started = time.perf_counter()
    unwrap(mesh)
    unwrapped = time.perf_counter()
    bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0, use_clear=False)
    baked = time.perf_counter()
    texels = sum(alpha > 0 for alpha in lightmap.pixels[:][3::4])
    times = {"texels": texels, "unwrap_seconds": unwrapped - started, "bake_seconds": baked - unwrapped}
    Path(output).write_text(json.dumps(times), encoding="utf-8")


if __name__ == "__main__":
    main()
