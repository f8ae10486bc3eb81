"""The sections that time frames and filter kernels."""
from accuracy import DEFAULTS
from programs import Json
from scenes import CASES
from study import Study
from tables import milliseconds, number, table

MOTIONS = {"none": "Nothing", "camera": "The camera", "sun": "The sun"}
SAMPLES = "render.samples=1"
KERNELS = ("plain", "sliding", "tiled")
ONE_WHOLE_MAP = ["shadow.cascades=1", "shadow.resolution=1024", "shadow.samples=4", "shadow.blur=9",
                 "shadow.cache=false"]


def time_frames(study: Study, settings: list[str], motion: str) -> Json:
    return study.gnomon.mask_only("bench", study.timed.file, [SAMPLES, *settings], "--size", study.size,
                                  "--motion", motion, "--frames", str(study.frames))


def measure_frames(study: Study) -> Json:
    # The runs that are divided by each other follow each other, so that a change in the machine's load affects both.
    runs = {motion: {name: time_frames(study, settings, motion) for name, settings in DEFAULTS.items()}
            for motion in MOTIONS}
    return {"scene": study.timed.name, "size": study.size, "frames": study.frames, "runs": runs}


def frames_row(motion: str, runs: Json) -> list[str]:
    times = [f"{milliseconds(runs[name]['frame_ms'])} ({milliseconds(runs[name]['frame_mean_ms'])})"
             for name in DEFAULTS]
    pages, soft, cascades = (runs[name]["frame_ms"] for name in ("msm", "msm-soft", "msm@cascades"))
    return [MOTIONS[motion], *times, number(pages / cascades), number(soft / pages)]


def passes_table(runs: Json) -> str:
    passes = dict.fromkeys(name for run in runs.values() for name in run["passes"])
    rows = [[name, *(milliseconds(run["passes"].get(name, 0)) for run in runs.values())] for name in passes]
    rows.append(["Memory for shadows", *(f"{run['shadow_bytes'] / 1e6:.0f} MB" for run in runs.values())])
    return table(["Pass", *(f"`{name}`" for name in runs)], rows)


def work_table(runs: Json) -> str:
    keys = {"draw_calls": "Draw calls", "read_backs": "Read-backs", "shadow_triangles": "Shadow triangles",
            "shadow_texels": "Shadow texels", "pages_drawn": "Pages drawn", "pages_read": "Pages read"}
    return table(["What moves", *keys.values()],
                 ([name, *(f"{round(runs[motion]['msm']['work'][key], 1 if key == 'read_backs' else None):,}"
                           for key in keys)] for motion, name in MOTIONS.items()))


def report_frames(result: Json) -> list[str]:
    runs = result["runs"]
    heading = ["What moves", *(f"`{name}`" for name in DEFAULTS), "Pages over cascades", "`msm-soft` over `msm`"]
    return [f"`gnomon bench` on {result['scene']} at {result['size']}, with `{SAMPLES}` (the default is 4) and the "
            f"`{runs['none']['msm']['profile']}` profile. Each time is the median of {result['frames']} frames, with "
            "the mean in brackets. The ratios are of medians from this one run.",
            table(heading, (frames_row(motion, runs[motion]) for motion in MOTIONS)),
            "The passes, with the sun moving:",
            passes_table(runs["sun"]),
            "The mean work of a frame with `msm`:",
            work_table(runs)]


def measure_kernels(study: Study) -> Json:
    def filter_ms(kernel: str) -> float:
        # A filter's work depends on neither the scene nor the picture, so both are small.
        run = study.gnomon.mask_only("bench", CASES / "plates.toml", [*ONE_WHOLE_MAP, f"shadow.kernel={kernel}"],
                                     "--size", "160x90", "--frames", str(study.frames))
        return float(run["passes"]["shadow filter"])

    return {"ms": {kernel: filter_ms(kernel) for kernel in KERNELS}}


def report_kernels(result: Json) -> list[str]:
    times = result["ms"]
    return ["The resolve and blur of one whole map: the `shadow filter` pass of `gnomon bench`, with "
            f"{', '.join(f'`{setting}`' for setting in ONE_WHOLE_MAP)}.",
            table(["`shadow.kernel`", "Time", "Over `plain`"],
                  ([f"`{kernel}`", milliseconds(ms), number(ms / times["plain"])] for kernel, ms in times.items()))]
