"""The terrace with the sundial, between a colonnade on the sun's side and a row of houses."""
import math
import random
from itertools import pairwise, product

from buildings import BAY, house
from landscape import VALLEY_FLOOR
from materials import AWNING, GOLD, MARBLE, PAVING, PLASTER, ROOF, STONE, TERRACOTTA, TIMBER
from maths import WHITE, Vec3, turn
from model import Model
from plants import OLIVE, bush, cypress, leafy_tree
from shapes import arcade, ball, box, lathe, square_lathe, surface

WEST, EAST, NORTH, SOUTH = -20, 36, -24, 30
DIAL: Vec3 = (3, 0, -3)
ARMILLARY: Vec3 = (11, 2.75, 13)
SLATE: Vec3 = (0.2, 0.24, 0.3)
BRICK: Vec3 = (0.8, 0.56, 0.46)
IRON: Vec3 = (0.03, 0.04, 0.045)
BLOSSOM: Vec3 = (0.85, 0.12, 0.3)


def bands(start: float, end: float, middle: float) -> list[float]:
    """The edges of fields of paving, and of the narrow bands between them."""
    edges = [middle + 8 * index + 4 + side for index in range(-9, 9) for side in (-0.3, 0.3)]
    return [start, *(edge for edge in edges if start < edge < end), end]


def terrace(floor: Model, walls: Model) -> None:
    corners: list[Vec3] = [(WEST, 0, SOUTH), (EAST, 0, SOUTH), (EAST, 0, NORTH), (WEST, 0, NORTH)]
    xs, zs = bands(WEST, EAST, DIAL[0]), bands(NORTH, SOUTH, DIAL[2])
    for (column_index, (x0, x1)), (row, (z0, z1)) in product(enumerate(pairwise(xs)), enumerate(pairwise(zs))):
        color = BRICK if column_index % 2 or row % 2 else WHITE
        floor.face(PAVING, [(x0, 0, z1), (x1, 0, z1), (x1, 0, z0), (x0, 0, z0)], color)
    for start, end in zip(corners, corners[1:] + corners[:1]):
        walls.face(STONE, [(start[0], VALLEY_FLOOR - 1, start[2]), (end[0], VALLEY_FLOOR - 1, end[2]), end, start])
    steps = 28
    for step in range(1, steps + 1):
        box(walls, STONE, (0, VALLEY_FLOOR * step / steps - 1, NORTH + 0.25 - 0.5 * step), (6, 1, 0.5))


def sundial(model: Model) -> None:
    """An obelisk on a round floor, inlaid with a line for each hour."""
    radii = [0, 2.6, 2.9, 7.3, 7.45, 8.5, 8.65, 9]
    edges = [15 * hour + offset for hour in range(24) for offset in (-0.6, 0.6, 7.5)] + [359.4]
    for ring, (inner, outer) in enumerate(zip(radii, radii[1:])):
        for index, (start, end) in enumerate(zip(edges, edges[1:])):
            dark = ring in (1, 3, 5) or (ring in (2, 4) and index % 3 == 0)
            color = SLATE if dark else (0.8, 0.42, 0.26) if ring == 4 and index // 3 % 2 else MARBLE
            corners = (inner, start), (outer, start), (outer, end), (inner, end)
            model.face(PLASTER, [turn((0, 0.14, radius), angle) for radius, angle in corners], color)
    for start, end in zip(edges, edges[1:]):
        model.face(PLASTER, [turn((0, y, 9), a) for y, a in ((0, start), (0, end), (0.14, end), (0.14, start))], MARBLE)
    square_lathe(model, PLASTER, [(1.7, 0.14), (1.7, 0.4), (1.35, 0.4), (1.35, 0.66), (0.9, 0.66), (0.85, 2),
                                  (1.05, 2.15), (1.05, 2.3), (0, 2.3)], MARBLE)
    square_lathe(model, PLASTER, [(0.66, 2.3), (0.4, 11.7)], (0.62, 0.3, 0.2))
    square_lathe(model, PLASTER, [(0.4, 11.7), (0, 12.5)], GOLD)
    ball(model, PLASTER, (0, 12.7, 0), 0.26, GOLD)


def column(model: Model, foot: Vec3, height: float) -> None:
    with model.at(foot):
        box(model, PLASTER, (0, 0, 0), (0.85, 0.2, 0.85), MARBLE)
        lathe(model, PLASTER, [(0.39, 0.2), (0.3, 0.38), (0.245, height - 0.38), (0.37, height - 0.16)], 14, MARBLE)
        box(model, PLASTER, (0, height - 0.16, 0), (0.8, 0.16, 0.8), MARBLE, floating=True)


def colonnade(model: Model, vines: Model, dice: random.Random) -> None:
    """Two rows of columns under open rafters, with flowering vines."""
    count, spacing, height, middle = 14, 3.2, 4.4, WEST + 2.6
    first, length = NORTH + 1.2, (count - 1) * spacing
    for x in middle - 1.8, middle + 1.8:
        for index in range(count):
            column(model, (x, 0, first + index * spacing), height)
        box(model, PLASTER, (x, height, first + length / 2), (0.6, 0.45, length + 1), MARBLE, floating=True)
    for index in range(3 * count - 2):
        z = first + index * spacing / 3
        box(model, PLASTER, (middle, height + 0.45, z), (5.2, 0.22, 0.14), TIMBER, floating=True)
        if math.sin(0.55 * index) > 0.15:
            for x in middle + dice.uniform(-2, 0), middle + dice.uniform(0.5, 2.2):
                bush(vines, dice, (x, height + 0.8, z), 1.1, 6, dice.choice([OLIVE, BLOSSOM, BLOSSOM]))


def parapet(model: Model, plants: Model, dice: random.Random) -> None:
    for start, panels in (-15.4, 3), (3.4, 5):
        for post in range(panels + 1):
            with model.at((start + 4 * post, 0, NORTH + 0.4)):
                box(model, PLASTER, (0, 0, 0), (0.6, 1.25, 0.6), MARBLE)
                pot(model, plants, dice, (0, 1.25, 0), 0.55)
                if post < panels:
                    box(model, PLASTER, (2, 0.95, 0), (3.4, 0.14, 0.4), MARBLE, floating=True)
                    with model.at((0.3, 0, 0)):
                        arcade(model, PLASTER, 5, (0.68, 0.95, 0.22), 0.48, 0.6, MARBLE, 4)


def pot(model: Model, plants: Model, dice: random.Random, foot: Vec3, size: float) -> None:
    outline = [(0.32, 0), (0.5, 0.6), (0.52, 0.85), (0.6, 0.95), (0, 0.9)]
    with model.at(foot):
        lathe(model, PLASTER, [(radius * size, y * size) for radius, y in outline], 10, TERRACOTTA)
    with plants.at(model.placed(foot)):
        bush(plants, dice, (0, 1.45 * size, 0), 0.85 * size, 9, dice.choice([OLIVE, OLIVE, BLOSSOM]))


def table(model: Model, foot: Vec3, degrees: float) -> None:
    with model.at(foot, degrees):
        lathe(model, PLASTER, [(0.25, 0), (0.04, 0.06), (0.04, 0.72)], 6, SLATE)
        lathe(model, PLASTER, [(0, 0.72), (0.55, 0.72), (0.55, 0.76), (0, 0.76)], 14, (0.8, 0.78, 0.7))
        for seat in range(3):
            with model.at(turn((0, 0, 0.95), 120 * seat)):
                lathe(model, PLASTER, [(0.16, 0), (0.05, 0.08), (0.05, 0.42), (0.21, 0.43), (0.2, 0.47), (0, 0.47)], 7,
                      TIMBER)


def awning(model: Model, width: float, color: Vec3) -> None:
    """Striped, translucent cloth on four poles, with tables under it. It slopes down towards +Z."""
    depth, stripes = 4.4, 2 * round(width) + 1

    def cloth(u: float, v: float) -> Vec3:
        return (u - 0.5) * width, 2.7 + 0.9 * v - 0.22 * math.sin(math.pi * v), (0.5 - v) * depth

    surface(model, AWNING, (stripes, 4), cloth, lambda u, v: (0.75, 0.68, 0.55) if int(u * stripes) % 2 else color)
    for u, v in (0, 0), (1, 0), (0, 1), (1, 1):
        x, y, z = cloth(u, v)
        box(model, PLASTER, (x, 0, z), (0.09, y + 0.1, 0.09), TIMBER)
    for side in -1, 1:
        table(model, (side * width / 4, 0, 0.9), 40 * side)


def bench(model: Model, foot: Vec3, degrees: float) -> None:
    with model.at(foot, degrees):
        box(model, PLASTER, (0, 0.4, 0), (2.2, 0.12, 0.6), MARBLE, floating=True)
        for x in -0.8, 0.8:
            box(model, PLASTER, (x, 0, 0), (0.2, 0.4, 0.48), MARBLE)


def lantern(model: Model) -> None:
    lathe(model, PLASTER, [(0.22, 0), (0.1, 0.5), (0.05, 0.7), (0.04, 3), (0.13, 3.1)], 8, IRON)
    square_lathe(model, PLASTER, [(0, 3.1), (0.13, 3.1), (0.22, 3.6)], (0.9, 0.8, 0.55))
    square_lathe(model, PLASTER, [(0.22, 3.6), (0.3, 3.6), (0.05, 3.85), (0, 4.05)], IRON)


def house_row(model: Model, dice: random.Random) -> None:
    """On the side away from the sun, behind a covered walk."""
    z = NORTH + 0.2
    for bays, storeys in (4, 2), (3, 3), (4, 2), (4, 3), (3, 2):
        with model.at((EAST - 4.5, 4.6, z + bays * BAY / 2)):
            house(model, dice, (3, bays), storeys, 4.6, ledges=True)
        z += bays * BAY + 0.2
    bays, front, wall = 14, EAST - 12, EAST - 8.7
    with model.at((front, 0, NORTH + 0.2), -90):
        arcade(model, STONE, bays, (3.6, 4, 0.55), 2.8, 2.2)
    start, end = NORTH, NORTH + 0.4 + bays * 3.6
    roof: list[Vec3] = [(front - 0.7, 3.95, start), (front - 0.7, 3.95, end), (wall, 5.1, end), (wall, 5.1, start)]
    model.face(ROOF, roof)
    model.face(PLASTER, [(x, y - 0.08, z) for x, y, z in reversed(roof)], TIMBER)


def square() -> list[Model]:
    floor, things = Model("square_floor"), Model("square", texel_scale=0.8)
    houses, walls = Model("square_houses", texel_scale=0.6), Model("square_walls", texel_scale=0.2)
    plants = Model("square_plants", texel_scale=0.3)
    dice = random.Random(11)
    terrace(floor, walls)
    with floor.at(DIAL):
        sundial(floor)
    colonnade(things, plants, dice)
    parapet(things, plants, dice)
    house_row(houses, dice)
    for z, color in (-13.0, (0.6, 0.04, 0.02)), (-4.0, (0.04, 0.2, 0.4)), (5.0, (0.6, 0.04, 0.02)):
        with things.at((20.6, 0, z), -90):
            awning(things, 6.4, color)
        pot(things, plants, dice, (18.6, 0, z + 4.4), 0.9)
    for degrees in -100, -55, 140, 185:
        with things.at(DIAL, degrees):
            bench(things, (0, 0, 11), 0)
    for degrees in -135, -25, 50, 160:
        with things.at(DIAL, degrees), things.at((0, 0, 11.5)):
            lantern(things)
    for x, z, height in (16, -19.5, 8.0), (-12, 12.0, 6.5):
        with things.at((x, 0, z)):
            lathe(things, STONE, [(1.5, 0), (1.5, 0.45), (1.2, 0.45), (1.2, 0.35), (0, 0.35)], 16)
        leafy_tree(plants, dice, (x, 0.35, z), height, 7, 22)
    for x, z, height in (31, -30, 18), (27, -33, 15):
        cypress(plants, dice, (x, VALLEY_FLOOR, z), height, (14, 22))
    with things.at((ARMILLARY[0], 0, ARMILLARY[2])):
        lathe(things, PLASTER, [(0.8, 0), (0.8, 0.2), (0.45, 0.3), (0.32, 1.2), (0.5, 1.4), (0, 1.4)], 16, MARBLE)
    return [floor, things, houses, walls, plants]
