"""Houses, towers and the church. Each stands at the origin of the model's current frame."""
import math
import random

from materials import FACADE, GOLD, MARBLE, PLASTER, ROOF, STONE, TIMBER
from maths import Vec3
from model import Model
from shapes import arcade, ball, box, lathe, square_lathe

BAY = 2.8  # The facade texture has one window in each bay of each storey.
STOREY = 3.1
WASHES: list[Vec3] = [(0.8, 0.62, 0.38), (0.8, 0.45, 0.17), (0.72, 0.3, 0.17), (0.8, 0.73, 0.6), (0.76, 0.45, 0.32),
                      (0.8, 0.56, 0.24), (0.78, 0.66, 0.48)]


def hipped_roof(model: Model, width: float, depth: float, eaves: float, color: Vec3) -> None:
    x, z = width / 2 + 0.55, depth / 2 + 0.55
    box(model, PLASTER, (0, eaves, 0), (2 * x - 0.1, 0.16, 2 * z - 0.1), (0.5, 0.36, 0.26), floating=True)
    run = min(x, z)
    low, high = eaves + 0.16, eaves + 0.16 + 0.45 * run
    for side, (half, out) in enumerate([(x, z), (z, x)] * 2):
        with model.at(degrees=90 * side):
            model.face(ROOF, [(-half, low, out), (half, low, out), (half - run, high, out - run),
                              (run - half, high, out - run)], color)


def window_ledges(model: Model, bays: int, storeys: int, out: float) -> None:
    for bay in range(bays):
        for storey in range(storeys):
            x = (bay + 0.5 - bays / 2) * BAY
            box(model, PLASTER, (x, (storey + 0.23) * STOREY, out + 0.1), (1.25, 0.12, 0.24), MARBLE, floating=True)
            box(model, PLASTER, (x, (storey + 0.8) * STOREY, out + 0.08), (1.2, 0.09, 0.2), MARBLE, floating=True)


def house(model: Model, dice: random.Random, bays: tuple[int, int], storeys: int, footing: float,
          ledges: bool = False) -> None:
    """Its stone base reaches `footing` below the origin, to meet sloping ground."""
    width, depth, height = bays[0] * BAY, bays[1] * BAY, storeys * STOREY
    wash = dice.choice(WASHES)
    box(model, STONE, (0, -footing, 0), (width + 0.2, footing, depth + 0.2))
    for side, (count, out) in enumerate([(bays[0], depth / 2), (bays[1], width / 2)] * 2):
        half, u, v = count * BAY / 2, dice.randrange(2) / 2, dice.randrange(2) / 2
        with model.at(degrees=90 * side):
            model.face(FACADE, [(-half, 0, out), (half, 0, out), (half, height, out), (-half, height, out)], wash,
                       [(u, v), (u + count / 2, v), (u + count / 2, v - storeys / 2), (u, v - storeys / 2)])
            if ledges and side in (0, 3):
                window_ledges(model, count, storeys, out)
    tone = dice.uniform(0.75, 1)
    hipped_roof(model, width, depth, height, (tone, tone * dice.uniform(0.9, 1.1), tone))
    x, z = dice.uniform(-0.3, 0.3) * width, dice.uniform(-0.3, 0.3) * depth
    box(model, PLASTER, (x, height + 0.2, z), (0.6, 2.3, 0.8), wash)
    box(model, ROOF, (x, height + 2.5, z), (0.85, 0.14, 1.05), floating=True)


def tower(model: Model, half: float, height: float, spire: float = 0.6) -> None:
    """A shaft with an open belfry. `spire` is the roof's slope."""
    square_lathe(model, STONE, [(half, 0), (half, height - 0.6), (half + 0.35, height - 0.3), (half + 0.35, height),
                                (0, height)])
    for side in range(4):
        with model.at(degrees=90 * side):
            with model.at((0.6 - half, height, half - 0.3)):  # Each wall stops short of the one before it.
                arcade(model, STONE, 2, (half - 0.3, 4.4, 0.6), 0.6 * half, 2.6, steps=6)
            for level in range(1, int(height / 6)):
                box(model, PLASTER, (0, 6 * level + 2, half), (0.5, 1.6, 0.06), TIMBER)
    eaves, top = height + 4.4, height + 4.7 + spire * half
    square_lathe(model, STONE, [(0, eaves), (half + 0.5, eaves), (half + 0.5, eaves + 0.3)])
    square_lathe(model, ROOF, [(half + 0.5, eaves + 0.3), (0, top)])
    ball(model, PLASTER, (0, top + 0.2, 0), 0.35, GOLD, 8)


def church(model: Model) -> None:
    box(model, STONE, (0, -8, 0), (15, 17, 20))
    hipped_roof(model, 15, 20, 9, (1, 1, 1))
    lathe(model, PLASTER, [(4.9, 9), (4.9, 16.4)], 16, (0.35, 0.27, 0.2))
    for side in range(12):
        with model.at(degrees=30 * side), model.at((-1.5, 9.5, 5.3)):
            arcade(model, PLASTER, 1, (3, 6.9, 0.6), 1.5, 4.9, WASHES[3], 6)
    lathe(model, PLASTER, [(4.9, 16.4), (6.3, 16.4), (6.3, 16.9), (5.6, 16.9)], 24, MARBLE)
    angles = [0.175 * step for step in range(9)]
    lathe(model, ROOF, [(5.7 * math.cos(a), 16.9 + 6.8 * math.sin(a)) for a in angles], 24)
    lathe(model, PLASTER, [(1.1, 23.4), (0.9, 25.6), (1.25, 25.7), (0, 27.2)], 8, MARBLE)
    ball(model, PLASTER, (0, 27.4, 0), 0.35, GOLD, 8)
