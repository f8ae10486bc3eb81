"""The showcase, and small scenes that each teach one thing."""
from aqueduct import aqueduct
from chapel import LANTERN, chapel
from cloister import cloister
from dusk import dusk_parts
from landscape import fields, mountains
from materials import MARBLE, PAVING, PLASTER, TERRACOTTA, Material
from maths import Vec3
from model import Model
from movers import movers
from plants import valley_trees
from scene_file import Scene, Table
from shapes import ball, box, square_lathe
from sky import SUN_DIRECTION
from square import SLATE, column, square
from town import town

DAYLIGHT: Table = {"color": (0.1, 0.17, 0.32)}


def camera(name: str, position: Vec3, target: Vec3, fov: float = 45) -> Table:
    return {"name": name, "position": position, "target": target, "fov": fov}


def sun(direction: Vec3, color: Vec3 = (1, 0.86, 0.68), intensity: float = 3.6, size: float = 0.53) -> list[Table]:
    return [{"name": "sun", "type": "directional", "direction": direction, "color": color, "intensity": intensity,
             "size": size}]


def showcase() -> Scene:
    models = [*square(), *town(), *aqueduct(), *fields(), valley_trees(), mountains(), *movers()]
    return Scene("showcase", "A hill town round a sundial, under a low sun.", models, {
        "light": sun(SUN_DIRECTION, (1, 0.7, 0.4), 6.5),
        "sky": {"image": "evening.hdr", "intensity": 0.42},
        "camera": [
            camera("main", (-4.5, 13.5, 39), (4.5, 4.5, -30), 48),
            camera("hand-over", (-9, 7, -38), (-12, -5, -110)),
            camera("contact", (-10.5, 1.5, 9), (-15, 0.9, -1), 50),
            camera("light-leak", (12, 2.4, 1), (20, 0.6, -4)),
            camera("overview", (-78, 58, 74), (12, 0, -56), 40),
        ],
        "shadow": {"max_distance": 60},
        "bake": {"texels_per_metre": 6, "bounces": 2, "samples": 32},
    })


def day(town_scene: Scene) -> Scene:
    """The sun rises along +X, passes over +Z, and sets where the sky glows."""
    def key(time: int, direction: Vec3, color: Vec3, intensity: float) -> Table:
        return {"time": time, "direction": direction, "color": color, "intensity": intensity}

    path = [key(0, (-0.99, -0.1, -0.1), (1, 0.55, 0.3), 3.5), key(8, (-0.78, -0.5, -0.38), (1, 0.85, 0.68), 5),
            key(20, (0, -0.8, -0.6), (1, 0.96, 0.9), 4.5), key(32, (0.8, -0.52, -0.3), (1, 0.8, 0.55), 5.5),
            key(38, (0.98, -0.16, 0.1), (1, 0.52, 0.22), 5.5), key(42, (0.98, 0.06, 0.2), (1, 0.3, 0.1), 2)]
    summary = "The showcase from dawn to dusk, in 42 seconds. Press Space to play."
    return Scene("day", summary, town_scene.models, {**town_scene.tables, "light": [{"name": "sun", "path": path}]})


def dusk() -> Scene:
    models, lamps = dusk_parts()
    return Scene("dusk", "Lanterns, a lit inn whose door swings, and a lamp that is carried about.\n"
                 "Choose a light in the panel to see its visibility, or choose the view `lights`.", models, {
                     "light": lamps,
                     "sky": {"image": "evening.hdr", "intensity": 0.075},
                     "camera": [camera("main", (4.6, 4.8, 14), (1.4, 1.3, -6), 46),
                                camera("inn", (-8.3, 1.9, -9.6), (-1.5, 0.9, -4), 65),
                                camera("lane", (4.4, 2.6, 0), (9, 1.2, -30), 50)],
                     "shadow": {"max_distance": 30},
                     "bake": {"texels_per_metre": 6, "bounces": 2, "samples": 32}})


def paved(name: str, width: float, start: float, end: float) -> Model:
    model = Model(name)
    model.face(PAVING, [(-width / 2, 0, start), (width / 2, 0, start), (width / 2, 0, end), (-width / 2, 0, end)])
    return model


def hand_over() -> Scene:
    model = paved("hand_over", 22, 8, -130)
    for index in range(40):
        column(model, (-4, 0, 3 - 3.2 * index), 4.4)
    box(model, PLASTER, (-4, 4.4, -59.4), (0.7, 0.5, 126), MARBLE, floating=True)
    box(model, PLASTER, (8, 0, -59.4), (0.5, 2.2, 126), TERRACOTTA)
    return Scene("hand-over", "One row of shadows passes from the moment maps to the shadowmask.\n"
                 "Move the distance and the fade, then turn the shadowmask off.", [model], {
                     "light": sun((0.85, -0.42, -0.15)), "sky": DAYLIGHT,
                     "camera": [camera("main", (2.5, 4, 7), (1, 0, -16))],
                     "shadow": {"max_distance": 22}, "bake": {"texels_per_metre": 8, "samples": 32}})


def light_leak() -> Scene:
    model = paved("light_leak", 60, 20, -30)
    box(model, PLASTER, (0, 0.7, 0), (5, 0.12, 4), TERRACOTTA, floating=True)
    for x in -2.3, 2.3:
        for z in -1.8, 1.8:
            box(model, PLASTER, (x, 0, z), (0.12, 0.7, 0.12), SLATE)
    for bar in range(5):
        box(model, PLASTER, (-4.2 + 1.1 * bar, 7, -7), (0.5, 0.15, 8), SLATE, floating=True)
    for z in -11, -3:
        box(model, PLASTER, (-2, 6.85, z), (8.4, 0.15, 0.2), SLATE, floating=True)
        for x in -6.1, 2.1:
            box(model, PLASTER, (x, 0, z), (0.2, 6.85, 0.2), SLATE)
    return Scene("light-leak", "The shadows of high slats cross a low table, whose own shadow should be solid.\n"
                 "Split the screen between vsm and msm, and inspect a bright stripe under the table.", [model], {
                     "light": sun((0.3, -0.7, 0.7)), "sky": DAYLIGHT,
                     "camera": [camera("main", (3.5, 2.6, 8), (0, 0, 1.6), 40)],
                     "shadow": {"max_distance": 24, "cascades": 1}, "bake": {"texels_per_metre": 6, "samples": 32}})


def penumbra() -> Scene:
    model = paved("penumbra", 60, 20, -30)
    for index, height in enumerate((1.4, 2.8, 4.6)):
        with model.at((-3.5, 0, 2.4 - 2.2 * index)):
            square_lathe(model, PLASTER, [(0.45, 0), (0.34, height), (0, height + 0.5)], MARBLE)
    ball(model, PLASTER, (1, 0.6, 3.4), 0.6, TERRACOTTA, 32)
    return Scene("penumbra", "Under a wide sun a shadow is sharp at its caster's foot and soft at its tip.\n"
                 "Split the screen between msm-soft and msm, and change the sun's size.", [model], {
                     "light": sun((0.85, -0.46, -0.08), size=4), "sky": DAYLIGHT,
                     "camera": [camera("main", (4.5, 7, 10), (0.6, 1.1, -0.2), 40)],
                     "shadow": {"technique": "msm-soft", "max_distance": 40},
                     "bake": {"texels_per_metre": 6, "samples": 32}})


def spheres() -> Scene:
    model = Model("spheres")
    model.face(Material("floor"), [(-9, 0, 9), (9, 0, 9), (9, 0, -9), (-9, 0, -9)], (0.4, 0.4, 0.4))
    for index, roughness in enumerate((0.05, 0.25, 0.45, 0.7, 0.95)):
        x = 1.5 * index - 3
        ball(model, Material(f"gold {index}", roughness=roughness, metallic=1), (x, 0.5, -1), 0.5, (1, 0.77, 0.34), 32)
        ball(model, Material(f"paint {index}", roughness=roughness), (x, 0.4, 1), 0.4, (0.05, 0.12, 0.4), 32)
    return Scene("spheres", "Metal and paint, from polished to rough, under the evening sky.\n"
                 "Turn the sky, or click a ball twice and change its roughness.", [model], {
                     "light": sun(SUN_DIRECTION, (1, 0.7, 0.4), 3), "sky": {"image": "evening.hdr", "intensity": 0.7},
                     "camera": [camera("main", (0, 3.4, 7), (0, 0.2, 0), 34)]})


def gallery() -> Scene:
    model = Model("gallery")
    wall, floor = Material("wall"), Material("floor", roughness=0.25)
    box(model, floor, (0, -0.2, 0), (6.4, 0.2, 8.4), (0.2, 0.11, 0.06), floating=True)
    box(model, wall, (0, 3, 0), (6.4, 0.2, 8.4), (0.8, 0.8, 0.8), floating=True)
    box(model, wall, (0, 0, -4.1), (6.4, 3, 0.2), (0.75, 0.72, 0.65))
    box(model, wall, (0, 0, 4.1), (6.4, 3, 0.2), (0.15, 0.35, 0.45))
    box(model, wall, (3.1, 0, 0), (0.2, 3, 8), (0.6, 0.2, 0.12))
    for z in (-3.5, 0, 3.5):
        box(model, wall, (-3.1, 0, z), (0.2, 3, 1.2), (0.75, 0.72, 0.65))
    for foot, height in ((0, 0.7), (2.6, 0.4)):
        box(model, wall, (-3.1, foot, 0), (0.16, height, 8), (0.75, 0.72, 0.65), floating=True)
    box(model, Material("mirror", roughness=0.05, metallic=1), (0.9, 0.6, -3.98), (2.4, 1.8, 0.04), (0.9, 0.9, 0.9))
    for x, z, roughness in ((-1.4, -2.2, 0.05), (1.9, -0.8, 0.35)):
        box(model, wall, (x, 0, z), (0.5, 0.8, 0.5), (0.7, 0.7, 0.7))
        ball(model, Material(f"steel {roughness}", roughness=roughness, metallic=1), (x, 1.15, z), 0.35,
             (0.8, 0.8, 0.8), 32)
    return Scene("gallery", "A room with a polished floor, a mirror and two steel balls.", [model], {
        "light": sun((0.8, -0.55, -0.2), intensity=7), "sky": {"color": (0.9, 1.15, 1.6)},
        "camera": [camera("main", (1.4, 1.6, 3.4), (-0.3, 1.1, -3), 52)]})


def arcade() -> Scene:
    return Scene("arcade", "A low sun shines through arches into haze.\n"
                 "Open Fog in the panel, choose the view `fog`, and hold T. Then try the march with few steps.",
                 [cloister()], {
                     "light": sun((0.75, -0.62, 0.3), (1, 0.8, 0.55), 12), "sky": DAYLIGHT,
                     "fog": {"density": 0.045, "distance": 32, "ambient": 0.15},
                     "camera": [camera("main", (2.5, 1.7, -3.4), (-3.2, 3.3, -12), 60),
                                camera("towards", (2.4, 1.4, -10), (-3.2, 4.2, -12.6), 70),
                                camera("away", (-2.2, 1.7, -22), (1.6, 2.4, -12), 58)],
                     "shadow": {"max_distance": 40}, "bake": {"texels_per_metre": 5, "samples": 32}})


def stained_glass() -> Scene:
    lantern: Table = {"name": "lantern", "type": "point", "position": LANTERN, "intensity": 3, "size": 0.015,
                      "range": 9, "bake": "indirect"}
    return Scene("stained-glass", "The sun and a lantern shine through coloured glass. A yellow screen turns blue "
                 "light green.\nMove the distance: the colours are the same in the maps and in the mask.", [chapel()], {
                     "light": [*sun((0.72, -0.6, -0.35), (1, 0.95, 0.86), 6), lantern],
                     "sky": {"color": (0.6, 0.68, 0.8)},
                     "camera": [camera("main", (3.3, 3.3, -2.6), (-1, 1.7, -12), 58),
                                camera("lantern", (-2, 2.6, -14), (1.8, 2, -21), 55)],
                     "shadow": {"max_distance": 12},
                     "bake": {"texels_per_metre": 8, "bounces": 3, "samples": 64}})


def all_scenes() -> list[Scene]:
    town_scene = showcase()
    return [town_scene, day(town_scene), dusk(), hand_over(), light_leak(), penumbra(), spheres(), gallery(), arcade(),
            stained_glass()]
