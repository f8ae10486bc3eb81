"""Vectors as tuples, and repeatable noise."""
import math
import random
from functools import cache

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]

UP: Vec3 = (0, 1, 0)
WHITE: Vec3 = (1, 1, 1)


def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def sub(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scale(a: Vec3, factor: float) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vec3) -> Vec3:
    return scale(a, 1 / math.sqrt(dot(a, a)))


def mix(a: Vec3, b: Vec3, share: float) -> Vec3:
    return add(a, scale(sub(b, a), share))


def turn(a: Vec3, degrees: float, axis: int = 1) -> Vec3:
    """About the X, Y or Z axis, anticlockwise seen from its tip."""
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    result = list(a)
    result[first] = a[first] * cosine - a[second] * sine
    result[second] = a[first] * sine + a[second] * cosine
    return result[0], result[1], result[2]


def clamp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def smoothstep(start: float, end: float, value: float) -> float:
    share = clamp((value - start) / (end - start))
    return share * share * (3 - 2 * share)


@cache
def chance(x: int, y: int, seed: int = 0) -> float:
    """A fixed number from 0 to 1 for each cell of a grid."""
    return random.Random((x % 4096) + 4096 * (y % 4096) + 4096 * 4096 * seed).random()


def noise(x: float, y: float, period: int = 4096, seed: int = 0) -> float:
    """Smooth, from -1 to 1, with features one unit apart."""
    column, row = math.floor(x), math.floor(y)
    u, v = x - column, y - row
    u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
    left, right, top, bottom = column % period, (column + 1) % period, row % period, (row + 1) % period
    upper = chance(left, top, seed) * (1 - u) + chance(right, top, seed) * u
    lower = chance(left, bottom, seed) * (1 - u) + chance(right, bottom, seed) * u
    return 2 * (upper * (1 - v) + lower * v) - 1


def fractal(x: float, y: float, octaves: int = 3, period: int = 4096, seed: int = 0) -> float:
    return sum(noise(x * 2**k, y * 2**k, period * 2**k, seed + k) * 0.55**(k + 1) for k in range(octaves))
