"""The section that times a full bake."""
import tempfile

import peers
from programs import BenchError, Json, set_options
from study import Study
from tables import number, table

SAMPLES = 64
BOUNCES = 3


def measure(study: Study) -> Json:
    settings = set_options([f"bake.samples={SAMPLES}", f"bake.bounces={BOUNCES}"])
    with tempfile.TemporaryDirectory() as cache:
        bake = study.gnomon.json("bake", study.timed.file, *settings,
                                 environment={"XDG_CACHE_HOME": cache, "LOCALAPPDATA": cache})
    if bake["cached"]:
        raise BenchError(f"{study.timed.name}: its bake came from a cache, so it cannot be timed")
    seconds = bake["seconds"]
    return {"scene": study.timed.name, "atlas": bake["atlas"], "stages": seconds,
            "gnomon": {"texels": bake["texels"], "unwrap_seconds": seconds["unwrap"],
                       "bake_seconds": seconds["total"] - seconds["unwrap"]},
            "cycles": peers.cycles_bake(study.blender, study.timed, SAMPLES, BOUNCES) if study.blender else None}


def microseconds_per_texel(bake: Json) -> str:
    return f"{1e6 * bake['bake_seconds'] / bake['texels']:.1f} µs"


def row(name: str, bake: Json) -> list[str]:
    return [name, f"{bake['texels']:,}", f"{number(bake['unwrap_seconds'])} s", f"{number(bake['bake_seconds'], 1)} s",
            microseconds_per_texel(bake)]


def report(result: Json) -> list[str]:
    cycles = result["cycles"]
    rows = [row("Gnomon", result["gnomon"]), *([row(f"Cycles {cycles['version']}", cycles)] if cycles else [])]
    width, height, pages = result["atlas"]
    stages = ", ".join(f"`{name}` {number(seconds)}" for name, seconds in result["stages"].items())
    return [f"`gnomon bake` on {result['scene']} with an empty cache, {SAMPLES} samples and {BOUNCES} bounces, on all "
            "cores. Times are elapsed, and leave out loading.",
            table(["Baker", "Covered texels", "Unwrap and pack", "All the rest", "The rest, per texel"], rows),
            f"Gnomon's atlas is {width} x {height} x {pages}. Its stages, in seconds: {stages}.",
            "Blender unwraps with Smart UV Project, and Cycles bakes diffuse light into one 1024² map, with the same "
            "samples and bounces. It makes no shadowmask, and does not denoise." if cycles else "Cycles was not run."]
