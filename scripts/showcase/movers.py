"""The things that move: none of them is in the bake."""
import math
import random

from materials import BRONZE, CLOTH, GOLD, TIMBER
from maths import Vec3, turn
from model import Model
from shapes import ball, box, lathe, surface
from square import ARMILLARY, DIAL

LOOP = 60  # Seconds after which everything is back where it began.


def armillary() -> Model:
    model = Model("armillary", dynamic=True, position=ARMILLARY, spin=(0, 2 * 360 / LOOP, 0))
    for radius, tilt, bearing in (1.3, 90, 20), (1.22, 90, 110), (1.36, 0, 0), (1.12, 35, 60), (0.8, -55, 0):
        with model.at(degrees=bearing), model.at(degrees=tilt, axis=0):
            inner = radius - 0.05
            lathe(model, BRONZE, [(inner, -0.07), (radius, -0.07), (radius, 0.07), (inner, 0.07), (inner, -0.07)],
                  32, GOLD)
    lathe(model, BRONZE, [(0.04, -1.36), (0.03, 1.5), (0.1, 1.5), (0, 1.85)], 8, GOLD)
    ball(model, BRONZE, (0, 0, 0), 0.28, GOLD)
    return model


def balloon() -> Model:
    stops = [(-14, 28, -110), (0, 31, -135), (-10, 34, -165), (-24, 31, -135), (-14, 28, -110)]
    path = [{"time": LOOP * index / 4, "position": stop} for index, stop in enumerate(stops)]
    model = Model("balloon", dynamic=True, position=stops[0], path=path)
    gores: list[Vec3] = [(0.6, 0.04, 0.02), (0.75, 0.66, 0.5), (0.8, 0.3, 0.02), (0.75, 0.66, 0.5)]

    def envelope(u: float, v: float) -> Vec3:
        angle = math.pi * (0.1 + 0.9 * v)
        radius = 4.4 * math.sin(angle) * (1 - 0.5 * (1 - v)**2)
        return turn((0, 7 - 5 * math.cos(angle) - 0.9 * (1 - v)**4, radius), 360 * u)

    surface(model, CLOTH, (24, 14), envelope, lambda u, v: gores[int(u * 24) % 4])
    box(model, CLOTH, (0, -0.6, 0), (1, 0.8, 1), TIMBER, floating=True)
    for corner in range(4):
        box(model, CLOTH, turn((0.45, 0.2, 0.45), 90 * corner), (0.05, 1.4, 0.05), TIMBER)
    return model


def doves() -> Model:
    model = Model("doves", dynamic=True, position=DIAL, spin=(0, 5 * 360 / LOOP, 0))
    dice = random.Random(2)
    for _ in range(9):
        with model.at(degrees=dice.uniform(60, 230)), model.at((0, dice.uniform(6, 9.5), dice.uniform(3.5, 6.5))):
            lift = dice.uniform(0.05, 0.25)
            for side in -1, 1:
                model.face(CLOTH, [(0.14, 0, 0), (-0.08, 0, 0), (-0.05, lift, 0.22 * side), (0.12, lift, 0.2 * side)])
                model.face(CLOTH, [(0.12, lift, 0.2 * side), (-0.05, lift, 0.22 * side), (-0.12, lift, 0.48 * side)])
            with model.at(degrees=-90, axis=2):
                lathe(model, CLOTH, [(0, -0.3), (0.055, 0.02), (0.04, 0.16), (0, 0.24)], 5, (0.85, 0.85, 0.85))
    return model


def movers() -> list[Model]:
    return [armillary(), balloon(), doves()]
