"""Formats figures as Markdown."""
from collections.abc import Iterable, Sequence

from programs import Json


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def number(value: float | None, digits: int = 2) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def score_cell(score: Json | None) -> str:
    return "-" if score is None else " / ".join(number(score[key]) for key in ("error", "leak", "acne"))


def milliseconds(value: float) -> str:
    """With about three digits, on a GPU as on a software renderer."""
    return f"{number(value, 0 if value >= 100 else 1 if value >= 10 else 2)} ms"
