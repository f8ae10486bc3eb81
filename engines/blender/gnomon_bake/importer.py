"""Imports a scene.glb, and applies its bake to the new objects and materials."""
import json
import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy

from .nodes import OFFSET, SCALE, light_material
from .scene_file import TAG, Json, SceneFile
from .scene_setup import set_up


def packed_image(name: str, texels: Any) -> Any:
    """It is saved within the .blend file."""
    height, width = texels.shape[:2]
    image = bpy.data.images.new(name, width, height, float_buffer=True, is_data=True)
    pixels = numpy.ones((height, width, 4), "f4")
    pixels[..., :3] = texels
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image


def images_of(file: SceneFile) -> dict[str, Any]:
    images = {name: packed_image(f"Gnomon {name}", file.layer(name))
              for name in ("irradiance", "shadowmask", "direction") if name in file.bake["layers"]}
    if "skyImage" in file.bake:
        images["sky"] = packed_image("Gnomon sky", file.sky())
    if "probes" in file.bake:
        images["probes"] = packed_image("Gnomon probes", file.probes())
    return images


def take_tags(blocks: Any) -> dict[Any, Json]:
    return {block: json.loads(block.pop(TAG)) for block in blocks if isinstance(block.get(TAG), str)}


def place_mesh(item: Any, own: Json, file: SceneFile, materials: dict[Any, Json]) -> None:
    item.visible_shadow = own.get("castShadows", True)
    scale, offset = 1.0, [0.0, 0.0]
    pages = [sides["front"]["page"] for material in item.data.materials
             if "front" in (sides := materials.get(material, {}))]
    if pages and own.get("placements"):
        placement = own["placements"][0]
        scale = placement["scale"]
        cells = zip(placement["offset"], file.cell_of(placement["page"]), file.cell_of(pages[0]))
        offset = [shift + own_cell - mesh_cell for shift, own_cell, mesh_cell in cells]
    item[SCALE] = [float(scale)] * 3
    item[OFFSET] = [float(offset[0]), float(offset[1]), 0.0]


def set_light(item: Any, own: Json) -> None:
    if item.data.users > 1:
        item.data = item.data.copy()
    light = item.data
    item.hide_render = item.hide_viewport = own["bake"] == "all"  # The lightmap and the probes hold it.
    light.use_shadow = light.cycles.cast_shadow = own["castShadows"]
    if light.type == "SUN":
        light.energy, light.angle = own["intensity"], math.radians(own["size"])
    else:
        light.energy, light.shadow_soft_size = 4 * math.pi * own["intensity"], own["size"]


def import_bake(path: Path, scene: Any, sets_up_scene: bool) -> None:
    file = SceneFile(path)
    vars(numpy).setdefault("bool", bool)  # Blender 3.4's glTF importer needs this name, which numpy 1.24 lacks.
    with tempfile.TemporaryDirectory() as folder:
        file.write_for_import(Path(folder) / path.name)
        bpy.ops.import_scene.gltf(filepath=str(Path(folder) / path.name))
    materials = take_tags(bpy.data.materials)
    images = images_of(file)
    for material, sides in materials.items():
        light_material(material, sides, file, images)
    objects = take_tags(bpy.data.objects)
    for node, own in objects.items():
        # The importer puts a light, a camera or a skinned mesh on a child of its node.
        for item in [node, *(child for child in node.children if child not in objects)]:
            if item.type == "MESH":
                place_mesh(item, own, file, materials)
            elif item.type == "LIGHT" and "light" in own:
                set_light(item, own["light"])
            elif item.type == "CAMERA" and own["is_camera"] and sets_up_scene:
                scene.camera = item
    if sets_up_scene:
        set_up(scene, file.bake, images.get("sky"))
