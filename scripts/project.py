"""What the steps of check.py share."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
JOBS = len(os.sched_getaffinity(0))

# A server that resets when its last client leaves would turn the next one away.
XVFB = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24 -nolisten tcp -noreset"]


@dataclass
class Tally:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skipped: int = 0

    def count(self, name: str, passed: bool) -> None:
        if passed:
            self.passed += 1
        else:
            self.failures.append(name)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.passed + other.passed, self.failures + other.failures, self.skipped + other.skipped)

    def __str__(self) -> str:
        return f"{self.passed} passed, {len(self.failures)} failed" + f", {self.skipped} skipped" * bool(self.skipped)


def sources(*patterns: str) -> list[str]:
    """The files that match and that git does not ignore, relative to the root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns]
    listing = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    return sorted(name for name in listing.split("\0") if (ROOT / name).is_file())
