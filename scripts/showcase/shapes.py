"""The solids that everything is built from."""
import math
from collections.abc import Callable, Sequence

from materials import Material
from maths import WHITE, Vec2, Vec3, cross, sub, turn, unit
from model import Model


def box(model: Model, material: Material, foot: Vec3, size: Vec3, color: Vec3 = WHITE, floating: bool = False) -> None:
    """`foot` is the middle of its underside, which only a floating box has."""
    x, z = size[0] / 2, size[2] / 2
    low, high = ([(foot[0] + dx, y, foot[2] + dz) for dx, dz in ((-x, z), (x, z), (x, -z), (-x, -z))]
                 for y in (foot[1], foot[1] + size[1]))
    for side in range(4):
        model.face(material, [low[side - 1], low[side], high[side], high[side - 1]], color)
    model.face(material, high, color)
    if floating:
        model.face(material, low[::-1], color)


def square_lathe(model: Model, material: Material, profile: Sequence[Vec2], color: Vec3 = WHITE) -> None:
    """Four flat sides that follow a rising outline of (half width, height)."""
    for side in range(4):
        with model.at(degrees=90 * side):
            for (r0, y0), (r1, y1) in zip(profile, profile[1:]):
                model.face(material, [(-r0, y0, r0), (r0, y0, r0), (r1, y1, r1), (-r1, y1, r1)], color)


def lathe(model: Model, material: Material, profile: Sequence[Vec2], sides: int, color: Vec3 = WHITE) -> None:
    """Spins a rising outline of (radius, height). Gentle bends are shaded smooth."""
    slopes = [unit((0, r0 - r1, y1 - y0)) for (r0, y0), (r1, y1) in zip(profile, profile[1:])]

    def normal(band: int, neighbour: int) -> Vec3:
        own, other = slopes[band], slopes[min(max(neighbour, 0), len(slopes) - 1)]
        return unit((0, own[1] + other[1], own[2] + other[2])) if math.dist(own, other) < 0.6 else own

    repeats = max(1, round(math.tau * max(profile)[0] / material.tile))
    travelled = 0.0
    for band, (start, end) in enumerate(zip(profile, profile[1:])):
        lower = start, normal(band, band - 1), travelled
        travelled += math.dist(start, end) / material.tile
        upper = end, normal(band, band + 1), travelled
        for side in range(sides):
            corners = [(*lower, side / sides), (*lower, (side + 1) / sides),
                       (*upper, (side + 1) / sides), (*upper, side / sides)]
            model.face(material, [turn((0, y, r), 360 * u) for (r, y), _, _, u in corners], color,
                       [(u * repeats, -v) for _, _, v, u in corners], [turn(n, 360 * u) for _, n, _, u in corners])


def ball(model: Model, material: Material, centre: Vec3, radius: float, color: Vec3, sides: int = 16) -> None:
    angles = [math.tau * step / sides for step in range(sides // 2 + 1)]
    with model.at(centre):
        lathe(model, material, [(radius * math.sin(a), -radius * math.cos(a)) for a in angles], sides, color)


def surface(model: Model, material: Material, steps: tuple[int, int], point: Callable[[float, float], Vec3],
            color: Callable[[float, float], Vec3], repeats: Vec2 = (1, 1)) -> None:
    """A smooth patch over (u, v) from 0 to 1; u runs right and v up, seen from its front."""
    def normal(u: float, v: float) -> Vec3:
        v = min(max(v, 0.02), 0.98)  # Poles have no tangents.
        return unit(cross(sub(point(u + 0.01, v), point(u - 0.01, v)), sub(point(u, v + 0.01), point(u, v - 0.01))))

    for row in range(steps[1]):
        for column in range(steps[0]):
            corners = [((column + du) / steps[0], (row + dv) / steps[1]) for du, dv in ((0, 0), (1, 0), (1, 1), (0, 1))]
            model.face(material, [point(u, v) for u, v in corners],
                       color((column + 0.5) / steps[0], (row + 0.5) / steps[1]),
                       [(u * repeats[0], -v * repeats[1]) for u, v in corners], [normal(u, v) for u, v in corners])


def arcade(model: Model, material: Material, bays: int, size: Vec3, span: float, spring: float,
           color: Vec3 = WHITE, steps: int = 10) -> None:
    """A wall of round arches along +X, with no top. `size` is of one bay; the curves start at the height `spring`."""
    width, height, half = size[0], size[1], size[2] / 2
    angles = [math.pi * step / steps for step in range(steps + 1)]
    for bay in range(bays):
        left, middle, right = bay * width, (bay + 0.5) * width, (bay + 1) * width
        curve = [(middle - span / 2 * math.cos(a), spring + span / 2 * math.sin(a)) for a in angles]
        start, end = curve[0][0], curve[-1][0]
        panels = [[(x0, y0), (x1, y1), (x1, height), (x0, height)]
                  for (x0, y0), (x1, y1) in zip([(left, spring), *curve], [*curve, (right, spring)])]
        panels += [[(x0, 0), (x1, 0), (x1, spring), (x0, spring)] for x0, x1 in ((left, start), (end, right))]
        for panel in panels:
            model.face(material, [(x, y, half) for x, y in panel], color)
            model.face(material, [(x, y, -half) for x, y in reversed(panel)], color)
        for (x0, y0), (x1, y1) in zip([(start, 0), *curve], [*curve, (end, 0)]):
            normals = [unit((middle - x, min(spring - y, 0), 0)) for x, y in ((x0, y0), (x0, y0), (x1, y1), (x1, y1))]
            model.face(material, [(x0, y0, half), (x0, y0, -half), (x1, y1, -half), (x1, y1, half)], color, (), normals)
    for x, z in (0, half), (bays * width, -half):
        model.face(material, [(x, 0, -z), (x, 0, z), (x, height, z), (x, height, -z)], color)
