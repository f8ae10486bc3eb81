"""Collects polygons by material, in a movable frame of reference."""
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from materials import Material
from maths import UP, WHITE, Vec2, Vec3, add, cross, dot, sub, turn, unit

Vertex = tuple[Vec3, Vec3, Vec2, Vec3]  # Position, normal, texture coordinates, colour.


@dataclass
class Mesh:
    vertices: dict[Vertex, int] = field(default_factory=dict)
    indices: list[int] = field(default_factory=list)


def rounded(vector: Vec3) -> Vec3:
    """So that shared corners are equal, whichever way they were computed. Adding 0 turns -0 into 0."""
    return round(vector[0], 4) + 0.0, round(vector[1], 4) + 0.0, round(vector[2], 4) + 0.0


def upright_uvs(points: Sequence[Vec3], normal: Vec3, tile: float) -> list[Vec2]:
    """Lays a texture flat on a face, with its rows level."""
    right: Vec3 = unit(cross(UP, normal)) if abs(normal[1]) < 0.999 else (1, 0, 0)
    down = cross(right, normal)
    return [(dot(point, right) / tile, dot(point, down) / tile) for point in points]


class Model:
    def __init__(self, name: str, **keys: object) -> None:
        """`keys` go into its [[model]] table."""
        self.name = name
        self.keys = keys
        self.meshes: dict[Material, Mesh] = {}
        self._frames: list[tuple[Vec3, float, int]] = []

    @contextmanager
    def at(self, position: Vec3 = (0, 0, 0), degrees: float = 0, axis: int = 1) -> Iterator[None]:
        """What is added inside is turned about the axis, then moved."""
        self._frames.append((position, degrees, axis))
        yield
        self._frames.pop()

    def placed(self, point: Vec3) -> Vec3:
        """Where a point of the current frame lies in the model."""
        return self._vertex(point, UP, (0, 0), WHITE)[0]

    def face(self, material: Material, points: Sequence[Vec3], color: Vec3 | list[Vec3] = WHITE,
             uvs: Sequence[Vec2] = (), normals: Sequence[Vec3] = ()) -> None:
        """A convex polygon, anticlockwise from its front. Corners may coincide."""
        flat = unit(cross(sub(points[2], points[0]), sub(points[-1], points[1])))
        uvs = uvs or upright_uvs(points, flat, material.tile)
        colors = color if isinstance(color, list) else [color] * len(points)
        corners = [self._vertex(*corner) for corner in zip(points, normals or [flat] * len(points), uvs, colors)]
        mesh = self.meshes.setdefault(material, Mesh())
        for second, third in zip(corners[1:], corners[2:]):
            triangle = corners[0], second, third
            if len({corner[0] for corner in triangle}) == 3:
                mesh.indices.extend(mesh.vertices.setdefault(corner, len(mesh.vertices)) for corner in triangle)

    def _vertex(self, point: Vec3, normal: Vec3, uv: Vec2, color: Vec3) -> Vertex:
        for position, degrees, axis in reversed(self._frames):
            point, normal = add(turn(point, degrees, axis), position), turn(normal, degrees, axis)
        return rounded(point), rounded(normal), (round(uv[0], 4), round(uv[1], 4)), rounded(color)
