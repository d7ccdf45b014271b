#!/usr/bin/env python3
"""Times the whole command on each model, and prints medians in milliseconds and each stage's share. Linux only."""
import argparse
import itertools
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

Figures = dict[str, float]

STAGES = ["plan", "repair", "fracture", "physics", "tables", "bundle", "write"]


def bake_once(rubble: str, model: str, threads: int, folder: Path, flags: Sequence[str] = ()) -> Figures:
    report = folder / "report.json"
    command = [rubble, "bake", model, "-o", str(folder / "out.rubble"), "--report", str(report),
               "--threads", str(threads), "--force", "--quiet", *flags]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(rubble, command, os.environ), 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"The bake of {model} failed.")
    seconds = json.loads(report.read_text())["models"][0]["seconds"]
    seconds |= {"command": wall, "bake": seconds["total"] - seconds["import"]}
    return {name: 1000 * value for name, value in seconds.items()} | {"megabytes": usage.ru_maxrss * 1024 / 1e6}


def medians(runs: list[Figures]) -> Figures:
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


def table_row(model: str, one: Figures, two: Figures) -> str:
    times = [one["command"], one["import"], one["bake"], two["bake"]]
    cells = [f"{value:.1f}" for value in times] + [f"{one['bake'] / two['bake']:.2f}"]
    cells.append(f"{max(one['megabytes'], two['megabytes']):.0f}")
    cells += [f"{one[stage] / one['bake']:.0%}" for stage in STAGES]
    return "\t".join([Path(model).name, *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rubble")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--runs", type=int, default=51)
    options = parser.parse_args()
    runs: dict[tuple[str, int], list[Figures]] = {case: [] for case in itertools.product(options.models, (1, 2))}
    with tempfile.TemporaryDirectory(prefix="rubble-times-") as folder:
        # Taking turns spreads the machine's slow spells evenly, so the ratios hold.
        for _ in range(options.runs):
            for (model, threads), figures in runs.items():
                figures.append(bake_once(options.rubble, model, threads, Path(folder)))
    print("\t".join(["model", "command", "import", "bake", "2 threads", "speed-up", "peak MB", *STAGES]))
    for model in options.models:
        print(table_row(model, medians(runs[model, 1]), medians(runs[model, 2])))


if __name__ == "__main__":
    main()
