"""Finds `using a::b;` declarations whose name a source file never uses. Usage: unused_using.py SOURCE...

clang-tidy's misc-unused-using-decls looks only at a unit's main file, and a folder's unit has its sources included.
"""
import re
import sys
from pathlib import Path

DECLARATION = re.compile(r"^[ \t]*using ((?:\w+::)+\w+(?:,\s+(?:\w+::)+\w+)*);", re.MULTILINE)


def unused_names(source: str) -> list[str]:
    rest = re.sub(r"//.*", "", DECLARATION.sub("", source))
    # A name that starts with a class (CamelCase) brings in a base's member, which other files may use.
    names = [name for names in DECLARATION.findall(source) for name in re.split(r",\s+", names) if name[0].islower()]
    return [name for name in names if not re.search(rf"(?<!::)\b{name.split('::')[-1]}\b", rest)]


if __name__ == "__main__":
    sys.exit("\n".join(f"{file}: `using {name}` is unused" for file in sys.argv[1:]
                       for name in unused_names(Path(file).read_text(encoding="utf-8"))) or None)
