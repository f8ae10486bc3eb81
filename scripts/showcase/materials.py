"""Few kinds of material, since each kind compiles a shader. Vertex colours give the variety."""
from dataclasses import dataclass

from maths import Vec3


@dataclass(frozen=True)
class Material:
    name: str
    texture: str = ""  # A name from textures.py.
    tile: float = 1  # Metres that the texture spans.
    roughness: float = 1  # 1 is matte, with no highlight at all.
    metallic: float = 0
    emission: Vec3 = (0, 0, 0)
    opacity: float = 1
    transmission: float = 0  # The share of its colour that passes through.
    cut_out: bool = False
    sheet: bool = False  # Seen from both sides.


STONE = Material("stone", "stone", 4.5)
PAVING = Material("paving", "paving", 6)
PLASTER = Material("plaster", "plaster", 3)
FACADE = Material("facade", "facade")
ROOF = Material("roof", "roof_tiles", 3)
GROUND = Material("ground", "growth", 7)
FOLIAGE = Material("foliage", "growth", 4)
LEAVES = Material("leaves", "leaves", cut_out=True, sheet=True)
CLOTH = Material("cloth", roughness=0.9, sheet=True)
BRONZE = Material("bronze", roughness=0.38, metallic=1)
AWNING = Material("awning", opacity=0.7, sheet=True)
GLASS = Material("glass", roughness=0.15, transmission=0.9, sheet=True)
FLAME = Material("flame", emission=(1, 0.72, 0.36))

MARBLE: Vec3 = (1, 0.95, 0.86)
TERRACOTTA: Vec3 = (0.62, 0.24, 0.12)
TIMBER: Vec3 = (0.2, 0.11, 0.06)
GOLD: Vec3 = (0.95, 0.66, 0.26)
