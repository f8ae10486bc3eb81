"""A roofed gallery with arches down one side, for light shafts."""
from materials import PAVING, PLASTER, STONE, TIMBER
from model import Model
from shapes import arcade, box

BAYS = 7
BAY = 3.6
HALF_WIDTH = 3.2
LOWER_TIER = 4.4
UPPER_TIER = 2.4
DARK_STONE = (0.42, 0.42, 0.46)  # Shafts show best before dark walls.


def cloister() -> Model:
    """It runs from z = 0 along -Z, and is open towards -X."""
    model = Model("arcade")
    length, height = BAYS * BAY, LOWER_TIER + UPPER_TIER
    model.face(PAVING, [(-24, 0, 4), (4, 0, 4), (4, 0, -40), (-24, 0, -40)], DARK_STONE)
    with model.at((-HALF_WIDTH, 0, 0), 90):
        arcade(model, STONE, BAYS, (BAY, LOWER_TIER - 0.2, 0.4), 1.7, 2.6, DARK_STONE)
        box(model, PLASTER, (length / 2, LOWER_TIER - 0.2, 0), (length, 0.2, 0.6), DARK_STONE, floating=True)
        with model.at((0, LOWER_TIER, 0)):
            arcade(model, STONE, BAYS, (BAY, UPPER_TIER, 0.24), 1.1, 1.1, DARK_STONE)
        for pier in range(BAYS + 1):
            box(model, PLASTER, (pier * BAY, 0, 0), (2.04, 0.3, 0.54), DARK_STONE)
            box(model, PLASTER, (pier * BAY, 2.45, 0), (2.04, 0.15, 0.54), DARK_STONE, floating=True)
    box(model, STONE, (HALF_WIDTH, 0, -length / 2), (0.4, height, length), DARK_STONE)
    for z in 0.2, -length - 0.2:
        box(model, STONE, (0, 0, z), (2 * HALF_WIDTH + 0.4, height, 0.4), DARK_STONE)
    box(model, PLASTER, (0, height, -length / 2), (2 * HALF_WIDTH + 0.6, 0.3, length + 1), TIMBER, floating=True)
    for beam in range(1, 2 * BAYS):
        box(model, PLASTER, (0, height - 0.3, -beam * BAY / 2), (2 * HALF_WIDTH, 0.3, 0.2), TIMBER, floating=True)
    box(model, PLASTER, (0, 0, -length), (1.8, 3, 0.2), TIMBER)
    return model
