"""Has Blender write one small scene in each format that Gnomon reads through Assimp, for tests/io/assimp_test.cpp.

    blender --background --factory-startup --python scripts/make_blender_models.py -- tests/data/blender
"""
import math
import sys
from pathlib import Path
from typing import Any

import bpy


def material(name: str, **inputs: Any) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    for key, value in inputs.items():
        made.node_tree.nodes["Principled BSDF"].inputs[key.replace("_", " ")].default_value = value
    return made


def add(operator: Any, name: str, **options: Any) -> Any:
    operator(**options)
    bpy.context.object.name = name
    return bpy.context.object


def add_floor(folder: Path) -> None:
    """Its texture is red at the bottom and blue at the top."""
    image = bpy.data.images.new("tiles", 1, 2)
    image.pixels = [1, 0, 0, 1, 0, 0, 1, 1]
    image.filepath_raw = str(folder / "tiles.png")
    image.save()
    tiled = material("tiled")
    texture = tiled.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = image
    tiled.node_tree.links.new(texture.outputs["Color"], tiled.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
    add(bpy.ops.mesh.primitive_plane_add, "floor", size=8).data.materials.append(tiled)


def add_crates() -> None:
    """Two copies of one mesh, the second a child of the first."""
    crate = add(bpy.ops.mesh.primitive_cube_add, "crate", size=1, location=(2, 1, 0.5))
    crate.data.materials.append(material("steel", Base_Color=(0.2, 0.4, 0.6, 1), Metallic=1, Roughness=0.3))
    copy = bpy.data.objects.new("copy", crate.data)
    bpy.context.collection.objects.link(copy)
    copy.parent, copy.location = crate, (0, 0, 2)


def add_movers() -> None:
    """Each moves by a metre in one second."""
    slider = add(bpy.ops.mesh.primitive_cube_add, "slider", size=1, location=(-2, 0, 0.5))
    slider.data.materials.append(material("glow", Emission=(1, 0.5, 0, 1), Emission_Strength=1, Alpha=0.5))
    arm = add(bpy.ops.mesh.primitive_cube_add, "arm", size=0.5, location=(0, -2, 1))
    rig = add(bpy.ops.object.armature_add, "rig", location=(0, -2, 0))
    arm.vertex_groups.new(name="Bone").add(list(range(8)), 1, "REPLACE")
    arm.modifiers.new("skin", "ARMATURE").object = rig
    for frame, step in ((0, 0), (24, 1)):
        slider.location.y = step
        slider.keyframe_insert("location", frame=frame)
        rig.pose.bones["Bone"].location.y = step
        rig.pose.bones["Bone"].keyframe_insert("location", frame=frame)


def add_painted_tile() -> None:
    tile = add(bpy.ops.mesh.primitive_plane_add, "painted", size=1, location=(0, 3, 0.25))
    for corner in tile.data.vertex_colors.new().data:
        corner.color = (1, 0.5, 0, 1)  # sRGB


def add_lights_and_camera() -> None:
    add(bpy.ops.object.light_add, "sun", type="SUN", rotation=(0, math.radians(30), 0)).data.energy = 2
    spot = add(bpy.ops.object.light_add, "spot", type="SPOT", location=(1, 2, 3)).data
    spot.energy, spot.color, spot.spot_size = 100, (1, 0.5, 0.25), math.radians(60)
    view = add(bpy.ops.object.camera_add, "view", location=(0, -8, 2), rotation=(math.radians(90), 0, 0))
    view.data.angle = math.radians(60)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, 24
    add_floor(folder)
    add_crates()
    add_movers()
    add_painted_tile()
    add_lights_and_camera()
    scene.frame_set(0)
    fbx = {"path_mode": "COPY", "embed_textures": True, "bake_anim_use_all_actions": False,
           "bake_anim_use_nla_strips": False}
    bpy.ops.export_scene.fbx(filepath=str(folder / "yard.fbx"), **fbx)
    bpy.ops.export_scene.fbx(filepath=str(folder / "yard_z_up.fbx"), axis_up="Z", axis_forward="Y",
                             apply_scale_options="FBX_SCALE_ALL", **fbx)
    bpy.ops.export_mesh.stl(filepath=str(folder / "yard.stl"))
    bpy.ops.export_mesh.ply(filepath=str(folder / "yard.ply"), use_ascii=False)
    bpy.ops.wm.collada_export(filepath=str(folder / "yard.dae"))


main(Path(sys.argv[-1]).resolve())
