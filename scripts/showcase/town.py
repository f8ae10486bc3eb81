"""Houses that climb the hill to its church."""
import math
import random

from buildings import church, house, tower
from landscape import HILL_TOP, ground_height, hill_share
from model import Model
from plants import cypress, leafy_tree, on_ground

PLOT = 11.5


def town() -> list[Model]:
    buildings, gardens = Model("town", texel_scale=0.33), Model("gardens", texel_scale=0.14)
    dice = random.Random(3)
    top_x, top_z = HILL_TOP
    with buildings.at(on_ground(top_x, top_z), 12):
        church(buildings)
        with buildings.at((-13, -6, -8)):
            tower(buildings, 2.6, 29, spire=2.6)
    for row in range(-6, 7):
        for column in range(-4, 3):
            x = top_x + PLOT * (column + 0.4 * (row % 2)) + dice.uniform(-1.2, 1.2)
            z = top_z + PLOT * row + dice.uniform(-1.2, 1.2)
            if hill_share(x, z) < 0.15 or math.hypot(x - top_x + 3, z - top_z + 2) < 17:
                continue
            if dice.random() < 0.17:
                leafy_tree(gardens, dice, on_ground(x, z), dice.uniform(9, 12), 5, 12)
                cypress(gardens, dice, on_ground(x - 4, z + 4), dice.uniform(13, 17), (9, 12))
                continue
            with buildings.at((x, ground_height(x, z) + 1, z), dice.uniform(2, 24)):
                house(buildings, dice, (dice.randint(2, 3), dice.randint(3, 4)), dice.choice([2, 2, 3, 3, 4]), 6)
    return [buildings, gardens]
