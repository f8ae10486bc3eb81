"""The shader nodes that show the bake: a material emits its base colour times the baked light."""
from typing import Any

from .scene_file import Json, SceneFile

# An object's custom properties, which place it in the atlas.
SCALE = "gnomon_scale"
OFFSET = "gnomon_offset"


class Graph:
    """Adds nodes to a tree, in a row below the others. An input is a socket or a constant."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.frame = tree.nodes.new("NodeFrame")
        self.frame.label = "Gnomon bake"
        self.bottom = min(node.location.y for node in tree.nodes) - 800
        self.count = 0

    def add(self, kind: str, *inputs: Any, **properties: Any) -> Any:
        columns = 12
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        node.parent = self.frame
        node.location = (300 * (self.count % columns) - 2400, self.bottom - 350 * (self.count // columns))
        self.count += 1
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs):
            if hasattr(value, "is_linked"):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return node

    def number(self, operation: str, *inputs: Any) -> Any:
        return self.add("Math", *inputs, operation=operation).outputs[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self.add("VectorMath", *inputs, operation=operation).outputs[0]

    def mix(self, share: Any, first: Any, second: Any) -> Any:
        return self.vector("MULTIPLY_ADD", self.vector("SUBTRACT", second, first), share, first)

    def sample(self, image: Any, place: Any, interpolation: str) -> Any:
        return self.add("TexImage", place, image=image, interpolation=interpolation, extension="EXTEND").outputs[0]

    def dot(self, first: Any, second: Any) -> Any:
        return self.add("VectorMath", first, second, operation="DOT_PRODUCT").outputs["Value"]

    def is_seen(self) -> Any:
        """1 for the camera and for reflections. The bake holds the light that a diffuse ray would find."""
        path = self.add("LightPath").outputs
        return self.number("MAXIMUM", path["Is Camera Ray"], path["Is Glossy Ray"])

    def object_property(self, name: str) -> Any:
        return self.add("Attribute", attribute_type="OBJECT", attribute_name=name).outputs["Vector"]


def source_of(socket: Any) -> Any:
    if socket.links:
        return socket.links[0].from_socket
    value = socket.default_value
    return value if isinstance(value, float) else value[:3]


def atlas_place(graph: Graph, file: SceneFile, sides: Json) -> Any:
    """In the joined pages, whose first row is at v = 0."""
    def side_place(side: Json) -> Any:
        uv = graph.add("UVMap", uv_map=f"UVMap.{side['texCoord']:03}").outputs[0]
        as_in_file = graph.vector("MULTIPLY_ADD", uv, (1, -1, 0), (0, 1, 0))  # The glTF importer flips v.
        placed = graph.vector("MULTIPLY_ADD", as_in_file, graph.object_property(SCALE), graph.object_property(OFFSET))
        return graph.vector("ADD", placed, (*file.cell_of(side["page"]), 0))

    place = side_place(sides["front"])
    if "back" in sides:
        place = graph.mix(graph.add("NewGeometry").outputs["Backfacing"], place, side_place(sides["back"]))
    return graph.vector("DIVIDE", place, (*file.grid, 1))


def probe_light(graph: Graph, grid: Json, image: Any) -> Any:
    """The image's filter blends along x and y, and nodes blend along z."""
    def y_up(vector: Any) -> Any:
        x, y, z = graph.add("SeparateXYZ", vector).outputs
        return graph.add("CombineXYZ", x, z, graph.number("MULTIPLY", y, -1)).outputs[0]

    size = grid["size"]
    per_metre = [(n - 1) / (high - low) if high > low else 0 for n, low, high in zip(size, grid["min"], grid["max"])]
    geometry = graph.add("NewGeometry").outputs
    cell = graph.vector("MULTIPLY", graph.vector("SUBTRACT", y_up(geometry["Position"]), grid["min"]), per_metre)
    cell = graph.vector("MINIMUM", graph.vector("MAXIMUM", cell, (0, 0, 0)), [n - 1 for n in size])
    x, y, z = graph.add("SeparateXYZ", cell).outputs
    texel = (1 / size[0], 1 / (6 * size[1] * size[2]), 0)
    slices = [graph.number("MULTIPLY_ADD", graph.number(side, z), size[1], y) for side in ("FLOOR", "CEIL")]
    light: Any = (0, 0, 0)
    for axis, component in enumerate(graph.add("SeparateXYZ", y_up(geometry["Normal"])).outputs):
        face = graph.number("ADD", graph.number("LESS_THAN", component, 0), 2 * axis)
        taps = []
        for row in slices:
            place = graph.add("CombineXYZ", x, graph.number("MULTIPLY_ADD", face, size[1] * size[2], row)).outputs[0]
            centre = graph.vector("MULTIPLY_ADD", place, texel, [side / 2 for side in texel])
            taps.append(graph.sample(image, centre, "Linear"))
        weight = graph.number("MULTIPLY", component, component)
        light = graph.vector("MULTIPLY_ADD", graph.mix(graph.number("FRACT", z), *taps), weight, light)
    return light


def bump_shading(graph: Graph, direction: Any, bumped: Any) -> Any:
    """The factor on the baked light that makes a normal map show, by the formula in docs/export.md."""
    x, y, z = graph.add("SeparateXYZ", graph.vector("MULTIPLY_ADD", direction, [2.55] * 3, [-1.28] * 3)).outputs
    lean = graph.add("CombineXYZ", x, graph.number("MULTIPLY", z, -1), y).outputs[0]
    normal = graph.add("NewGeometry").outputs["Normal"]
    rise = graph.number("MULTIPLY", graph.dot(lean, normal), 1.2)
    square = graph.number("MULTIPLY_ADD", graph.dot(lean, lean), 1.8, graph.number("MULTIPLY", rise, rise))
    share = graph.number("ADD", rise, graph.number("SQRT", square))
    to_light = graph.vector("MULTIPLY_ADD", normal, graph.number("MULTIPLY", share, 2 / 3), lean)
    flat = graph.number("MAXIMUM", graph.dot(normal, to_light), graph.number("MULTIPLY_ADD", share, 0.1, 1e-6))
    ratio = graph.number("DIVIDE", graph.number("MAXIMUM", graph.dot(bumped, to_light), 0), flat)
    return graph.number("MULTIPLY_ADD", graph.number("SUBTRACT", ratio, 1), graph.number("MINIMUM", share, 1), 1)


def set_input(tree: Any, socket: Any, value: float) -> None:
    for link in socket.links:
        tree.links.remove(link)
    socket.default_value = value


def let_light_through(graph: Graph, material: Any, surface: Any, casts_shadows: bool) -> None:
    """Glass is a thin sheet that tints the light, as in Gnomon. Cycles' own refracts, and so casts a solid shadow."""
    tree = graph.tree
    output = next(node for node in tree.nodes if node.type == "OUTPUT_MATERIAL").inputs["Surface"]
    transmission = surface.inputs.get("Transmission Weight") or surface.inputs["Transmission"]  # Renamed in 4.0.
    if transmission.links or transmission.default_value > 0:
        color = source_of(surface.inputs["Base Color"])
        passed = graph.vector("MULTIPLY", color, graph.number("ADD", source_of(transmission), 0))
        tree.links.new(graph.vector("SUBTRACT", color, passed), surface.inputs["Base Color"])
        tint = graph.vector("MULTIPLY", passed, graph.number("ADD", source_of(surface.inputs["Alpha"]), 0))
        set_input(tree, transmission, 0)
        clear = graph.add("BsdfTransparent", tint).outputs[0]
        tree.links.new(graph.add("AddShader", source_of(output), clear).outputs[0], output)
        material.blend_method = "BLEND"
    if not casts_shadows:
        is_shadow, clear = graph.add("LightPath").outputs["Is Shadow Ray"], graph.add("BsdfTransparent").outputs[0]
        tree.links.new(graph.add("MixShader", is_shadow, source_of(output), clear).outputs[0], output)


def light_material(material: Any, sides: Json, file: SceneFile, images: dict[str, Any]) -> None:
    """`sides` has no `front` for a dynamic object's material. An unlit one stays as it is."""
    tree = material.node_tree
    surface = next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None)
    if surface is None:
        return
    graph = Graph(tree)
    let_light_through(graph, material, surface, sides.get("castShadows", True))
    if "front" not in sides and "probes" not in images:
        return
    if "front" in sides:
        place = atlas_place(graph, file, sides)
        light = graph.sample(images["irradiance"], place, "Cubic")
        if "direction" in images and surface.inputs["Normal"].links:
            direction = graph.sample(images["direction"], place, "Linear")
            light = graph.vector("MULTIPLY", light, bump_shading(graph, direction, source_of(surface.inputs["Normal"])))
        if "shadowmask" in images:  # For the user to connect: Blender's own shadows have no distance limit.
            graph.sample(images["shadowmask"], place, "Linear").node.label = "Shadowmask"
    else:
        light = probe_light(graph, file.bake["probes"], images["probes"])
    emission = surface.inputs.get("Emission Color") or surface.inputs["Emission"]  # Blender 4 renamed it.
    strength = surface.inputs["Emission Strength"]
    glow = graph.vector("MULTIPLY", source_of(emission), graph.number("ADD", source_of(strength), 0))
    metal = graph.number("SUBTRACT", 1, source_of(surface.inputs["Metallic"]))  # Metal has Cycles' reflections.
    lit = graph.vector("MULTIPLY_ADD", source_of(surface.inputs["Base Color"]), graph.vector("MULTIPLY", light, metal),
                       glow)
    tree.links.new(graph.vector("MULTIPLY", lit, graph.is_seen()), emission)
    set_input(tree, strength, 1)
    # Cycles would otherwise sample every triangle as a lamp. Blender 3.5 renamed the setting.
    if hasattr(material.cycles, "emission_sampling"):
        material.cycles.emission_sampling = "NONE"
    else:
        material.cycles.sample_as_light = False
