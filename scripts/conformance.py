#!/usr/bin/env python3
"""Runs a selection from piglit-profiles/ on the built driver, and holds the results against the expected failures."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from project import BUILD, JOBS, ROOT, XVFB, Tally

PROFILES = ROOT / "piglit-profiles"


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def parse_expected_failures(text: str) -> dict[str, str]:
    """Maps each test to its reason: the comment that opens its paragraph."""
    reasons: dict[str, str] = {}
    for paragraph in text.split("\n\n"):
        lines = paragraph.strip().splitlines()
        reason = " ".join(line.lstrip("# ") for line in lines if line.startswith("#"))
        for name in (line for line in lines if not line.startswith("#")):
            if not reason:
                raise ValueError(f"the expected failure {name} has no reason")
            reasons[name] = reason
    return reasons


def judge(statuses: dict[str, str], expected: dict[str, str], may_skip: bool) -> Tally:
    """An expected failure is no pass, and is counted with the skips. It excuses neither a crash nor a time-out."""
    tally = Tally()
    for name, status in sorted(statuses.items()):
        if name in expected and status == "pass":
            tally.count(f"{name}: passes, so remove it from the expected failures", False)
        elif (name in expected and status in ("fail", "warn", "skip")) or (may_skip and status == "skip"):
            tally.skipped += 1
        else:
            tally.count(f"{name}: {status}", status == "pass")
    return tally


def uses_lanepipe(launch: list[str], platform: str) -> bool:
    """GLVND falls back to another driver in silence."""
    info = subprocess.run([*launch, "wflinfo", "-p", platform, "-a", "gl"], capture_output=True, text=True)
    return "renderer string: lanepipe" in info.stdout


def run_selection(name: str, build: Path = BUILD, wrapper: Sequence[str] = (), step: int = 1) -> Tally:
    """NAME.tests lists tests; every `step`th runs, and none may be skipped. NAME.groups holds regular expressions."""
    launch = [*XVFB, str(build / "lanepipe-run"), *wrapper]
    if not all(uses_lanepipe(launch, platform) for platform in ("glx", "x11_egl")):
        return Tally(failures=["piglit: the renderer is not lanepipe"])
    results = build / "piglit" / name
    results.mkdir(parents=True, exist_ok=True)
    listing = PROFILES / f"{name}.tests"
    if listing.exists():
        sample = results.with_suffix(".tests")
        sample.write_text("\n".join(read_lines(listing)[::step]))
        selection = [f"--test-list={sample}"]
    else:
        selection = [f"--include-tests={group}" for group in read_lines(PROFILES / f"{name}.groups")]

    report = results / "results.json"
    report.unlink(missing_ok=True)
    log = "quiet" if sys.stdout.isatty() else "dummy"
    command = ["piglit", "run", "--overwrite", "--timeout=120", f"--jobs={JOBS}", f"--log-level={log}", *selection]
    # Left to itself, piglit skips whatever needs an extension that only the compatibility profile has.
    subprocess.run([*launch, *command, PROFILES / "all.meta.xml", results],
                   env={**os.environ, "PIGLIT_COMPRESSION": "none", "PIGLIT_NO_FAST_SKIP": "1"})
    tests = json.loads(report.read_text())["tests"] if report.exists() else {}
    if not tests:
        return Tally(failures=["piglit: no test ran"])

    statuses = {test: result["result"] for test, result in tests.items()}
    expected = parse_expected_failures((PROFILES / "expected-failures.txt").read_text())
    tally = judge(statuses, expected, may_skip=not listing.exists())
    if tally.failures:
        print(f"For each test's command and output: piglit summary html FOLDER {results}")
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    selections = sorted(path.stem for path in PROFILES.iterdir() if path.suffix in (".tests", ".groups"))
    parser.add_argument("selection", choices=selections)
    tally = run_selection(parser.parse_args().selection)
    print(*(f"FAILED {failure}" for failure in tally.failures), tally, sep="\n")
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())
