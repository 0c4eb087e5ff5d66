#!/usr/bin/env python3
"""Runs real programs on lanepipe, each on a scene of our own, and compares its picture with Debian's llvmpipe's.

It installs the programs that are missing, from Debian and, with micromamba, from conda-forge. Pictures and logs go to
build/live. The reference pictures are kept there between runs.
"""

import argparse
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCENES = Path(__file__).resolve().parent / "scenes"
CONDA = Path.home() / ".cache/lanepipe-live/conda"
CONDA_PACKAGES = ["python=3.12", "mujoco-python", "numba", "pyvista", "pyopengl"]
PYTHON = str(CONDA / "bin/python")
PICTURE = object()  # Stands for the path of the picture in a command.


@dataclass
class Program:
    packages: list
    command: list
    least_db: float = 35
    x11: bool = True
    same_as: str = ""  # Compare with this program's picture on lanepipe, and not with llvmpipe.


def mujoco(api, *options, **rest):
    return Program([], ["env", f"MUJOCO_GL={api}", PYTHON, "robot.py", PICTURE, *options], x11=False, **rest)


def paraview(ranks, **rest):
    # The threads are shared out as the manual says.
    threads = max(len(os.sched_getaffinity(0)) // ranks, 1)
    return Program(["paraview", "python3-paraview", "openmpi-bin"],
                   ["env", f"LANEPIPE_THREADS={threads}", "mpirun", "--allow-run-as-root", "--oversubscribe",
                    "--bind-to", "none", "--mca", "btl", "self,vader", "-n", str(ranks),
                    "pvbatch", "--force-offscreen-rendering", "cluster.py", PICTURE, str(ranks)], **rest)


PROGRAMS = {
    "mujoco-egl": mujoco("egl"),
    "mujoco-osmesa": mujoco("osmesa", same_as="mujoco-egl", least_db=float("inf")),
    "mujoco-after-numba": mujoco("egl", "--numba", same_as="mujoco-egl", least_db=float("inf")),
    "pyvista": Program([], ["env", "VTK_DEFAULT_OPENGL_WINDOW=vtkEGLRenderWindow", PYTHON, "field.py", PICTURE],
                       x11=False),
    "openscad": Program(["openscad"], ["sh", "-c", 'openscad --info | grep Renderer; exec openscad "$@"', "openscad",
                                       "--imgsize=640,480", "--colorscheme=Tomorrow", "-o", PICTURE, "bracket.scad"],
                        least_db=30),
    "blender-eevee": Program(["blender"], ["blender", "--factory-startup", "--python-exit-code", "1",
                                           "--python", SCENES / "eevee.py", "--", PICTURE]),
    "godot": Program(["godot3"], ["godot3", "--audio-driver", "Dummy", "--path", "godot", PICTURE]),
    "chromium": Program(["chromium"], ["sh", "chromium.sh", PICTURE]),
    "qt": Program(["qml", "qml-module-qtquick2", "qml-module-qtquick-window2"],
                  ["env", "QSG_INFO=1", "/usr/lib/qt5/bin/qml", "dials.qml", "--", PICTURE]),
    "gtk": Program(["python3-gi", "gir1.2-gtk-4.0"],
                   ["env", "GSK_RENDERER=gl", "/usr/bin/python3", "widgets.py", PICTURE]),
    "paraview": paraview(1),
    "paraview-4-ranks": paraview(4, same_as="paraview", least_db=45),
}


class Failed(Exception):
    pass


def install(program):
    packages = ["xvfb", "imagemagick", "libegl1", "libgl1-mesa-dri", *program.packages]
    subprocess.run(["bash", "-c", 'source "$0" && install_packages "$@"', ROOT / "scripts/common.sh", *packages],
                   check=True)
    if PYTHON in program.command and not CONDA.exists():
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", CONDA, "-c", "conda-forge", *CONDA_PACKAGES],
                       check=True)


def draw(program, prefix, renderer, picture):
    picture.unlink(missing_ok=True)
    log = picture.with_suffix(".log")
    command = [*prefix, *(picture if word is PICTURE else word for word in program.command)]
    with log.open("w") as output:
        status = subprocess.run(["timeout", "300", *command], cwd=SCENES, stdout=output, stderr=output).returncode
    if status != 0 or not picture.exists():
        picture.unlink(missing_ok=True)
        raise Failed(f"exit status {status}; see {log}")
    if not re.search(rf"(?i)renderer.*{renderer} \(", log.read_text(errors="replace")):
        picture.unlink()
        raise Failed(f"the renderer is not {renderer}; see {log}")


def magick(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def check(name, launcher, out):
    program = PROGRAMS[name]
    install(program)
    picture = out / f"{name}.png"
    draw(program, [launcher, "--x11"] if program.x11 else [launcher], "lanepipe", picture)
    if int(magick("identify", "-format", "%k", picture)) < 20:
        raise Failed(f"{picture} is blank")
    reference = out / (f"{program.same_as}.png" if program.same_as else f"{name}-llvmpipe.png")
    if not program.same_as and not reference.exists():
        mesa = ["env", "__EGL_VENDOR_LIBRARY_DIRS=/usr/share/glvnd/egl_vendor.d", "LIBGL_ALWAYS_SOFTWARE=1"]
        xvfb = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"] if program.x11 else []
        draw(program, [*mesa, *xvfb], "llvmpipe", reference)
    db = float(magick("compare", "-alpha", "off", "-metric", "PSNR", picture, reference, "null:").split()[0])
    if db < program.least_db:
        raise Failed(f"{db:.1f} dB from {reference.name}, below {program.least_db}")
    return f"{db:.1f} dB from {reference.name}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="by default, all of: " + ", ".join(PROGRAMS))
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the folder that has lanepipe-run")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PROGRAMS):
        parser.error("there is no " + ", ".join(unknown))
    wanted = {*options.names, *(PROGRAMS[name].same_as for name in options.names)} or PROGRAMS
    out = ROOT / "build/live"
    out.mkdir(parents=True, exist_ok=True)
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(variable, None)
    names = [name for name in PROGRAMS if name in wanted]
    failures = 0
    for name in names:
        try:
            print(f"ok      {name}: {check(name, options.build.resolve() / 'lanepipe-run', out)}", flush=True)
        except Failed as failure:
            failures += 1
            print(f"FAILED  {name}: {failure}", flush=True)
    print(f"{len(names) - failures} passed, {failures} failed")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
