"""A scene's models and settings as TOML."""
import json
from dataclasses import dataclass

from model import Model

Table = dict[str, object]


@dataclass
class Scene:
    name: str
    summary: str
    models: list[Model]
    tables: dict[str, Table | list[Table]]


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        if isinstance(value[0], dict):
            return "[\n" + "".join(f"    {toml_value(item)},\n" for item in value) + "]"
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return f"{value:g}" if isinstance(value, float) else json.dumps(value)


def scene_text(scene: Scene) -> str:
    lines = [f"# {line}" for line in scene.summary.splitlines()] + ["# Made by scripts/showcase.", "format = 1"]
    models: list[Table] = [{"name": model.name, "file": f"models/{model.name}.glb", **model.keys}
                           for model in scene.models]
    sections: list[tuple[str, Table | list[Table]]] = [*scene.tables.items(), ("model", models)]
    for name, tables in sections:
        for table in tables if isinstance(tables, list) else [tables]:
            lines += ["", f"[[{name}]]" if isinstance(tables, list) else f"[{name}]"]
            lines += [f"{key} = {toml_value(value)}" for key, value in table.items()]
    return "\n".join(lines) + "\n"
