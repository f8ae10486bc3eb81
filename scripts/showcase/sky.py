"""An evening sky with high cloud. It has a glow round the sun but no disc: the renderer draws that."""
import math

from images import radiance_hdr
from maths import Vec3, add, dot, fractal, mix, scale, smoothstep, unit

SUN_DIRECTION: Vec3 = (0.92, -0.37, 0.08)  # The way its light travels.
TO_SUN = unit(scale(SUN_DIRECTION, -1))


def cloud_cover(direction: Vec3) -> float:
    """Of a flat layer, whose streaks crowd towards the horizon."""
    reach = 1 / (direction[1] + 0.12)
    x, z = direction[0] * reach, direction[2] * reach
    streaks = fractal(0.55 * x + 0.2 * z + 7.3, 1.1 * z - 0.3 * x + 2.1, 5, seed=30)
    return smoothstep(0.02, 0.5, streaks) * smoothstep(0.02, 0.1, direction[1])


def radiance(direction: Vec3) -> Vec3:
    height = max(direction[1], 0)
    sunward = 0.5 + 0.5 * dot(direction, TO_SUN)
    horizon = mix((1.1, 0.66, 0.5), (3.2, 1.6, 0.5), sunward**1.5)
    blue = mix((0.22, 0.5, 0.95), (0.1, 0.24, 0.62), smoothstep(0.05, 0.5, height))
    color = mix(blue, horizon, math.exp(-height / (0.05 + 0.07 * sunward)))
    if height > 0:
        cloud = mix((1.2, 0.72, 0.58), (2.8, 1.55, 0.75), sunward**1.5)
        color = mix(color, cloud, 0.75 * cloud_cover(direction) * (1 - smoothstep(0.1, 0.7, height)))
    color = add(color, scale((1.4, 0.8, 0.3), sunward**30))
    return mix(color, (0.3, 0.25, 0.2), smoothstep(-0.02, -0.2, direction[1]))


def sky_file(width: int = 1024) -> bytes:
    """Equirectangular: the top row is +Y, and the middle looks along -Z."""
    def direction(x: int, y: int) -> Vec3:
        azimuth, polar = ((x + 0.5) / width - 0.5) * math.tau, (y + 0.5) / width * math.tau
        return math.sin(polar) * math.sin(azimuth), math.cos(polar), -math.sin(polar) * math.cos(azimuth)

    return radiance_hdr([[radiance(direction(x, y)) for x in range(width)] for y in range(width // 2)])
