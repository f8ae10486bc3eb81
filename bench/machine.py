"""Names the machine and the device that the figures come from."""
import os
import platform
import re
from pathlib import Path

from programs import Gnomon, run


def processor() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def describe_machine(gnomon: Gnomon) -> str:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    device = next(device for device in gnomon.json("devices")["devices"] if device["chosen"])
    version = run([*gnomon.command, "--version"]).split()[-1]
    kind = "a software renderer" if device["software"] else "a GPU"
    return (f"Gnomon {version} on {platform.system()}, with {cores} cores of {processor()}. "
            f"The device is {kind}: {device['name']}, OpenGL {device['version']}.")
