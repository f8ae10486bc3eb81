"""An inn's yard and a lane at dusk, lit by lanterns."""
import random
from dataclasses import dataclass

from buildings import BAY, house
from materials import CLOTH, FLAME, MARBLE, PAVING, PLASTER, STONE, TIMBER
from maths import Vec3, add, turn
from model import Model
from plants import leafy_tree
from scene_file import Table
from shapes import arcade, ball, box, lathe
from square import IRON, bench, column, pot, table

INN: Vec3 = (-3.5, 0, -7)  # The middle of its floor. Its front faces +Z.
WIDTH, DEPTH, HEIGHT, THICKNESS = 4 * BAY, 3 * BAY, 3.2, 0.3
WELL: Vec3 = (4.2, 0, 1.6)
FLAME_RADIUS = 0.05
CANDLE: Vec3 = (1, 0.62, 0.3)
WALK_SECONDS, SWING_SECONDS = 20, 10


@dataclass(frozen=True)
class Opening:
    left: float
    right: float
    sill: float
    lintel: float


DOORWAY = Opening(0.4, 1.9, 0, 2.4)


def window(middle: float) -> Opening:
    return Opening(middle - 0.8, middle + 0.8, 0.7, 2.3)


def wall(model: Model, length: float, openings: list[Opening]) -> None:
    """Along X, about the origin. Windows get glazing bars."""
    def piece(left: float, right: float, bottom: float, top: float) -> None:
        if top > bottom:
            box(model, PLASTER, ((left + right) / 2, bottom, 0), (right - left, top - bottom, THICKNESS),
                (0.82, 0.7, 0.52), floating=bottom > 0)

    start = -length / 2
    for opening in openings:
        piece(start, opening.left, 0, HEIGHT)
        piece(opening.left, opening.right, 0, opening.sill)
        piece(opening.left, opening.right, opening.lintel, HEIGHT)
        start = opening.right
        if opening.sill > 0:
            middle, width = (opening.left + opening.right) / 2, opening.right - opening.left
            height = opening.lintel - opening.sill
            for third in -1, 1:
                box(model, PLASTER, (middle + third * width / 6, opening.sill, 0), (0.06, height, 0.06), TIMBER)
            box(model, PLASTER, (middle, opening.sill + height / 2, 0), (width, 0.06, 0.05), TIMBER, floating=True)
    piece(start, length / 2, 0, HEIGHT)


def inn(room: Model, houses: Model, dice: random.Random) -> None:
    front, side = (DEPTH - THICKNESS) / 2, (WIDTH - THICKNESS) / 2
    walls: list[tuple[float, list[Opening]]] = [(0, [window(-3.9), window(-1.4), DOORWAY, window(3.8)]),
                                                (90, [window(-1.8), window(1.8)]), (180, []), (270, [])]
    with room.at(INN):
        for degrees, openings in walls:
            out, length = (side, DEPTH - 2 * THICKNESS) if degrees % 180 else (front, WIDTH)
            with room.at(degrees=degrees), room.at((0, 0, out)):
                wall(room, length, openings)
        box(room, PLASTER, (0, HEIGHT, 0), (WIDTH + 0.3, 0.2, DEPTH + 0.3), (0.5, 0.36, 0.24), floating=True)
        box(room, PLASTER, (0, 0, -2.9), (6, 1.05, 0.7), TIMBER)
        for x in -2.6, 2.6:
            box(room, PLASTER, (x, 0, -0.6), (0.22, HEIGHT, 0.22), TIMBER)
        for x, z, degrees in (-3.8, 1.9, 10), (-1.2, 1.2, 70), (3.6, 1.7, 35), (-4, -1.2, 50):
            table(room, (x, 0, z), degrees)
    with houses.at(add(INN, (0, HEIGHT + 0.3, 0))):
        house(houses, dice, (4, 3), 1, 0.1, ledges=True)


def door() -> Model:
    """It turns about its hinges, which are its origin."""
    hinges = add(INN, (DOORWAY.left, 0, DEPTH / 2))
    angles = -100, -50, -12, -50, -100
    path = [{"time": SWING_SECONDS * index / 4, "rotation": (0, angle, 0)} for index, angle in enumerate(angles)]
    model = Model("dusk_door", dynamic=True, position=hinges, path=path)
    width = DOORWAY.right - DOORWAY.left
    for plank in range(5):
        box(model, CLOTH, ((plank + 0.5) * width / 5, 0.03, 0.03), (width / 5 - 0.03, DOORWAY.lintel - 0.06, 0.04),
            (0.3, 0.14, 0.06))
    for y in 0.35, 1.9:
        box(model, CLOTH, (width / 2, y, 0.06), (width, 0.12, 0.04), IRON, floating=True)
    return model


def lantern(model: Model, flame: Vec3) -> None:
    """The flame lies within its light's sphere, and so casts no shadow. The cap does."""
    ball(model, FLAME, flame, 0.8 * FLAME_RADIUS, CANDLE, 8)
    with model.at(flame):
        lathe(model, PLASTER, [(0, 0.14), (0.14, 0.14), (0.02, 0.25), (0.01, 0.45)], 20, IRON)


def lamp(name: str, position: Vec3, intensity: float, reach: float, **keys: object) -> Table:
    return {"name": name, "type": "point", "position": position, "color": CANDLE, "intensity": intensity,
            "size": FLAME_RADIUS, "range": reach, "bake": "indirect", **keys}


def lamp_post(model: Model, foot: Vec3, degrees: float) -> Vec3:
    """Returns where its flame is."""
    flame: Vec3 = (0.7, 2.9, 0)
    with model.at(foot, degrees):
        lathe(model, PLASTER, [(0.16, 0), (0.07, 0.5), (0.04, 3.5), (0, 3.6)], 8, IRON)
        box(model, PLASTER, (0.38, 3.33, 0), (0.76, 0.04, 0.04), IRON, floating=True)
        lantern(model, flame)
        return model.placed(flame)


def watchman() -> tuple[Model, Table]:
    """He walks round the well, with a lantern held out before him."""
    model = Model("dusk_watchman", dynamic=True, position=WELL, spin=(0, 360 / WALK_SECONDS, 0))
    radius, start = 2.4, -50
    flame = turn((radius, 1.15, -0.75), start)
    with model.at(degrees=start), model.at((radius, 0, 0)):
        lathe(model, CLOTH, [(0.36, 0), (0.26, 0.9), (0.24, 1.35), (0.08, 1.52)], 12, (0.45, 0.08, 0.05))
        ball(model, CLOTH, (0, 1.62, 0), 0.12, (0.75, 0.5, 0.38), 12)
        lathe(model, CLOTH, [(0.28, 1.68), (0.12, 1.72), (0.1, 1.86), (0, 1.87)], 12, IRON)
        with model.at((0, 1.1, 0), -56, axis=0):
            box(model, CLOTH, (0, 0, 0), (0.04, 0.92, 0.04), TIMBER)
    lantern(model, flame)
    steps = 24
    places = [add(WELL, turn(flame, 360 * (step % steps) / steps)) for step in range(steps + 1)]
    path = [{"time": WALK_SECONDS * step / steps, "position": place} for step, place in enumerate(places)]
    return model, lamp("carried", places[0], 3.5, 8, bake="off", path=path)


def yard(things: Model, plants: Model, dice: random.Random) -> None:
    with things.at(WELL):
        lathe(things, STONE, [(0.75, 0), (0.75, 0.75), (0.55, 0.75), (0.55, 0.3), (0, 0.3)], 16)
        with things.at((-0.8, 0.75, 0)):
            arcade(things, STONE, 1, (1.6, 1.6, 0.2), 1.2, 0.8)
    bench(things, (-6.2, 0, -1.9), 0)
    table(things, (-4.2, 0, 1.6), 20)
    for x in -0.9, -3.9:
        pot(things, plants, dice, (x, 0, -2.2), 0.55)
    leafy_tree(plants, dice, (-11.3, 0, -1), 6, 6, 18)


def lane(things: Model, houses: Model, dice: random.Random) -> list[Vec3]:
    """A colonnade between a row of lamp posts and the houses. Returns the flames."""
    for index in range(16):
        column(things, (10.5, 0, -1 - 3.2 * index), 3.8)
    box(things, PLASTER, (10.5, 3.8, -25), (0.7, 0.4, 49), MARBLE, floating=True)
    streets = (17.5, 3.0, (4, 3, 4, 4, 4)), (-2.3, -14.0, (4, 3, 4, 3)), (-19.0, 9.0, (4, 3, 4, 4))
    for x, first, rows in streets:
        for bays in rows:
            with houses.at((x, 0.6, first - bays * BAY / 2)):
                house(houses, dice, (3, bays), dice.choice((2, 2, 3)), 0.6)
            first -= bays * BAY + 0.2
    with houses.at((7, 0.6, -58)):
        house(houses, dice, (5, 3), 3, 0.6)
    return [lamp_post(things, (6.8, 0, -4 - 10.5 * index), 0) for index in range(5)]


def dusk_parts() -> tuple[list[Model], list[Table]]:
    """The models and the lamps."""
    dice = random.Random(5)
    floor, room, things = Model("dusk_floor"), Model("dusk_inn"), Model("dusk_yard")
    houses, plants = Model("dusk_houses", texel_scale=0.5), Model("dusk_plants", texel_scale=0.3)
    floor.face(PAVING, [(-20, 0, 14), (22, 0, 14), (22, 0, -62), (-20, 0, -62)])
    inn(room, houses, dice)
    yard(things, plants, dice)
    lamps = [lamp(f"lane{index}", flame, 14, 11) for index, flame in enumerate(lane(things, houses, dice))]
    lamps.append(lamp("yard", lamp_post(things, (-8, 0, 3), 20), 7, 8))
    for name, x, intensity, reach in ("inn", 0.2, 45, 20), ("snug", -3.4, 14, 12):
        flame = add(INN, (x, 2.1, 1.2))
        lantern(room, flame)
        box(room, PLASTER, add(flame, (0, 0.45, 0)), (0.02, HEIGHT - flame[1] - 0.45, 0.02), IRON)
        lamps.append(lamp(name, flame, intensity, reach))
    walker, carried = watchman()
    return [floor, room, things, houses, plants, door(), walker], [*lamps, carried]
