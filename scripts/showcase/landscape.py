"""The valley's fields, the town's hill and the mountains. The square's floor is at height 0."""
import math

from materials import GROUND, Material
from maths import Vec3, chance, fractal, mix, noise, scale, smoothstep, unit
from model import Model

VALLEY_FLOOR = -7
HILL_TOP = (92, -122)
ROAD = (-2.5, 2.5)  # Its edges in x.

WHEAT: Vec3 = (0.85, 0.56, 0.13)
STUBBLE: Vec3 = (0.76, 0.58, 0.22)
MEADOW: Vec3 = (0.34, 0.42, 0.09)
CROPS: list[Vec3] = [WHEAT, STUBBLE, WHEAT, MEADOW, (0.58, 0.54, 0.17), (0.62, 0.4, 0.2)]


def hill_share(x: float, z: float) -> float:
    return math.exp(-((x - HILL_TOP[0]) / 40)**2 - ((z - HILL_TOP[1]) / 62)**2)


def ground_height(x: float, z: float) -> float:
    downs = smoothstep(70, 330, abs(x + 10 + min(z, 0) / 7)) + smoothstep(330, 620, abs(z))
    roll = fractal(x / 130, z / 130, 2, seed=40)
    return VALLEY_FLOOR + 25 * hill_share(x, z) + min(downs, 1.2) * (11 + 17 * roll)


def ground_normal(x: float, z: float) -> Vec3:
    return unit((ground_height(x - 1, z) - ground_height(x + 1, z), 2,
                 ground_height(x, z - 1) - ground_height(x, z + 1)))


def grid_lines(start: float, step: float, even_until: float, end: float) -> list[float]:
    """Evenly spaced at first, then ever wider apart."""
    lines = [start]
    while abs(lines[-1]) < abs(end):
        step *= 1.12 if abs(lines[-1]) > abs(even_until) else 1
        lines.append(lines[-1] + step)
    return lines


def ground_color(crop: Vec3, x: float, z: float) -> Vec3:
    color = mix(crop, (0.36, 0.36, 0.14), smoothstep(0.05, 0.2, hill_share(x, z)))
    color = scale(color, 1 + 0.14 * noise(x / 13, z / 13, seed=43))
    return mix(color, (0.66, 0.6, 0.56), 0.8 * smoothstep(150, 700, math.hypot(x, z)))  # Paler with distance.


def fields() -> list[Model]:
    """One grid in three models, so that texels go where the aqueduct's shadow is seen from close by."""
    close, middle, distant = (Model("fields_close", texel_scale=0.45), Model("fields_middle", texel_scale=0.2),
                              Model("fields_distant", texel_scale=0.03))
    xs = grid_lines(ROAD[0], -6, -60, -620)[::-1] + grid_lines(ROAD[1], 6, 110, 620)
    zs = grid_lines(0, -7, -170, -640)[::-1] + grid_lines(7, 10, 30, 300)
    for column, (x0, x1) in enumerate(zip(xs, xs[1:])):
        for row, (z0, z1) in enumerate(zip(zs, zs[1:])):
            strip = (column - xs.index(ROAD[1])) // 5
            crop = CROPS[int(chance(strip, (row + 2 * strip) // 4, 44) * len(CROPS))]
            corners = (x0, z1), (x1, z1), (x1, z0), (x0, z0)
            model = (close if -64 < x0 < 46 and -165 < z0 < -30 else
                     middle if -90 < x0 < 120 and -420 < z0 < 50 else distant)
            model.face(GROUND, [(x, ground_height(x, z), z) for x, z in corners],
                       [ground_color((0.8, 0.62, 0.42) if x0 == ROAD[0] else crop, x, z) for x, z in corners],
                       [(x / GROUND.tile, z / GROUND.tile) for x, z in corners],
                       [ground_normal(x, z) for x, z in corners])
    return [close, middle, distant]


def mountains() -> Model:
    """Rings of ridges. They glow with the colour of the air before them, since the renderer has no fog."""
    model = Model("mountains", cast_shadows=False, texel_scale=0.004)
    hazes: list[Vec3] = [(0.08, 0.075, 0.11), (0.15, 0.125, 0.165), (0.26, 0.19, 0.21)]
    for ring, haze in enumerate(hazes):
        material = Material(f"haze_{ring}", "plaster", 3, emission=haze)
        radius, steps = 640 + 90 * ring, 360

        def section(step: int) -> tuple[Vec3, Vec3]:
            x, z = math.sin(math.tau * step / steps), -math.cos(math.tau * step / steps)
            crest = 30 + 17 * ring + (22 + 9 * ring) * fractal(5 * x, 5 * z, 5, seed=50 + 7 * ring)
            return (x * radius, VALLEY_FLOOR, z * radius), (x * (radius + 60), crest, z * (radius + 60))

        mist: Vec3 = (0.24, 0.2, 0.17)
        rock: Vec3 = (0.02, 0.02, 0.02)
        for step in range(steps):
            (foot0, crest0), (foot1, crest1) = section(step), section(step + 1)
            model.face(material, [foot0, foot1, crest1, crest0], [mist, mist, rock, rock], (), [(0, 1, 0)] * 4)
    return model
