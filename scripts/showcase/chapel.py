"""A nave with a row of stained-glass windows, a screen of yellow glass, and a lantern with coloured panes."""
import math

from materials import FLAME, GLASS, MARBLE, PLASTER, TIMBER
from maths import WHITE, Vec3
from model import Model
from shapes import arcade, ball, box

BAYS = 5
BAY = 4.4
LENGTH = BAYS * BAY
WIDTH = 8
HEIGHT = 7.2
SPAN = 2.4  # Of a window,
SILL = 1.6  # whose straight sides run from here
SPRING = 5.2  # to here.
LANTERN: Vec3 = (1.6, 2.4, 1.8 - LENGTH)

PALE: Vec3 = (0.8, 0.78, 0.74)
LEAD: Vec3 = (0.03, 0.03, 0.035)
RUBY: Vec3 = (0.95, 0.07, 0.06)
AMBER: Vec3 = (1, 0.62, 0.08)
EMERALD: Vec3 = (0.1, 0.75, 0.25)
COBALT: Vec3 = (0.06, 0.32, 1)
STRAW: Vec3 = (1, 0.93, 0.7)
YELLOW: Vec3 = (1, 0.95, 0.12)


def window(model: Model, ground: Vec3, accent: Vec3) -> None:
    """In the plane z = 0, centred on x = 0: squares that each hold a diamond, under a fan."""
    columns, rows, sectors = 3, 4, 6
    width, height = SPAN / columns, (SPRING - SILL) / rows
    for column in range(columns):
        for row in range(rows):
            x, y = (column + 0.5) * width - SPAN / 2, SILL + (row + 0.5) * height
            tips: list[Vec3] = [(x + width / 2, y, 0), (x, y + height / 2, 0), (x - width / 2, y, 0),
                                (x, y - height / 2, 0)]
            model.face(GLASS, tips, accent if (column + row) % 2 else STRAW)
            for first, second in zip(tips, tips[1:] + tips[:1]):
                model.face(GLASS, [first, (first[0] + second[0] - x, first[1] + second[1] - y, 0), second], ground)
    for column in range(1, columns):
        box(model, PLASTER, (column * width - SPAN / 2, SILL, 0), (0.06, SPRING - SILL, 0.05), LEAD)
    for row in range(1, rows + 1):
        box(model, PLASTER, (0, SILL + row * height - 0.03, 0), (SPAN, 0.06, 0.05), LEAD, floating=True)
    for sector in range(sectors):
        with model.at((0, SPRING, 0), 180 * sector / sectors - 90, axis=2):
            reach, angle = 0.53 * SPAN, math.pi / sectors
            model.face(GLASS, [(0, 0, 0), (0, reach, 0), (-reach * math.sin(angle), reach * math.cos(angle), 0)],
                       accent if sector % 2 else ground)
            if sector:
                box(model, PLASTER, (0, 0, 0), (0.05, reach, 0.05), LEAD)


def lantern(model: Model) -> None:
    ball(model, FLAME, LANTERN, 0.012, WHITE, 8)
    with model.at(LANTERN):
        for side, color in enumerate((RUBY, AMBER, EMERALD, COBALT, AMBER, EMERALD)):
            with model.at(degrees=60 * side):
                corners = (-0.15, -0.3), (0.15, -0.3), (0.15, 0.3), (-0.15, 0.3)
                model.face(GLASS, [(x, y, 0.26) for x, y in corners], color)
                box(model, PLASTER, (0.15, -0.3, 0.26), (0.015, 0.6, 0.015), LEAD, floating=True)
        box(model, PLASTER, (0, 0.3, 0), (0.62, 0.03, 0.62), LEAD, floating=True)
        box(model, PLASTER, (0, 0.33, 0), (0.02, HEIGHT - LANTERN[1] - 0.33, 0.02), LEAD)


def chapel() -> Model:
    """The nave runs from z = 0 to -LENGTH. Its windows are on the side of -X."""
    model = Model("chapel")
    box(model, PLASTER, (0, -0.3, -LENGTH / 2), (WIDTH + 1, 0.3, LENGTH + 1), PALE)
    box(model, PLASTER, (0, HEIGHT, -LENGTH / 2), (WIDTH + 1, 0.3, LENGTH + 1), MARBLE, floating=True)
    box(model, PLASTER, (WIDTH / 2 + 0.2, 0, -LENGTH / 2), (0.4, HEIGHT, LENGTH), MARBLE)
    for z in 0.2, -LENGTH - 0.2:
        box(model, PLASTER, (0, 0, z), (WIDTH + 0.8, HEIGHT, 0.4), MARBLE)
    box(model, PLASTER, (-WIDTH / 2 - 0.2, 0, -LENGTH / 2), (0.6, SILL, LENGTH), PALE)
    palettes = (RUBY, AMBER), (COBALT, RUBY), (EMERALD, COBALT), (COBALT, AMBER), (RUBY, EMERALD)
    with model.at((-WIDTH / 2 - 0.2, 0, 0), 90):
        arcade(model, PLASTER, BAYS, (BAY, HEIGHT, 0.4), SPAN, SPRING, MARBLE)
        for bay, (ground, accent) in enumerate(palettes):
            with model.at(((bay + 0.5) * BAY, 0, 0)):
                window(model, ground, accent)
    with model.at((-1.2, 0, -8.3), -25):
        model.face(GLASS, [(-0.7, 0.1, 0), (0.7, 0.1, 0), (0.7, 1.2, 0), (-0.7, 1.2, 0)], YELLOW)
        for x in -0.7, 0.7:
            box(model, PLASTER, (x, 0, 0), (0.06, 1.25, 0.06), TIMBER)
    lantern(model)
    return model
