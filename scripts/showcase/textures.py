"""Tiling textures. Each pattern gives a linear colour and a height at (u, v); v runs down, and both span one tile."""
import math
import random
from collections.abc import Callable, Iterator

from images import png, srgb_from_linear
from maths import Vec3, chance, clamp, fractal, mix, noise, scale, smoothstep, unit

Texel = tuple[Vec3, float]
Pattern = Callable[[float, float], Texel]


def mottle(u: float, v: float, cells: int, seed: int) -> float:
    return fractal(u * cells, v * cells, 3, cells, seed)


def courses(u: float, v: float, columns: int, rows: int) -> tuple[float, float]:
    """Of staggered blocks: this one's random number, and the distance to its joints."""
    row = int(v * rows)
    along = u * columns + 0.5 * row + 0.3 * chance(row, 0, 1)
    to_joint = min((0.5 - abs(along % 1 - 0.5)) / columns, (0.5 - abs(v * rows % 1 - 0.5)) / rows)
    return chance(int(along) % columns, row, 2), to_joint


def stone(u: float, v: float) -> Texel:
    block, to_joint = courses(u, v, 4, 8)
    grain = mottle(u, v, 16, 3)
    face = smoothstep(0, 0.007, to_joint + 0.002 * grain)
    color = mix((0.42, 0.31, 0.19), (0.6, 0.49, 0.34), block)
    return scale(color, (0.6 + 0.4 * face) * (1 + 0.16 * grain)), 0.003 * face + 0.003 * grain


def paving(u: float, v: float) -> Texel:
    slab, to_joint = courses(u, v, 6, 9)
    grain = mottle(u, v, 12, 6)
    face = smoothstep(0, 0.005, to_joint + 0.001 * grain)
    color = mix((0.5, 0.41, 0.28), (0.66, 0.56, 0.41), slab)
    return scale(color, (0.62 + 0.38 * face) * (1 + 0.1 * grain)), 0.001 * face + 0.0008 * grain


def plaster(u: float, v: float) -> Texel:
    grain = noise(u * 48, v * 48, 48, 9)
    return scale((0.8, 0.78, 0.74), 1 + 0.1 * mottle(u, v, 4, 10) + 0.02 * grain), 0.0004 * grain


def facade(u: float, v: float) -> Texel:
    """Two storeys of two bays, each with a window."""
    wall, height = plaster(u, v)
    bay = (int(u * 2), int(v * 2))
    x, y = abs(u * 2 % 1 - 0.5), v * 2 % 1
    slats = math.sin(y * 170)
    shutter = scale((0.06, 0.16, 0.2), 1 + 0.25 * slats), 0.004 + 0.0005 * slats
    if 0.24 < y < 0.72 and x < 0.145:
        if bay == (1, 0):
            return shutter
        is_bar = x < 0.008 or x > 0.13 or abs(y - 0.4) < 0.008
        return ((0.4, 0.36, 0.3), -0.004) if is_bar else ((0.015, 0.02, 0.03), -0.006)
    if 0.24 < y < 0.72 and x < 0.28 and bay != (1, 0):
        return shutter
    if 0.2 < y < 0.76 and x < 0.185:
        return (0.9, 0.9, 0.9), 0.003
    return wall, height


def roof_tiles(u: float, v: float) -> Texel:
    column, row = int(u * 10), int(v * 6)
    barrel, down = abs(math.sin(u * 10 * math.pi)), v * 6 % 1
    color = mix((0.26, 0.07, 0.03), (0.5, 0.19, 0.075), chance(column, row, 13))
    shade = (0.45 + 0.55 * barrel**0.6) * (0.7 + 0.3 * smoothstep(0, 0.2, down)) * (1 + 0.2 * mottle(u, v, 6, 14))
    return scale(color, shade), 0.016 * barrel + 0.006 * down


def growth(u: float, v: float) -> Texel:
    """Grey clumps, which vertex colours turn into crops, grass or dense foliage."""
    clumps = mottle(u, v, 20, 17)
    return scale((0.75, 0.75, 0.75), 1 + 0.24 * clumps + 0.06 * mottle(u, v, 4, 20)), 0.004 * clumps


def color_and_normals(pattern: Pattern, size: int) -> tuple[bytes, bytes]:
    texels = [[pattern((x + 0.5) / size, (y + 0.5) / size) for x in range(size)] for y in range(size)]

    def normal(x: int, y: int) -> list[float]:
        across = texels[y][(x + 1) % size][1] - texels[y][x - 1][1]
        down = texels[(y + 1) % size][x][1] - texels[y - 1][x][1]
        return [0.5 + 0.5 * value for value in unit((-across, down, 2 / size))]

    return (png([[[srgb_from_linear(value) for value in color] for color, _ in row] for row in texels]),
            png([[normal(x, y) for x in range(size)] for y in range(size)]))


def leaves(size: int) -> bytes:
    """A round spray of grey leaves with gaps between them."""
    dice = random.Random(1)
    rows = [[[0.8, 0.8, 0.7, 0.0] for _ in range(size)] for _ in range(size)]
    length, width = 0.062 * size, 0.027 * size
    for _ in range(120):
        bearing, distance = dice.uniform(0, math.tau), 0.42 * size * math.sqrt(dice.random())
        centre_x, centre_y = size / 2 + distance * math.cos(bearing), size / 2 + distance * math.sin(bearing)
        lean, tone = bearing + dice.uniform(-0.9, 0.9), dice.uniform(0.68, 1)
        for y in range(int(centre_y - length), int(centre_y + length) + 1):
            for x in range(int(centre_x - length), int(centre_x + length) + 1):
                along = (x - centre_x) * math.cos(lean) + (y - centre_y) * math.sin(lean)
                across = (y - centre_y) * math.cos(lean) - (x - centre_x) * math.sin(lean)
                inside = clamp(width * (1 - (along / length)**2) - abs(across))
                if inside > 0:
                    rows[y][x] = [tone, tone, 0.85 * tone, max(inside, rows[y][x][3])]
    return png(rows)


def texture_files() -> Iterator[tuple[str, bytes]]:
    for pattern, size in (stone, 256), (paving, 512), (plaster, 128), (facade, 384), (roof_tiles, 192), (growth, 192):
        color, normals = color_and_normals(pattern, size)
        yield f"{pattern.__name__}.png", color
        yield f"{pattern.__name__}_normal.png", normals
    yield "leaves.png", leaves(256)
