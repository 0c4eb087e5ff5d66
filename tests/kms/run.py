#!/usr/bin/env python3
"""Runs kmscube on lanepipe's libgbm, in an emulated machine with no GPU and no network, and checks its screen.

It installs QEMU, BusyBox and kmscube from Debian, and unpacks Debian's kernel into the build folder. The screen dumps
and the guest's log go to kms/ there.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ["qemu-system-x86", "busybox-static", "cpio", "kmscube"]
WIDTH, HEIGHT = 320, 240
BACKGROUND = (128, 128, 128)
# kmscube's arguments. The textures of the last two are dma-bufs.
RUNS = {"smooth": "", "multisampled": "--samples=4", "rgba": "--mode=rgba", "nv12": "--mode=nv12-1img"}

# kmscube draws until a line comes from the console.
INIT = """#!/bin/busybox sh
/bin/busybox --install /bin
mount -t devtmpfs dev /dev; mount -t proc proc /proc; mount -t sysfs sys /sys
for module in {modules}; do insmod $module; done
while echo "guest: ready" && read -r arguments; do
  LANEPIPE_CACHE=off /lanepipe/lanepipe-run --gbm kmscube $arguments
  echo "guest: kmscube ended"
  read -r line
done
"""


class Failed(Exception):
    pass


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def unpack_kernel(folder):
    if not list(folder.glob("boot/vmlinuz-*")):
        package = re.search(r"Depends: (linux-image-\S+)", output("apt-cache", "depends", "linux-image-amd64"))[1]
        with tempfile.TemporaryDirectory() as download:
            output("apt-get", "-qq", "-o", "APT::Sandbox::User=root", "download", package, cwd=download)
            output("dpkg-deb", "--extract", *Path(download).iterdir(), folder)
    return next(folder.glob("boot/vmlinuz-*"))


def modules_for(name, kernel_folder):
    """A kernel module, after those that it needs."""
    path = next(kernel_folder.rglob(name.replace("_", "[-_]") + ".ko"))
    needs = re.search(rb"depends=([^\0]*)", path.read_bytes())[1].decode()
    found = [module for need in needs.split(",") if need for module in modules_for(need, kernel_folder)]
    return list(dict.fromkeys([*found, path]))


def make_initramfs(build, kernel_folder, archive):
    programs = [Path(shutil.which("kmscube")), build / "lanepipe-run", build / "src/platform/liblanepipe.so.0"]
    libraries = {path for program in programs for path in re.findall(r"(/\S+) \(0x", output("ldd", program))}
    modules = modules_for("virtio_pci", kernel_folder) + modules_for("virtio_gpu", kernel_folder)
    modules = {f"/modules/{path.name}": path for path in modules}
    driver = ["lanepipe-run", *(f"src/platform/{name}" for name in (
        "lanepipe.json", "liblanepipe.so.0", "libEGL_lanepipe.so.0", "libGLX_lanepipe.so.0", "gbm/libgbm.so.1"))]
    files = {"/bin/busybox": shutil.which("busybox"), "/bin/kmscube": programs[0], **modules,
             **{path: path for path in libraries},
             **{f"/lanepipe/{name}": build / name for name in driver}}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name, source in files.items():
            (root / name[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, root / name[1:])
        for name in ("dev", "proc", "sys"):
            (root / name).mkdir()
        (root / "init").write_text(INIT.format(modules=" ".join(modules)))
        (root / "init").chmod(0o755)
        names = "".join(f"{path.relative_to(root)}\n" for path in root.rglob("*"))
        output("cpio", "--quiet", "--create", "--format=newc", "--file", archive, input=names, cwd=root)


class Guest:
    """Its console is QEMU's standard input and a log file. Commands for QEMU go through a pair of named pipes."""

    def __init__(self, kernel, initramfs, folder):
        self.log = folder / "guest.log"
        self.seen = 0
        for end in ("in", "out"):
            (folder / f"qmp.{end}").unlink(missing_ok=True)
            output("mkfifo", folder / f"qmp.{end}")
        with self.log.open("w") as log:
            self.qemu = subprocess.Popen(
                ["nice", "qemu-system-x86_64", "-accel", "tcg", "-cpu", "max", "-m", "384", "-nodefaults",
                 "-nic", "none", "-display", "none", "-device", f"virtio-gpu-pci,xres={WIDTH},yres={HEIGHT}",
                 "-serial", "stdio", "-qmp", "pipe:qmp", "-no-reboot", "-kernel", kernel, "-initrd", initramfs,
                 "-append", "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests"],
                cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True, bufsize=1)
        self.commands = (folder / "qmp.in").open("r+b", buffering=0)
        self.replies = (folder / "qmp.out").open("r+b", buffering=0)

    def command(self, name, **arguments):
        self.commands.write(json.dumps({"execute": name, "arguments": arguments}).encode())
        while "return" not in (reply := json.loads(self.replies.readline())):
            if "error" in reply:
                raise Failed(f"QEMU refused {name}: {reply}")

    def news(self):
        return self.log.read_text(errors="replace")[self.seen:]

    def type(self, line):
        self.seen += len(self.news())
        self.qemu.stdin.write(line + "\n")

    def wait_until(self, condition, what):
        deadline = time.monotonic() + 300
        while not condition():
            if self.qemu.poll() is not None or time.monotonic() > deadline:
                raise Failed(f"{what} never came; see {self.log}")
            time.sleep(0.5)

    def screen(self, picture):
        self.command("screendump", filename=str(picture))
        _, size, _, data = picture.read_bytes().split(b"\n", 3)
        return list(zip(*[iter(data)] * 3)) if size == f"{WIDTH} {HEIGHT}".encode() else []


def is_near(pixel, color):
    return all(abs(a - b) <= 1 for a, b in zip(pixel, color))


def check_cube(pixels):
    cube = [divmod(index, WIDTH) for index, pixel in enumerate(pixels) if not is_near(pixel, BACKGROUND)]
    if not 0.05 < len(cube) / len(pixels) < 0.6:
        raise Failed(f"the cube covers {len(cube)} of {len(pixels)} pixels")
    row, column = (sum(axis) / len(cube) for axis in zip(*cube))
    if abs(column - WIDTH / 2) > WIDTH / 16 or abs(row - HEIGHT / 2) > HEIGHT / 16:
        raise Failed(f"the cube is around {column:.0f}, {row:.0f}")
    colors = {pixel for pixel in pixels if max(pixel) - min(pixel) > 30}
    if len(colors) < 100:
        raise Failed(f"the cube has {len(colors)} colours")


def check(guest, arguments, picture):
    def has_ended():
        return "guest: kmscube ended" in guest.news()

    def has_frame():
        return any(is_near(pixel, BACKGROUND) for pixel in guest.screen(picture)[-1:])

    def has_cube():
        return has_frame() and len(set(guest.screen(picture))) > 1

    guest.wait_until(lambda: "guest: ready" in guest.news(), "the prompt")
    guest.type(arguments)
    try:
        guest.wait_until(lambda: has_ended() or ("renderer:" in guest.news() and has_cube()), "a frame")
        if has_ended() or 'renderer: "lanepipe' not in guest.news():
            raise Failed(f"kmscube is not running on lanepipe; see {guest.log}")
        first = guest.screen(picture)
        check_cube(first)
        guest.wait_until(lambda: guest.screen(picture) != first, "a second frame")
        check_cube(guest.screen(picture))
    finally:
        guest.type("")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a build folder (default: build)")
    build = parser.parse_args().build.resolve()
    output("bash", "-c", 'source "$0" && install_packages "$@"', ROOT / "scripts/common.sh", *PACKAGES)
    folder = build / "kms"
    folder.mkdir(exist_ok=True)
    kernel = unpack_kernel(folder / "kernel")
    make_initramfs(build, folder / "kernel", folder / "initramfs")
    guest = Guest(kernel, folder / "initramfs", folder)
    failures = 0
    try:
        guest.wait_until(lambda: "guest: ready" in guest.news(), "the prompt")
        guest.command("qmp_capabilities")
        for name, arguments in RUNS.items():
            try:
                check(guest, arguments, folder / f"{name}.ppm")
                print(f"{name}: passed", flush=True)
            except Failed as failure:
                failures += 1
                print(f"{name}: {failure}", flush=True)
    finally:
        guest.qemu.kill()
        guest.qemu.wait()
    print(f"{len(RUNS) - failures} passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
