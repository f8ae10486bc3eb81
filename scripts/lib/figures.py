"""Prints the JSON of `gnomon compare`, read from standard input, as a Markdown table."""
import json
import sys
from typing import Any


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}%"


def row(name: str, figures: dict[str, Any]) -> str:
    scores = [figures["error"], figures["leak"], figures["acne"], figures["alone"]["error"]]
    cells = [f"`{name}`", *map(percent, scores), f"{figures['frame_ms']:.0f}", f"{figures['bytes'] / 2**20:.0f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    report = json.load(sys.stdin)
    print("| Technique | Error | Leak | Acne | Error without the mask | Frame, ms | Memory, MiB |")
    print("|---" * 7 + "|")
    for name, figures in report["techniques"].items():
        print(row(name, figures))
    print(f"\nAt {report['size'][0]}x{report['size'][1]}, on {report['renderer']}.")


if __name__ == "__main__":
    main()
