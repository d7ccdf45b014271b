"""Runs the `rubble` program that comes with the extension."""
import json
import os
import re
import subprocess
import sys
from collections.abc import Generator, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

PROGRAM = Path(__file__).parent / "bin" / ("rubble.exe" if sys.platform == "win32" else "rubble")
WAIT_SECONDS = 0.03
BAKE_SHARE = (0.1, 0.7)

Json = dict[str, Any]
Result = TypeVar("Result")


class Refusal(Exception):
    """A fault that the user can mend, in words for them."""


class Progress(NamedTuple):
    share: float
    doing: str


# Long work is a generator, which hands control back often. Closing it cancels the work.
Work = Generator[Progress, None, Result]


def finish(work: Work[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result


def _start(arguments: Sequence[str], folder: Path) -> "subprocess.Popen[bytes]":
    try:
        if not os.access(PROGRAM, os.X_OK):
            PROGRAM.chmod(0o755)  # Installing an extension drops this bit.
        # Files, since a pipe would fill up with nothing reading it.
        with open(folder / "output", "wb") as output, open(folder / "errors", "wb") as errors:
            return subprocess.Popen([PROGRAM, *arguments, "--quiet"], cwd=folder, stdin=subprocess.DEVNULL,
                                    stdout=output, stderr=errors,
                                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0))
    except OSError as error:
        raise Refusal(f"Rubble's program cannot be run: {error}. Install the extension's zip for this system")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()  # The program then removes what it has half written.
    try:
        process.wait(2)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def run(arguments: Sequence[str], folder: Path, doing: str, shares: tuple[float, float]) -> Work[bytes]:
    """Gives what the program printed. Its progress is reported as going from one of `shares` to the other."""
    process = _start(arguments, folder)
    errors = ""
    try:
        while process.returncode is None:
            stages = re.findall(r"^progress: (\d+)/(\d+)", errors, re.MULTILINE)
            done = int(stages[-1][0]) / int(stages[-1][1]) if stages else 0
            yield Progress(shares[0] + done * (shares[1] - shares[0]), doing)
            try:
                process.wait(WAIT_SECONDS)
            except subprocess.TimeoutExpired:
                pass
            errors = (folder / "errors").read_text(encoding="utf-8", errors="replace")
    finally:
        if process.returncode is None:
            _stop(process)
    if process.returncode != 0:
        # An error starts with the name of the passing file, which would mean nothing to the user.
        causes = re.findall(rf"^error: (?:(?:\./)?{re.escape(Path(arguments[1]).name)}: )?(.*)", errors, re.MULTILINE)
        raise Refusal(". ".join(causes) or f"Rubble's program stopped with status {process.returncode}")
    return (folder / "output").read_bytes()


def _literal(name: str) -> str:
    """A pattern that fits only this name."""
    return re.sub(r"[*?[]", r"[\g<0>]", name)


def bake(model: Path, bundle: Path, options: Json, surfaces: Iterable[tuple[str, str]]) -> Work[Json]:
    """Gives the report on the model. `options` are keys of the configuration, and `surfaces` go by material name."""
    rules = [{"match": _literal(material), "surface": surface} for material, surface in surfaces]
    folder = model.parent
    (folder / "options.json").write_text(json.dumps({**options, "materials": rules}), encoding="utf-8")
    yield from run(["bake", f"./{model.name}", f"--output={bundle}", "--config=options.json", "--report=report.json",
                    "--progress"], folder, "Breaking", BAKE_SHARE)
    report: Json = json.loads((folder / "report.json").read_bytes())["models"][0]
    return report


def inspect(bundle: Path) -> Work[Json]:
    text = yield from run(["inspect", str(bundle)], bundle.parent, "Reading the bonds", (BAKE_SHARE[1],) * 2)
    tables: Json = json.loads(text)
    return tables
