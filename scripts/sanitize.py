#!/usr/bin/env python3
"""Builds with sanitizers into build/NAME, and runs the C++ tests and piglit's selection `ci`. Any report fails it."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import conformance
from project import BUILD, JOBS, ROOT, XVFB, Tally

# For each choice: Meson's b_sanitize, and the run-time library.
SANITIZERS = {"address": ("address,undefined", "libasan.so"), "thread": ("thread", "libtsan.so")}


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def build_into(folder: Path, sanitizers: str) -> None:
    if not (folder / "build.ninja").exists():
        options = [f"-Db_sanitize={sanitizers}", "-Db_lundef=false", "-Db_ndebug=false", "-Doptimization=1"]
        subprocess.run(["meson", "setup", str(folder), str(ROOT), *options, "-Ddebug=true"], check=True)
    subprocess.run(["ninja", "-C", str(folder), f"-j{JOBS}", "all", "meson-test-prereq"], check=True)


def run_tests(folder: Path) -> bool:
    """The other tests are scripts, which load the driver into programs that have no sanitizer."""
    tests = json.loads(output_of("meson", "introspect", "--tests", str(folder)))
    names = [test["name"] for test in tests if test["protocol"] == "gtest"]
    command = ["meson", "test", "-C", str(folder), "--no-rebuild", "--print-errorlogs", "--timeout-multiplier=10"]
    return subprocess.run([*XVFB, *command, f"--num-processes={JOBS}", *names]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SANITIZERS, help="address includes undefined behaviour")
    name = parser.parse_args().name
    sanitizers, library = SANITIZERS[name]
    folder = BUILD / name
    build_into(folder, sanitizers)

    reports = folder / "reports"
    shutil.rmtree(reports, ignore_errors=True)
    reports.mkdir()
    options = f"log_path='{reports}/report':allocator_may_return_null=1"
    os.environ.update(ASAN_OPTIONS=options, UBSAN_OPTIONS=f"{options}:print_stacktrace=1",
                      TSAN_OPTIONS=f"{options}:die_after_fork=0")
    tally = Tally()
    tally.count("meson test", run_tests(folder))
    os.environ["ASAN_OPTIONS"] += ":detect_leaks=0"  # piglit's programs free little.
    preload = output_of("g++", f"-print-file-name={library}")
    tally += conformance.run_selection("ci", folder, ["env", f"LD_PRELOAD={preload}"])
    tally.failures += map(str, sorted(reports.iterdir()))
    print(*(f"FAILED {failure}" for failure in tally.failures), tally, sep="\n")
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())
