"""Checks the direction of the includes between the folders of src. Usage: includes.py SRC"""
import posixpath
import re
import sys
from pathlib import Path

# A folder may include itself and the folders before it, except for those in KEPT_APART.
ORDER = ["shadows", "core", "settings", "scene", "trace", "io", "bake", "gl", "render", "measure", "workflow", "cli",
         "viewer"]
KEPT_APART = {
    "gl": {"io", "trace", "bake"},
    "render": {"io", "trace", "bake"},  # The renderer gets files, rays and bakes only as the scene's plain data.
    "viewer": {"cli"},  # Both stand on workflow.
}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def may_include(folder: str, other: str) -> bool:
    return ORDER.index(other) <= ORDER.index(folder) and other not in KEPT_APART.get(folder, set())


def wrong_includes(src: Path) -> list[str]:
    """One message for each. Files directly in src, such as main.cpp, may include anything."""
    messages = []
    for path in sorted(path for path in src.glob("*/**/*") if path.suffix in (".cpp", ".h", ".in")):
        name = path.relative_to(src)
        folder = name.parts[0]
        if folder not in ORDER:
            messages.append(f"{path}: the folder {folder} has no place in the order of includes")
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not (match := INCLUDE.match(line)):
                continue
            header = match[1]
            if header.startswith("."):
                header = posixpath.normpath(f"{name.parent.as_posix()}/{header}")
            other = header.split("/")[0]
            if other in ORDER and not may_include(folder, other):
                messages.append(f"{path}:{number}: {folder} must not include {other}")
    return messages


if __name__ == "__main__":
    sys.exit("\n".join(wrong_includes(Path(sys.argv[1]))) or None)
