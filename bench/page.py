"""Makes docs/figures.md, and the README's table, from the stored results."""
import textwrap
from statistics import mean, mode

import baking
import godot
from programs import BenchError, Json
from sections import SECTIONS
from tables import milliseconds, table

BEGIN = "<!-- bench writes from here -->"
END = "<!-- bench writes to here -->"
INTRODUCTION = [
    "# Figures",
    "To measure these on your own machine, and write this page again:",
    "    python3 bench [SCENES]",
    "Edits to this page are overwritten. [Measurements](measurements.md) defines the scores, credits the scenes and "
    "lists the options. The raw results are in [figures.json](figures.json).",
]


def joined(blocks: list[str]) -> str:
    """Wraps the paragraphs, but not the tables and commands."""
    return "\n\n".join(block if block.startswith(("|", " ")) else textwrap.fill(block, 120, break_on_hyphens=False)
                       for block in blocks)


def usual_machine(results: Json) -> str:
    return str(mode(result["machine"] for result in results.values())) if results else ""


def other_machine(result: Json, usual: str) -> str:
    """The sentences of a section's machine that the usual one lacks."""
    return ". ".join(sentence for sentence in result["machine"].split(". ") if sentence not in usual)


def figures_page(results: Json) -> str:
    usual = usual_machine(results)
    blocks = INTRODUCTION + ([usual] if usual else [])
    for name, section in SECTIONS.items():
        blocks.append(f"## {section.title}")
        if name not in results:
            blocks.append(f"Not measured. `python3 bench --sections {name}` does it.")
            continue
        blocks += section.report(results[name])
        if other := other_machine(results[name], usual):
            blocks.append(f"This section's system differs. {other}")
    return joined(blocks) + "\n"


def error_headline(results: Json) -> list[str]:
    rows = results["accuracy"]["scenes"]
    outside = [name for name, row in rows.items() if row["outside"]]
    names = outside or list(rows)
    msm, soft = (mean(rows[name][technique]["error"] for name in names) for technique in ("msm", "msm-soft"))
    eevee = results.get("eevee")
    peer = "not run"
    if eevee and all(name in eevee["scenes"] for name in names):
        error = mean(eevee["scenes"][name]["error"] for name in names)
        peer = f"Eevee Next, {eevee['samples']} samples: {error:.2f}%"
    size = mode(rows[name]["size"] for name in names)
    return [f"Shadow error against Cycles at {size} and default settings, the mean of {len(names)} "
            f"{'real scenes' if outside else 'test cases'}", f"{msm:.2f}%; {soft:.2f}% with `msm-soft`", peer]


def frame_headline(results: Json) -> list[str]:
    frames = results["godot"]
    pages, cascades = (milliseconds(godot.gnomon_ms(frames, case)) for case in ("sun", "cascades"))
    return [f"A {frames['size']} frame of {frames['scene']} with the sun moving and `render.samples=1`",
            f"{pages}; {cascades} with cascades",
            f"Godot {frames['runs'][0]['godot']['version']}, cascades: {milliseconds(godot.godot_ms(frames))}"]


def bake_headline(results: Json) -> list[str]:
    bake = results["bake"]
    return [f"Baking {bake['scene']} with {baking.SAMPLES} samples and {baking.BOUNCES} bounces, per texel",
            baking.microseconds_per_texel(bake["gnomon"]),
            f"Cycles: {baking.microseconds_per_texel(bake['cycles'])}" if bake["cycles"] else "not run"]


def with_headlines(readme: str, results: Json) -> str:
    before, _, rest = readme.partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise BenchError(f"README.md: it needs the lines {BEGIN} and {END}")
    headlines = {"accuracy": error_headline, "godot": frame_headline, "bake": bake_headline}
    shown = {name: results[name] for name in headlines if name in results}
    rows = [headlines[name](results) for name in shown]
    usual = usual_machine(shown)
    others = [f"Row {index} differs. {other}" for index, result in enumerate(shown.values(), 1)
              if (other := other_machine(result, usual))]
    blocks = [table(["Figure", "Gnomon", "Peer"], rows), " ".join([usual, *others])] if rows else ["Not measured."]
    return f"{before}{BEGIN}\n\n{joined(blocks)}\n\n{END}{after}"
