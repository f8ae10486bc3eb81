"""Builds a Gnomon scene file in Blender: its models at time 0, its first camera, and its first light as the sun."""
import math
import tomllib
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Matrix, Vector

Table = dict[str, Any]
BLENDER_FROM_WORLD = Matrix.Rotation(math.pi / 2, 4, "X")  # Blender has Z up.
CLIP_METRES = (0.05, 8000)


def vector(values: Any) -> Any:
    return BLENDER_FROM_WORLD.to_3x3() @ Vector(values)


def triple(value: Any) -> Any:
    """A scene file may give one number for three."""
    return value if isinstance(value, list) else [value] * 3


def add_model(model: Table, folder: Path) -> None:
    before = set(bpy.data.objects)
    path = folder / model["file"]
    importer = bpy.ops.wm.obj_import if path.suffix.lower() == ".obj" else bpy.ops.import_scene.gltf
    importer(filepath=str(path))
    rotation = Euler([math.radians(angle) for angle in model.get("rotation", (0, 0, 0))], "XYZ")
    place = Matrix.LocRotScale(Vector(model.get("position", (0, 0, 0))), rotation, triple(model.get("scale", 1)))
    bpy.context.view_layer.update()
    for item in set(bpy.data.objects) - before:
        item.visible_shadow = model.get("cast_shadows", True)
        item.hide_render |= item.type == "LIGHT"
        if item.parent is None:
            item.matrix_world = BLENDER_FROM_WORLD @ place @ BLENDER_FROM_WORLD.inverted() @ item.matrix_world


def opacity_socket(link: Any) -> Any:
    """An MTL's map_d that has no transparency of its own holds the opacity in its grey level."""
    image = getattr(link.from_node, "image", None)
    if image and image.size[0] and min(image.pixels[:][3::4]) == 1:
        image.colorspace_settings.name = "Non-Color"
        return link.from_node.outputs["Color"]
    return link.from_socket


def make_lambertian(material: Any, white: bool) -> None:
    """Keeps only the cut-out, at an alpha of 0.5, and unless `white`, the base colour."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    principled = next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
    if principled is None:
        return
    surface = nodes.new("ShaderNodeBsdfDiffuse")
    color, alpha = principled.inputs["Base Color"], principled.inputs["Alpha"]
    surface.inputs[0].default_value = (1, 1, 1, 1) if white else color.default_value
    if color.links and not white:
        links.new(color.links[0].from_socket, surface.inputs[0])
    if alpha.links:
        is_solid, mix = nodes.new("ShaderNodeMath"), nodes.new("ShaderNodeMixShader")
        is_solid.operation = "GREATER_THAN"
        links.new(opacity_socket(alpha.links[0]), is_solid.inputs[0])
        links.new(is_solid.outputs[0], mix.inputs[0])
        links.new(nodes.new("ShaderNodeBsdfTransparent").outputs[0], mix.inputs[1])
        links.new(surface.outputs[0], mix.inputs[2])
        surface = mix
    links.new(surface.outputs[0], next(node for node in nodes if node.type == "OUTPUT_MATERIAL").inputs[0])


def add_camera(camera: Table) -> None:
    item = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    eye = vector(camera["position"])
    back = (eye - vector(camera["target"])).normalized()
    right = vector(camera.get("up", (0, 1, 0))).cross(back).normalized()
    item.matrix_world = Matrix.Translation(eye) @ Matrix((right, back.cross(right), back)).transposed().to_4x4()
    item.data.sensor_fit = "VERTICAL"
    item.data.clip_start, item.data.clip_end = CLIP_METRES
    item.data.angle_y = math.radians(camera.get("fov", 60))
    if isinstance(camera.get("ortho_height"), (int, float)):
        item.data.type, item.data.ortho_scale = "ORTHO", camera["ortho_height"]
    bpy.context.scene.collection.objects.link(item)
    bpy.context.scene.camera = item


def add_sun(light: Table, white: bool) -> Any:
    item = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
    item.rotation_euler = vector(light["direction"]).to_track_quat("-Z", "Y").to_euler()
    sun = item.data
    sun.energy = math.pi if white else light.get("intensity", 3)
    sun.color = triple(1 if white else light.get("color", 1))
    sun.angle = math.radians(light.get("size", 0.53))
    sun.cycles.use_multiple_importance_sampling = False
    bpy.context.scene.collection.objects.link(item)
    return sun


def add_sky_image(world: Any, sky: Table, folder: Path) -> None:
    nodes, links = world.node_tree.nodes, world.node_tree.links
    image = nodes.new("ShaderNodeTexEnvironment")
    image.image = bpy.data.images.load(str(folder / sky["image"]))
    image.texture_mapping.rotation[2] = math.radians(-90 - sky.get("rotation", 0))  # Blender's has +X in its middle.
    links.new(image.outputs[0], nodes["Background"].inputs[0])
    nodes["Background"].inputs[1].default_value = sky.get("intensity", 1)


def load_scene(path: Path, white: bool, matte: bool = True) -> Any:
    """Returns the sun. With `white`, the sky is black and a lit surface's radiance is N·L."""
    description = tomllib.loads(path.read_text(encoding="utf-8"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for model in description["model"]:
        add_model(model, path.resolve().parent)
    for material in bpy.data.materials:
        if material.node_tree and matte:
            make_lambertian(material, white)
    add_camera(description["camera"][0])
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    sky = triple(0 if white else description.get("sky", {}).get("color", [0.3, 0.4, 0.6]))
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*sky, 1)
    if not matte and "image" in description.get("sky", {}):
        add_sky_image(scene.world, description["sky"], path.resolve().parent)
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.pixel_filter_type = "BOX"
    scene.cycles.sample_clamp_indirect = scene.cycles.light_sampling_threshold = 0
    scene.cycles.transparent_max_bounces = 64  # Foliage has many layers of cut-outs.
    return add_sun(description["light"][0], white)
