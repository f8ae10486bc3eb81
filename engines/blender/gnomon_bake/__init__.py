"""File > Import > Gnomon bake: a scene.glb from `gnomon bake -o`, with its baked light. MIT licence."""
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from .importer import import_bake
from .scene_file import BakeError

bl_info = {
    "name": "Gnomon bake",
    "description": "Imports a scene.glb from Gnomon with its lightmap, shadowmask and probes",
    "author": "The Gnomon project",
    "version": (1, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Import",
    "category": "Import-Export",
}


class ImportGnomonBake(bpy.types.Operator, ImportHelper):  # type: ignore[misc]
    """Import a scene.glb from Gnomon with its baked light"""
    bl_idname = "import_scene.gnomon_bake"
    bl_label = "Gnomon bake (scene.glb)"
    bl_options = {"REGISTER", "UNDO"}

    # Blender reads an operator's properties from its annotations, where a type checker expects types.
    __annotations__ = {
        "filter_glob": bpy.props.StringProperty(default="*.glb", options={"HIDDEN"}),
        "set_up_scene": bpy.props.BoolProperty(
            name="Set up the scene", default=True,
            description="Use the bake's camera, sky and tone curve, and stop the world and Cycles' diffuse bounces "
                        "from adding light that the bake already holds"),
    }

    def execute(self, context: Any) -> set[str]:
        try:
            import_bake(Path(self.filepath), context.scene, self.set_up_scene)
        except (BakeError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def add_to_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator(ImportGnomonBake.bl_idname)


def register() -> None:
    bpy.utils.register_class(ImportGnomonBake)
    bpy.types.TOPBAR_MT_file_import.append(add_to_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(add_to_menu)
    bpy.utils.unregister_class(ImportGnomonBake)
