"""Reads a scene.glb, and writes a copy that Blender's own glTF importer takes whole."""
import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy

Json = dict[str, Any]

NAME = "GNOMON_baked_light"
INSTANCING = "EXT_mesh_gpu_instancing"
TAG = "gnomon"  # The custom property that carries a node's or a material's part of the extension through the import.
JSON_START = 20  # Past the file's header and the first chunk's.
CHUNK_HEADER = 8


class BakeError(Exception):
    """A failure that one line explains."""


def own_part(owner: Json) -> Json:
    part: Json = owner.get("extensions", {}).get(NAME, {})
    return part


def from_rgb9e5(stream: bytes, shape: tuple[int, ...]) -> Any:
    texels = numpy.frombuffer(stream, "<i4").reshape(shape)
    mantissas = texels >> numpy.array([0, 9, 18], "i4") & 511
    return numpy.ldexp(mantissas.astype("f4"), (texels >> 27 & 31) - 24)


class SceneFile:
    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        if len(content) < JSON_START or struct.unpack_from("<4s4xI", content) != (b"glTF", len(content)):
            raise BakeError(f"{path}: not a whole .glb file")
        json_end = JSON_START + struct.unpack_from("<I", content, 12)[0]
        self.json: Json = json.loads(content[JSON_START:json_end])
        self.binary_chunk = content[json_end:]
        self.bake = own_part(self.json)
        if self.bake.get("format") != 1:
            raise BakeError(f"{path}: has no {NAME} of format 1; choose the scene.glb of an export")
        # An object has one material for all of its pages, so they are joined into a grid.
        columns = max(math.ceil(math.sqrt(self.bake["pages"])), 1)
        self.grid = (columns, max(math.ceil(self.bake["pages"] / columns), 1))

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        start = CHUNK_HEADER + view["byteOffset"]
        return self.binary_chunk[start:start + view["byteLength"]]

    def cell_of(self, page: int) -> tuple[int, int]:
        return page % self.grid[0], page // self.grid[0]

    def layer(self, name: str) -> Any:
        """The joined pages as floats, by row, column and channel. The top row comes first."""
        layer = self.bake["layers"][name]
        stream = zlib.decompress(self.view(layer["bufferView"]))
        width, height = (side * layer["density"] for side in self.bake["pageSize"])
        shape = (self.bake["pages"], height, width, -1)
        pages: Any
        if layer["format"] == "rgb9e5":
            pages = from_rgb9e5(stream, shape)
        else:
            pages = numpy.frombuffer(stream, "u1").reshape(shape).astype("f4") / 255
        joined = numpy.zeros((height * self.grid[1], width * self.grid[0], pages.shape[-1]), "f4")
        for index, page in enumerate(pages):
            x, y = self.cell_of(index)
            joined[y * height:(y + 1) * height, x * width:(x + 1) * width] = page
        return joined

    def sky(self) -> Any:
        """As Blender has it: the bottom row first, and +X in the middle."""
        width, height = self.bake["skyImage"]["size"]
        texels = from_rgb9e5(zlib.decompress(self.view(self.bake["skyImage"]["bufferView"])), (height, width, 1))
        return numpy.roll(texels[::-1], -(width // 4), axis=1)

    def probes(self) -> Any:
        """As an image: a column for each x, and rows by face, then z, then y."""
        x, y, z = self.bake["probes"]["size"]
        cubes = numpy.frombuffer(zlib.decompress(self.view(self.bake["probes"]["bufferView"])), "<f4")
        return cubes.reshape(z, y, x, 6, 3).transpose(3, 0, 1, 2, 4).reshape(-1, x, 3)

    def write_for_import(self, path: Path) -> None:
        for node in list(self.json["nodes"]):
            if INSTANCING in node.get("extensions", {}) and "mesh" in node:
                self.expand_instances(node)
        if required := self.json.get("extensionsRequired"):
            required[:] = [name for name in required if name != INSTANCING]
        for index, node in enumerate(self.json["nodes"]):
            self.tag(node, {**own_part(node), "is_camera": index == self.bake.get("camera")})
        for material in self.json.get("materials", []):
            self.tag(material, own_part(material))
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        size = JSON_START + len(text) + len(self.binary_chunk)
        path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text + self.binary_chunk)

    @staticmethod
    def tag(owner: Json, part: Json) -> None:
        extras = owner.get("extras")
        owner["extras"] = {**(extras if isinstance(extras, dict) else {}), TAG: json.dumps(part)}

    def expand_instances(self, node: Json) -> None:
        """Each copy needs an object, to hold its place in the atlas. They still share one mesh."""
        lists = {}
        for attribute, index in node["extensions"].pop(INSTANCING)["attributes"].items():
            accessor = self.json["accessors"][index]
            numbers = numpy.frombuffer(self.view(accessor["bufferView"]), "<f4")
            lists[attribute.lower()] = numbers.reshape(accessor["count"], -1).tolist()
        mesh, own = node.pop("mesh"), own_part(node)
        for copy, values in enumerate(zip(*lists.values())):
            part = {**own, "placements": own.get("placements", [])[copy:copy + 1]}
            node.setdefault("children", []).append(len(self.json["nodes"]))
            self.json["nodes"].append({"name": f"{node.get('name', 'copy')} {copy}", "mesh": mesh,
                                       "extensions": {NAME: part}, **dict(zip(lists, values))})
