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
DRAWS = "gl(Multi)?Draw(Arrays|Elements|RangeElements).*|glDispatchCompute.*|glCallList"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout


def find_calls(recording: Path, pattern: str) -> list[tuple[int, str]]:
    """The number and name of each."""
    calls = output_of("apitrace", "dump", "--color=never", "--multiline=no", "--arg-names=no", f"--grep=^({pattern})$",
                      str(recording))
    return [(int(number), name) for number, name in re.findall(r"^(\d+) (?:@\d+ )?(\w+)", calls, re.MULTILINE)]


def replay_command(recording: Path, skipped_calls: Path | None) -> list[str]:
    """Given a file to list them in, it leaves out the draws between the first frame and the last."""
    found = find_calls(recording, "eglMakeCurrent|.*SwapBuffers.*|glReadPixels")
    # A recording without swaps has frames all the same: each ends where its pixels are read.
    ends = [number for number, name in found if "Swap" in name] or [number for number, name in found if "Read" in name]
    if not ends:
        sys.exit(f"{recording} has no frame")
    replayer = "eglretrace" if any(name.startswith("egl") for _, name in found) else "glretrace"
    options = ["--headless", f"--snapshot={ends[-1]}"]
    if skipped_calls and len(ends) > 2:
        draws = [number for number, _ in find_calls(recording, DRAWS) if ends[0] < number < ends[-2]]
        skipped_calls.write_text("\n".join(map(str, draws)))
        options += [f"--ignore-calls=@{skipped_calls}"] if draws else []
    return [replayer, *options, str(recording)]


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


def has_one_hash(recording: Path, settings: list[tuple[str, int]], quick: bool) -> bool:
    hashes = set()
    with tempfile.NamedTemporaryFile() as skipped_calls:
        replay = replay_command(recording, Path(skipped_calls.name) if quick else None)
        for isa, threads in settings:
            hashes.add(frame := last_frame(replay, isa, threads))
            print(f"{frame or 'no frame':16}  {recording.name}  {isa}  {threads} threads", flush=True)
    return len(hashes) == 1 and None not in hashes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="+", type=Path)
    parser.add_argument("--isas", nargs="+", default=["avx512", "avx2", "portable"])
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2, 7])
    parser.add_argument("--quick", action="store_true",
                        help="draw only the first frame and the last, which then lacks what it keeps from the others")
    args = parser.parse_args()
    settings = list(itertools.product(args.isas, args.threads))
    tally = Tally()
    for recording in args.recordings:
        tally.count(recording.name, has_one_hash(recording.resolve(), settings, args.quick))
    print(*(f"FAILED {failure}" for failure in tally.failures), tally, sep="\n")
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())
