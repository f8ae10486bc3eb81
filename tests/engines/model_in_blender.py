"""Models a small scene, and exports it as the manual says. Argument: OUTPUT.GLB"""
import sys
from typing import Any

import bpy


def paint(item: Any, color: tuple[float, float, float]) -> None:
    material = bpy.data.materials.new(item.name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value = 1
    (inputs.get("Specular IOR Level") or inputs["Specular"]).default_value = 0
    item.data.materials.clear()
    item.data.materials.append(material)


objects = bpy.data.objects  # The start-up file has a cube, a point light and a camera.
paint(objects["Cube"], (0.8, 0.3, 0.2))
objects["Cube"]["weight"] = 12
objects["Light"].data.type, objects["Light"].data.energy = "SUN", 3
bpy.ops.mesh.primitive_plane_add(size=14, location=(0, 0, -1))
paint(bpy.context.object, (0.6, 0.6, 0.6))
bpy.ops.mesh.primitive_monkey_add(location=(2, 2.2, -0.2), rotation=(0, 0, 1))
bpy.ops.object.shade_smooth()
paint(bpy.context.object, (0.3, 0.6, 0.8))
for location, scale in (((-1, -2.6, -0.2), 1), ((2.4, -1, -0.6), 0.5)):
    bpy.ops.object.duplicate(linked=True)
    bpy.context.object.location, bpy.context.object.scale = location, (scale,) * 3
bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_lights=True, export_cameras=True, export_extras=True)
