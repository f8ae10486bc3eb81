"""PNG and Radiance HDR files."""
import math
import struct
import zlib
from collections.abc import Sequence

from maths import Vec3, clamp


def srgb_from_linear(value: float) -> float:
    return value * 12.92 if value <= 0.0031308 else 1.055 * math.pow(value, 1 / 2.4) - 0.055


def png(rows: Sequence[Sequence[Sequence[float]]]) -> bytes:
    """Of pixels with three or four channels from 0 to 1."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    channels = len(rows[0][0])
    lines = bytearray()
    for row in rows:
        line = [round(255 * clamp(value)) for pixel in row for value in pixel]
        lines.append(1)  # The "Sub" filter: each byte less its left neighbour.
        lines.extend((value - left) % 256 for value, left in zip(line, [0] * channels + line))
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 2 if channels == 3 else 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b"")


def shared_exponent(color: Vec3) -> tuple[int, ...]:
    exponent = math.frexp(max(color))[1]
    return (*(min(round(math.ldexp(value, 8 - exponent)), 255) for value in color), exponent + 128)


def run_lengths(values: Sequence[int]) -> bytes:
    coded, literal = bytearray(), bytearray()
    start = 0
    while start < len(values):
        length = 1
        while length < 127 and start + length < len(values) and values[start + length] == values[start]:
            length += 1
        if length < 3:
            literal.extend(values[start:start + length])
        start += length
        if literal and (length >= 3 or len(literal) > 126 or start == len(values)):
            coded.extend(bytes([len(literal)]) + literal)
            literal.clear()
        if length >= 3:
            coded.extend([128 + length, values[start - 1]])
    return bytes(coded)


def radiance_hdr(rows: Sequence[Sequence[Vec3]]) -> bytes:
    width = len(rows[0])
    data = bytearray(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(rows)} +X {width}\n".encode())
    for row in rows:
        data.extend(struct.pack(">BBH", 2, 2, width))
        for channel in zip(*map(shared_exponent, row)):
            data.extend(run_lengths(channel))
    return bytes(data)
