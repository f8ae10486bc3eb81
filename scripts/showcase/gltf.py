"""Writes a model as binary glTF. Textures stay outside, so that models share them."""
import json
import struct
from collections.abc import Sequence
from typing import Any

from materials import Material
from maths import clamp
from model import Mesh, Model

Json = dict[str, Any]
COMPONENT_TYPES = {"H": 5123, "I": 5125, "f": 5126}


class Document:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "Gnomon's scripts/showcase"}, "scene": 0}
        self.buffer = bytearray()

    def add(self, table: str, entry: Json) -> int:
        entries: list[Json] = self.json.setdefault(table, [])
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

    def accessor(self, code: str, rows: Sequence[Sequence[float]], **keys: object) -> int:
        width = len(rows[0])
        data = struct.pack(f"<{len(rows) * width}{code}", *(value for row in rows for value in row))
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer.extend(data + bytes(-len(data) % 4))
        return self.add("accessors", {"bufferView": view, "componentType": COMPONENT_TYPES[code], "count": len(rows),
                                      "type": f"VEC{width}" if width > 1 else "SCALAR", **keys})

    def texture(self, name: str) -> Json:
        return {"index": self.add("textures", {"source": self.add("images", {"uri": f"textures/{name}.png"})})}

    def extend(self, owner: Json, extension: str, value: Json) -> None:
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []), extension})
        owner.setdefault("extensions", {})[extension] = value

    def material(self, material: Material) -> int:
        surface: Json = {"baseColorFactor": [1, 1, 1, material.opacity], "metallicFactor": material.metallic,
                         "roughnessFactor": material.roughness}
        entry: Json = {"name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.sheet,
                       "emissiveFactor": material.emission,
                       "alphaMode": "MASK" if material.cut_out else "BLEND" if material.opacity < 1 else "OPAQUE"}
        if material.roughness == 1:
            self.extend(entry, "KHR_materials_specular", {"specularFactor": 0})
        if material.transmission:
            self.extend(entry, "KHR_materials_transmission", {"transmissionFactor": material.transmission})
        if material.texture:
            surface["baseColorTexture"] = self.texture(material.texture)
            if not material.cut_out:
                entry["normalTexture"] = self.texture(material.texture + "_normal")
        return self.add("materials", entry)

    def primitive(self, material: Material, mesh: Mesh) -> Json:
        positions, normals, uvs, colors = zip(*mesh.vertices)
        axes = list(zip(*positions))
        attributes = {
            "POSITION": self.accessor("f", positions, min=list(map(min, axes)), max=list(map(max, axes))),
            "NORMAL": self.accessor("f", normals),
            "COLOR_0": self.accessor("H", [[round(65535 * clamp(value)) for value in (*color, 1)] for color in colors],
                                     normalized=True),
        }
        if material.texture:
            attributes["TEXCOORD_0"] = self.accessor("f", uvs)
        indices = self.accessor("H" if len(positions) < 65535 else "I", [[index] for index in mesh.indices])
        return {"attributes": attributes, "indices": indices, "material": self.material(material)}


def glb(model: Model) -> bytes:
    document = Document()
    primitives = [document.primitive(material, mesh) for material, mesh in model.meshes.items()]
    mesh = document.add("meshes", {"name": model.name, "primitives": primitives})
    document.add("scenes", {"nodes": [document.add("nodes", {"name": model.name, "mesh": mesh})]})
    document.add("buffers", {"byteLength": len(document.buffer)})
    text = json.dumps(document.json, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(document.buffer), b"BIN") + document.buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
