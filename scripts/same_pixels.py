#!/usr/bin/env python3
"""Replays apitrace recordings with each back end and several thread counts, and requires one last frame of each."""

import argparse
import hashlib
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from project import BUILD, XVFB, Tally

LAUNCHER = str(BUILD / "lanepipe-run")


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout


def replay_command(recording: Path) -> list[str]:
    """A recording without swaps has frames all the same: each ends where its pixels are read."""
    calls = output_of("apitrace", "dump", "--color=never", "--multiline=no", "--arg-names=no",
                      "--grep=^(eglMakeCurrent|.*SwapBuffers.*|glReadPixels)$", str(recording))
    found = re.findall(r"^(\d+) (?:@\d+ )?(\w+)", calls, re.MULTILINE)
    ends = [call for call in found if "Swap" in call[1]] or [call for call in found if "Read" in call[1]]
    if not ends:
        sys.exit(f"{recording} has no frame")
    replayer = "eglretrace" if any(name.startswith("egl") for _, name in found) else "glretrace"
    return [replayer, "--headless", f"--snapshot={ends[-1][0]}", str(recording)]


def last_frame(replay: list[str], isa: str, threads: int) -> str | None:
    """Its hash, unless the replay fails."""
    with tempfile.TemporaryDirectory() as folder:
        settings = [f"LANEPIPE_ISA={isa}", f"LANEPIPE_THREADS={threads}", "LANEPIPE_DEBUG=summary"]
        command = [*XVFB, LAUNCHER, "env", *settings, replay[0], f"--snapshot-prefix={folder}/", *replay[1:]]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        frames = list(Path(folder).iterdir())
        # Only lanepipe prints the summary. GLVND would fall back to another driver in silence.
        if done.returncode != 0 or len(frames) != 1 or "lanepipe: " not in done.stdout:
            print(done.stdout[-1000:], file=sys.stderr)
            return None
        return hashlib.sha256(frames[0].read_bytes()).hexdigest()[:16]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--isas", nargs="+", default=["avx512", "avx2", "portable"])
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2, 7])
    args = parser.parse_args()
    tally = Tally()
    for recording in args.recordings:
        replay = replay_command(recording.resolve())
        hashes = set()
        for isa, threads in itertools.product(args.isas, args.threads):
            hashes.add(frame := last_frame(replay, isa, threads))
            print(f"{frame or 'no frame':16}  {recording.name}  {isa}  {threads} threads", flush=True)
        tally.count(recording.name, len(hashes) == 1 and None not in hashes)
    print(*(f"FAILED {failure}" for failure in tally.failures), tally, sep="\n")
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())
