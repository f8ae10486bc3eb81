"""Trees: solid shapes far away, and sprays of cut-out leaves close by."""
import math
import random

from landscape import ROAD, ground_height, hill_share
from materials import FOLIAGE, LEAVES, PLASTER, TIMBER
from maths import Vec3, add, cross, mix, noise, scale, turn, unit
from model import Model
from shapes import lathe, surface

CYPRESS: Vec3 = (0.075, 0.14, 0.05)
OLIVE: Vec3 = (0.24, 0.34, 0.09)


def any_direction(dice: random.Random) -> Vec3:
    return unit((dice.gauss(0, 1), dice.gauss(0, 1), dice.gauss(0, 1)))


def spray(model: Model, dice: random.Random, centre: Vec3, facing: Vec3, radius: float, color: Vec3) -> None:
    right = scale(unit(cross(facing, any_direction(dice))), radius)
    up = cross(unit(facing), right)
    corners = [add(centre, add(scale(right, x), scale(up, y))) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    model.face(LEAVES, corners, scale(color, dice.uniform(0.75, 1.25)), [(0, 1), (1, 1), (1, 0), (0, 0)])


def bush(model: Model, dice: random.Random, centre: Vec3, radius: float, sprays: int, color: Vec3) -> None:
    for _ in range(sprays):
        out = any_direction(dice)
        place = add(centre, scale((out[0], 0.7 * out[1], out[2]), radius * dice.uniform(0.45, 0.9)))
        spray(model, dice, place, add(out, scale(any_direction(dice), 0.7)), 0.55 * radius, color)


def leafy_tree(model: Model, dice: random.Random, foot: Vec3, height: float, boughs: int = 6, sprays: int = 18) -> None:
    color = mix(OLIVE, (0.36, 0.4, 0.08), dice.random())
    girth, fork = 0.035 * height, 0.34 * height
    with model.at(foot, dice.uniform(0, 360)):
        lathe(model, PLASTER, [(1.4 * girth, -0.4), (girth, 0.1 * height), (0.8 * girth, fork)], 7, TIMBER)
        for bough in range(boughs):
            lean, length = dice.uniform(38, 60) if bough else 5, height * (dice.uniform(0.3, 0.38) if bough else 0.44)
            with model.at((0, 0.95 * fork, 0), 360 * bough / (boughs - 1)):
                with model.at(degrees=lean, axis=0):
                    lathe(model, PLASTER, [(0.6 * girth, 0), (0.15 * girth, length)], 4, TIMBER)
                bush(model, dice, turn((0, length, 0), lean, 0), 0.22 * height, sprays, color)


def cypress(model: Model, dice: random.Random, foot: Vec3, height: float, steps: tuple[int, int]) -> None:
    offset, color = dice.uniform(0, 100), scale(CYPRESS, dice.uniform(0.85, 1.3))

    def point(u: float, v: float) -> Vec3:
        out = turn((0, 0, 1), 360 * u)
        lumps = 1 + 0.24 * noise(offset + 1.7 * out[0] + 3 * v, 1.7 * out[2] + 9 * v)
        radius = 0.105 * height * math.pow(max(math.sin(math.pi * math.pow(v, 0.6)), 0), 0.8) * lumps
        return out[0] * radius, v * height - 0.3, out[2] * radius

    with model.at(foot):
        surface(model, FOLIAGE, steps, point, lambda u, v: color, (2, height / 6))


def on_ground(x: float, z: float) -> Vec3:
    return x, ground_height(x, z), z


def valley_trees() -> Model:
    model = Model("trees", texel_scale=0.12)
    dice = random.Random(5)
    for index in range(12):
        z = -78.0 - 17 * index
        cypress(model, dice, on_ground(ROAD[1] + 2, z), dice.uniform(9, 12), (9, 12) if index < 6 else (6, 6))
    for _ in range(190):
        x, z = dice.uniform(-300, 260), dice.uniform(-520, 40)
        if -72 < x + 0.2 * (z + 55) < 30 or abs(x) < 9 or hill_share(x, z) > 0.1 or (z > -60 and -48 < x < 70):
            continue
        if dice.random() < 0.4:
            for step in range(dice.randint(2, 4)):
                cypress(model, dice, on_ground(x + 4.5 * step, z + step), dice.uniform(9, 14), (6, 6))
        else:
            leafy_tree(model, dice, on_ground(x, z), dice.uniform(8, 12), 4, 5)
    for x, z in (38, -62), (24, -84), (36, -150), (30, -185), (44, -215), (-62, -110), (-75, -150):
        leafy_tree(model, dice, on_ground(x, z), dice.uniform(7, 9), 5, 11)
    return model
