#!/usr/bin/env python3
"""Builds with sanitizers into build/NAME, and runs the C++ tests and a sample of piglit. Any report fails it."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import conformance
from project import BUILD, JOBS, ROOT, XVFB, Tally


class Sanitizer(NamedTuple):
    compiler: str
    checks: str
    runtime: str
    arguments: Sequence[str] = ()


SANITIZERS = {
    # The fuzzers share this build. Functions are called through erased types, and the libraries hide their type data.
    # Tracing comparisons would take half of a fuzzer's time, to guess what its mutator and dictionary know.
    "address": Sanitizer("clang++", "address,undefined", "libclang_rt.asan-x86_64.so", [
        "-fno-sanitize=function,vptr", "-D_GLIBCXX_ASSERTIONS", "-fsanitize=fuzzer-no-link",
        "-fno-sanitize-coverage=trace-cmp", f"-fsanitize-coverage-ignorelist={ROOT}/tests/fuzz/uncovered.txt"]),
    # Clang's library for TSan crashes when it is preloaded.
    "thread": Sanitizer("g++", "thread", "libtsan.so"),
}


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def configure(name: str) -> None:
    """Leaves the tests out, so that fuzzing does not need their packages."""
    if (BUILD / name / "build.ninja").exists():
        return
    sanitizer = SANITIZERS[name]
    options = {"b_sanitize": sanitizer.checks, "b_lundef": "false", "b_ndebug": "false", "optimization": "1",
               "cpp_args": str([*sanitizer.arguments, "-g1"]), "tests": "false", "fuzz": str(name == "address").lower()}
    tools = {"CXX": f"ccache {sanitizer.compiler}", "CXX_LD": "lld"}
    subprocess.run(["meson", "setup", BUILD / name, ROOT, *(f"-D{key}={value}" for key, value in options.items())],
                   env=os.environ | tools, check=True, stdout=subprocess.DEVNULL)


def run_tests(folder: Path) -> bool:
    """Builds and runs the C++ tests. The others are scripts, which load the driver into programs with no sanitizer."""
    subprocess.run(["meson", "setup", "--reconfigure", "-Dtests=true", folder, ROOT], check=True,
                   stdout=subprocess.DEVNULL)
    tests = json.loads(output_of("meson", "introspect", "--tests", str(folder)))
    names = [test["name"] for test in tests if any(word.endswith("_test") for word in test["cmd"])]
    command = ["meson", "test", "-C", str(folder), "--print-errorlogs", "--timeout-multiplier=10"]
    return subprocess.run([*XVFB, *command, f"--num-processes={JOBS}", *names]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=SANITIZERS, help="address includes undefined behaviour")
    parser.add_argument("--configure", action="store_true", help="only set the build folder up")
    parser.add_argument("--step", type=int, default=8, metavar="N", help="run every Nth of piglit's tests in `ci`")
    arguments = parser.parse_args()
    configure(arguments.name)
    if arguments.configure:
        return 0

    folder = BUILD / arguments.name
    reports = folder / "reports"
    shutil.rmtree(reports, ignore_errors=True)
    reports.mkdir()
    options = f"log_path='{reports}/report':allocator_may_return_null=1"
    os.environ.update(ASAN_OPTIONS=options, UBSAN_OPTIONS=f"{options}:print_stacktrace=1",
                      TSAN_OPTIONS=f"{options}:die_after_fork=0")
    tally = Tally()
    tally.count("meson test", run_tests(folder))
    os.environ["ASAN_OPTIONS"] += ":detect_leaks=0"  # piglit's programs free little.
    sanitizer = SANITIZERS[arguments.name]
    preload = output_of(sanitizer.compiler, f"-print-file-name={sanitizer.runtime}")
    tally += conformance.run_selection("ci", folder, ["env", f"LD_PRELOAD={preload}"], arguments.step)
    tally.failures += map(str, sorted(reports.iterdir()))
    print(*(f"FAILED {failure}" for failure in tally.failures), tally, sep="\n")
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())
