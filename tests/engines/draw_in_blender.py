"""Draws a scene.glb in Cycles, from a saved .blend file. Arguments: SCENE.GLB FOLDER WIDTH HEIGHT"""
import sys

import bpy

file, folder, width, height = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.preferences.addon_enable(module="gnomon_bake")
bpy.ops.import_scene.gnomon_bake(filepath=file)
bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/scene.blend")
bpy.ops.wm.open_mainfile(filepath=f"{folder}/scene.blend")

scene = bpy.context.scene
scene.frame_set(0)
scene.render.engine = "CYCLES"
scene.render.resolution_x, scene.render.resolution_y = int(width), int(height)
scene.cycles.filter_width = 0.01
scene.cycles.use_denoising = False
scene.cycles.samples, scene.render.dither_intensity = 32, 0
scene.render.filepath = f"{folder}/finished.png"
bpy.ops.render.render(write_still=True)

scene.render.film_transparent, scene.use_nodes = True, False
scene.render.image_settings.file_format = "OPEN_EXR"
for name, samples in (("lit", 16), ("baked", 1)):
    scene.cycles.samples = samples
    scene.render.filepath = f"{folder}/{name}.exr"
    bpy.ops.render.render(write_still=True)
    for light in bpy.data.lights:
        light.energy = 0
