#!/usr/bin/env python3
"""Times two ways to bake each model on one thread, import aside, and prints the ratios of the medians. Linux only."""
import argparse
import shlex
import statistics
import tempfile
from pathlib import Path

from time_models import bake_once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help='a program and its options, such as "build/rubble"')
    parser.add_argument("other", help='another, such as "build/rubble --preset building"')
    parser.add_argument("models", nargs="+")
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    ways = [shlex.split(options.base), shlex.split(options.other)]
    ratios = []
    print("\t".join(["model", "base ms", "other ms", "ratio"]))
    with tempfile.TemporaryDirectory(prefix="rubble-times-") as folder:
        for model in options.models:
            # Taking turns spreads the machine's slow spells evenly, so the ratios hold.
            rounds = [[bake_once(way[0], model, 1, Path(folder), way[1:])["bake"] for way in ways]
                      for _ in range(options.runs)]
            base, other = (statistics.median(times) for times in zip(*rounds))
            ratios.append(other / base)
            print(f"{Path(model).name}\t{base:.1f}\t{other:.1f}\t{ratios[-1]:.2f}")
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, highest {max(ratios):.2f}")


if __name__ == "__main__":
    main()
