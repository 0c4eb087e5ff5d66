"""Runs clang-tidy on every C++ source, but for those that passed before with the very same input."""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from project import BUILD, JOBS, ROOT, Tally, sources

TIDY = "clang-tidy-22"  # It passes over system headers, and so takes little more than half the time of version 14.
CLANG = "clang++-22"
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lanepipe-clang-tidy"

# Nearly every source includes these, so they are parsed once. More would cost more than they save, as some checks walk
# all that is declared. A missing include still fails the build, which has no precompiled header.
COMMON_HEADERS = ("algorithm", "array", "memory", "optional", "span", "string", "string_view", "utility", "vector",
                  "fmt/core.h")
TEST_HEADERS = (*COMMON_HEADERS, "gtest/gtest.h")


class PrecompiledHeaders:
    """Each is made when a source first needs it."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.lock = threading.Lock()

    def flags_for(self, file: str, flags: list[str]) -> list[str]:
        headers = TEST_HEADERS if file.startswith("../tests/") else COMMON_HEADERS
        text = "".join(f"#include <{name}>\n" for name in headers)
        library_flags = [flag for flag in flags if flag.startswith(("-std=", "-D_", "-DNDEBUG"))]
        header = Path(self.folder.name) / f"{hash((text, *library_flags)):x}.h"
        with self.lock:
            if not header.exists():
                header.write_text(text)
                subprocess.run([CLANG, *library_flags, "-fpch-instantiate-templates", "-xc++-header", header,
                                "-o", f"{header}.pch"], check=True)
        return ["-include-pch", f"{header}.pch"]


PRECOMPILED = PrecompiledHeaders()


def compile_flags(command: str) -> list[str]:
    """Those that shape the parse."""
    return [word for word in shlex.split(command) if word.startswith(("-I", "-isystem", "-D", "-U", "-std="))]


@functools.cache
def content_hash(name: str) -> bytes:
    return hashlib.sha256((BUILD / name).read_bytes()).digest()


@functools.cache
def checker_hash() -> bytes:
    version = subprocess.run([TIDY, "--version"], check=True, capture_output=True).stdout
    return version + b"".join(content_hash(str(ROOT / name)) for name in sources("*.clang-tidy"))


def pass_mark(file: str, flags: list[str]) -> Path:
    """A name for the checker, the flags and every file that the source includes. It is the same in every checkout."""
    rule = subprocess.run(["g++", "-M", *flags, file], cwd=BUILD, capture_output=True, text=True).stdout
    included = [name.replace("\\ ", " ") for name in re.findall(r"(?:\\ |[^\s\\])+", rule)[1:]]
    digest = hashlib.sha256(checker_hash() + " ".join([file, *flags]).replace(str(ROOT), "").encode())
    for name in included:
        digest.update(content_hash(name))
    return PASSES / digest.hexdigest()


def check(file: str, flags: list[str]) -> bool:
    mark = pass_mark(file, flags)
    if mark.exists():
        return True
    command = [TIDY, "--quiet", file, "--", *flags, *PRECOMPILED.flags_for(file, flags)]
    result = subprocess.run(command, cwd=BUILD, capture_output=True, text=True)
    if result.returncode == 0:
        mark.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def check_all() -> Tally:
    PASSES.mkdir(parents=True, exist_ok=True)
    commands = {entry["file"]: entry["command"] for entry in json.loads((BUILD / "compile_commands.json").read_text())}

    def check_source(name: str) -> bool:
        file = f"../{name}"
        if file not in commands:
            print(f"{name} is part of no build target", flush=True)
            return False
        return check(file, compile_flags(commands[file]))

    with ThreadPoolExecutor(JOBS) as pool:
        clean = list(pool.map(check_source, sources("*.cpp")))
    tally = Tally()
    tally.count("clang-tidy", all(clean))
    return tally
