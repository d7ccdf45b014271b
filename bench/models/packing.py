#!/usr/bin/env python3
"""Holds each model's packed bundle against its plain one: sizes with images aside, times on one thread. Linux only."""
import argparse
import json
import statistics
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from time_models import Figures, bake_once


@dataclass
class Bundle:
    size: int  # Without its images.
    chips: int  # Only a plain bundle tells this.
    bake_ms: float


def bake(rubble: str, model: str, folder: Path, flags: Sequence[str]) -> Bundle:
    bake_ms = bake_once(rubble, model, 1, folder, flags)["bake"]
    file = (folder / "out.rubble").read_bytes()
    sections: int = struct.unpack_from("<I", file, 20)[0]
    counts = {kind: count for kind, _, count, _ in struct.iter_unpack("<4sIII", file[32:32 + 16 * sections])}
    return Bundle(len(file) - counts.get(b"IMGB", 0), counts.get(b"CHIP", 0), bake_ms)


def measure(options: argparse.Namespace, model: str, folder: Path) -> Figures:
    ways: dict[str, list[str]] = {"plain": ["--no-pack"], "packed": []}
    # Taking turns spreads the machine's slow spells evenly, so the ratios hold.
    rounds = [{way: bake(options.rubble, model, folder, flags) for way, flags in ways.items()}
              for _ in range(options.runs)]
    times = {way: statistics.median(bakes[way].bake_ms for bakes in rounds) for way in ways}
    opening = json.loads(subprocess.check_output([options.open_times, folder / "out.rubble"]))
    plain, packed = rounds[0]["plain"], rounds[0]["packed"]

    preset = ["--preset", "building"]
    plain_house = bake(options.rubble, model, folder, [*preset, "--no-pack"])
    house = bake(options.rubble, model, folder, preset)
    no_chips = bake(options.rubble, model, folder, [*preset, "--chips", "0"])
    return {"kB": packed.size / 1000, "smaller": plain.size / packed.size,
            "building kB": house.size / 1000, "building smaller": plain_house.size / house.size,
            "chips": plain_house.chips, "B a chip": (house.size - no_chips.size) / max(1, plain_house.chips),
            "open ms": opening["whole ms"], "intact ms": opening["intact ms"], "bake ms": times["packed"],
            "open/bake": opening["whole ms"] / times["packed"], "packed/plain": times["packed"] / times["plain"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rubble")
    parser.add_argument("open_times", help="the program that bench/bundle builds")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    rows: list[Figures] = []
    with tempfile.TemporaryDirectory(prefix="rubble-packing-") as folder:
        for model in options.models:
            rows.append(measure(options, model, Path(folder)))
            if len(rows) == 1:
                print("\t".join(["model", *rows[0]]))
            print("\t".join([Path(model).name, *(f"{value:.4g}" for value in rows[-1].values())]), flush=True)
    for prefix in ("", "building "):
        sizes, ratios = ([row[prefix + name] for row in rows] for name in ("kB", "smaller"))
        in_all = sum(size * ratio for size, ratio in zip(sizes, ratios)) / sum(sizes)
        print(f"{prefix or 'default '}bundles: {in_all:.1f} times smaller in all, and at least {min(ratios):.1f}")
    print(f"a chip adds at most {max(row['B a chip'] for row in rows):.0f} bytes")
    for name in ["open/bake", "packed/plain"]:
        ratios = [row[name] for row in rows]
        print(f"{name}: geometric mean {statistics.geometric_mean(ratios):.2f}, highest {max(ratios):.2f}")


if __name__ == "__main__":
    main()
