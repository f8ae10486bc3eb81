"""The sections of docs/figures.md, in order."""
from collections.abc import Callable
from typing import NamedTuple

import accuracy
import baking
import fog
import frames
import godot
import growth
import reflections
import techniques
from programs import Json
from study import Study


class Section(NamedTuple):
    title: str
    measure: Callable[[Study], Json | None]  # None if its scenes or its peer are missing.
    report: Callable[[Json], list[str]]  # Paragraphs and tables.


SECTIONS = {
    "accuracy": Section("Against Cycles", accuracy.measure_defaults, accuracy.report_defaults),
    "eevee": Section("Eevee Next", accuracy.measure_eevee, accuracy.report_eevee),
    "pcf": Section("Moments against PCF", accuracy.measure_maps_alone, accuracy.report_maps_alone),
    "techniques": Section("The techniques on the showcase", techniques.measure, techniques.report),
    "frames": Section("Frame times", frames.measure_frames, frames.report_frames),
    "godot": Section("Against Godot", godot.measure, godot.report),
    "kernels": Section("Filter kernels", frames.measure_kernels, frames.report_kernels),
    "fog": Section("Fog", fog.measure, fog.report),
    "reflections": Section("Reflections", reflections.measure, reflections.report),
    "bake": Section("Bake time", baking.measure, baking.report),
    "growth": Section("Growth", growth.measure, growth.report),
}
