#!/usr/bin/env python3
"""Runs steps of scripts/test on what is already built, and counts their results."""

import argparse
import os
import subprocess
import sys
import time
import xml.etree.ElementTree as ElementTree
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import conformance
import tidy
from project import BUILD, JOBS, ROOT, XVFB, Tally, sources


def run_tool(*command: str) -> Tally:
    tally = Tally()
    tally.count(command[0], subprocess.run(command, cwd=ROOT).returncode == 0)
    return tally


def count_junit(report: Path) -> Tally:
    tally = Tally()
    for case in ElementTree.parse(report).iter("testcase"):
        if case.find("skipped") is not None or case.get("status") == "notrun":
            tally.skipped += 1
        else:
            name = f"{case.get('classname')}.{case.get('name')}"
            tally.count(name, case.find("failure") is None and case.find("error") is None)
    return tally


def run_meson_tests(*selection: str) -> Tally:
    report = BUILD / "meson-logs" / "testlog.junit.xml"
    # A program that crashes writes no report, and an old one must not speak for it.
    for stale in [report, *BUILD.glob("*.xml")]:
        stale.unlink(missing_ok=True)
    command = ["meson", "test", "-C", str(BUILD), "--no-rebuild", "--print-errorlogs", f"--num-processes={JOBS}"]
    status = subprocess.run([*XVFB, *command, *selection]).returncode
    tally = count_junit(report) if report.exists() else Tally()
    if not tally.failures and (status != 0 or tally.passed == 0):
        tally.failures.append("meson test")
    return tally


STEPS: dict[str, Callable[[], Tally]] = {
    "clang-format": lambda: run_tool("clang-format", "--dry-run", "--Werror", *sources("*.cpp", "*.h")),
    "flake8": lambda: run_tool("flake8", *sources("*.py")),
    "mypy": lambda: run_tool("mypy", *sources("*.py", ":!tests")),
    "tests": run_meson_tests,
    "piglit": lambda: conformance.run_selection("ci"),
    "clang-tidy": tidy.check_all,
    "contracts": lambda: run_meson_tests("--suite=contracts"),
    "other-cpus": lambda: run_tool("tests/examples/other_cpus.sh"),
}
BACKGROUND_STEPS = {"clang-tidy"}


def run_step(step: str) -> Tally:
    print(f"== {step}", flush=True)
    start = time.monotonic()
    tally = STEPS[step]()
    print(f"== {step} took {time.monotonic() - start:.0f} s ({tally})", flush=True)
    return tally


def run_steps(steps: list[str]) -> Tally:
    """Tests often wait, or run one at a time. The background steps take the CPU time that they leave."""
    # On Linux this lowers the priority of one thread, and of the threads and processes that it starts.
    with ThreadPoolExecutor(1, initializer=os.nice, initargs=(19,)) as background:
        started = background.map(run_step, [step for step in steps if step in BACKGROUND_STEPS])
        tallies = [run_step(step) for step in steps if step not in BACKGROUND_STEPS]
        return sum([*tallies, *started], Tally())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="+", choices=STEPS)
    total = run_steps(parser.parse_args().steps)
    for failure in total.failures:
        print(f"FAILED {failure}")
    if total.skipped:
        print(f"{total.skipped} skipped")
    print(Tally(total.passed, total.failures))
    return 1 if total.failures else 0


if __name__ == "__main__":
    sys.exit(main())
