"""Gives a scene the bake's sky, exposure and tone curve."""
from typing import Any

import bpy

from .nodes import Graph
from .scene_file import Json

# Blender's own names for the curves that it has. AgX came in 4.0, and Khronos' curve in 4.2.
VIEW_TRANSFORMS = {"agx": ("AgX", (4, 0)), "neutral": ("Khronos PBR Neutral", (4, 2)), "none": ("Standard", (3, 4))}


def add_world(scene: Any, color: list[float], image: Any) -> None:
    """The sky is seen and mirrored, but lights nothing."""
    scene.world = bpy.data.worlds.new("Gnomon sky")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    background = next(node for node in tree.nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (*color, 1)
    graph = Graph(tree)
    if image:
        tree.links.new(graph.add("TexEnvironment", image=image).outputs[0], background.inputs["Color"])
    tree.links.new(graph.is_seen(), background.inputs["Strength"])


def add_filmic_curve(scene: Any, exposure: float) -> None:
    """In the compositor: x (x + 0.14) / (x (x + 0.36) + 0.09)."""
    scene.use_nodes = True
    tree = scene.node_tree
    tree.nodes.clear()

    def node(kind: str) -> Any:
        made = tree.nodes.new(f"CompositorNode{kind}")
        made.location.x = 250 * len(tree.nodes)
        return made

    def apply(operation: str, first: Any, second: Any) -> Any:
        mix = node("MixRGB")
        mix.blend_type = operation
        tree.links.new(first, mix.inputs[1])
        if isinstance(second, float):
            mix.inputs[2].default_value = (second, second, second, 1)
        else:
            tree.links.new(second, mix.inputs[2])
        return mix.outputs[0]

    x = apply("MULTIPLY", node("RLayers").outputs["Image"], 2.0 ** exposure)
    above = apply("MULTIPLY", x, apply("ADD", x, 0.14))
    below = apply("ADD", apply("MULTIPLY", x, apply("ADD", x, 0.36)), 0.09)
    tree.links.new(apply("DIVIDE", above, below), node("Composite").inputs[0])


def set_up(scene: Any, bake: Json, sky: Any) -> None:
    add_world(scene, bake["sky"], sky)
    scene.cycles.diffuse_bounces = 0
    transform, since = VIEW_TRANSFORMS.get(bake.get("toneCurve", "filmic"), ("", (0, 0)))
    if transform and bpy.app.version >= since:
        scene.view_settings.view_transform, scene.view_settings.exposure = transform, bake["exposure"]
    else:
        scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0
        add_filmic_curve(scene, bake["exposure"])
