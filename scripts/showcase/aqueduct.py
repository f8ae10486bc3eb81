"""Two tiers of arches from a water tower to the horizon."""
from buildings import tower
from landscape import VALLEY_FLOOR
from materials import STONE
from model import Model
from shapes import arcade, box

START = (-53, VALLEY_FLOOR - 1, -55)
HEADING = 11.5  # Degrees to the right of -Z, which opens the arches to the main camera.
BAY = 12
LOWER_TIER = 18.4
UPPER_TIER = 8


def stretch(model: Model, first_bay: int, bays: int, steps: int) -> None:
    length = bays * BAY
    with model.at(START, 90 - HEADING), model.at((first_bay * BAY, 0, 0)):
        arcade(model, STONE, bays, (BAY, LOWER_TIER, 2.2), 9.6, 12.8, steps=steps)
        box(model, STONE, (length / 2, LOWER_TIER, 0), (length, 0.5, 3), floating=True)
        with model.at((0, LOWER_TIER + 0.5, 0)):
            arcade(model, STONE, 2 * bays, (BAY / 2, UPPER_TIER, 1.4), 4.5, 5, steps=steps * 2 // 3)
            box(model, STONE, (length / 2, UPPER_TIER, 0), (length, 0.6, 2.2), floating=True)
        for pier in range(bays):
            box(model, STONE, (pier * BAY, 12.3, 0), (2.9, 0.5, 2.7), floating=True)


def aqueduct() -> list[Model]:
    close, distant = Model("aqueduct_close", texel_scale=0.4), Model("aqueduct_distant", texel_scale=0.15)
    stretch(close, 0, 9, 14)
    stretch(distant, 9, 38, 8)
    with close.at(START, -HEADING):
        tower(close, 3.2, 28.5)
    return [close, distant]
