"""The built libraries are good guests, and the launcher selects them, installed or not."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
LIBRARIES = BUILD / "src/platform"
SYSTEM_LIBRARIES = Path(os.environ["SYSTEM_LIBRARIES"])
CORE = "liblanepipe.so.0"
C_RUNTIME = re.compile(r"lib(c|m|dl|pthread)\.so\.\d+|ld-linux.*")
# It fails unless the renderer is lanepipe.
GLX_PROGRAM = [os.environ["PROGRAM"], "--gtest_filter=Glx.ASingleBufferIsShownByAFlush"]
# It unloads libEGL with a context current, and prints what is still loaded.
UNLOADING_PROGRAM = """
import _ctypes
from ctypes import CDLL, CFUNCTYPE, c_char_p, c_void_p
egl = CDLL("libEGL.so.1")
egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = c_void_p
EGL_PLATFORM_SURFACELESS_MESA, GL_RENDERER = 0x31DD, 0x1F01
display = c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, None, None))
assert egl.eglInitialize(display, None, None)
assert egl.eglMakeCurrent(display, None, None, c_void_p(egl.eglCreateContext(display, None, None, None)))
print(CFUNCTYPE(c_char_p)(egl.eglGetProcAddress(b"glGetString"))(GL_RENDERER).decode())
_ctypes.dlclose(egl._handle)
print(open("/proc/self/maps").read())
"""


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def needed(library):
    names = re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-d", LIBRARIES / library, check=True).stdout)
    return {name for name in names if not C_RUNTIME.fullmatch(name)}


def exported(library):
    return set(run("nm", "-Dj", "--defined-only", LIBRARIES / library, check=True).stdout.split())


class Libraries(unittest.TestCase):
    def test_only_the_c_runtime_is_needed(self):
        self.assertEqual(needed(CORE), set())
        self.assertEqual(needed("libEGL_lanepipe.so.0"), {CORE})
        self.assertEqual(needed("libGLX_lanepipe.so.0"), {CORE})
        self.assertEqual(needed("libOSMesa.so.8"), {CORE})
        self.assertEqual(needed("gbm/libgbm.so.1"), set())

    def test_only_entry_points_are_exported(self):
        self.assertEqual(exported(CORE),
                         {"lanepipe_describe", "lanepipe_egl_main", "lanepipe_glx_main", "lanepipe_osmesa_function"})
        self.assertEqual(exported("libEGL_lanepipe.so.0"), {"__egl_Main"})
        self.assertEqual(exported("libGLX_lanepipe.so.0"), {"__glx_Main"})

    def test_the_replacements_export_all_that_the_system_libraries_do(self):
        for library, prefixes in (("libOSMesa.so.8", ("gl", "OSMesa")), ("gbm/libgbm.so.1", "gbm_")):
            theirs = {name for name in exported(SYSTEM_LIBRARIES / Path(library).name) if name.startswith(prefixes)}
            self.assertGreater(len(theirs), 30)
            self.assertEqual(theirs - exported(library), set())
            self.assertEqual([name for name in exported(library) if not name.startswith(prefixes)], [])

    def test_no_segment_is_writable_and_executable(self):
        segments = run("readelf", "-lW", LIBRARIES / CORE, check=True).stdout
        self.assertIn("GNU_STACK", segments)
        self.assertNotIn("RWE", segments)

    def test_the_driver_stays_when_its_loader_is_unloaded(self):
        output = run(BUILD / "lanepipe-run", sys.executable, "-c", UNLOADING_PROGRAM, check=True).stdout
        self.assertRegex(output, "^lanepipe")
        self.assertNotIn("/libEGL.so", output)
        self.assertIn(CORE, output)


class Launcher(unittest.TestCase):
    def test_statuses(self):
        launcher = BUILD / "lanepipe-run"
        self.assertEqual(run(launcher, "sh", "-c", "exit 7").returncode, 7)
        self.assertEqual(run(launcher, BUILD / "no such program").returncode, 127)
        self.assertEqual(run(launcher).returncode, 125)

    def test_it_overrides_another_vendor(self):
        result = run(BUILD / "lanepipe-run", *GLX_PROGRAM, env={**os.environ, "__GLX_FORCE_VENDOR_LIBRARY_0": "mesa"})
        self.assertIn("[  PASSED  ] 1 test", result.stdout)

    def test_an_installation_stands_alone_and_never_falls_back(self):
        with tempfile.TemporaryDirectory() as folder:
            run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder, check=True)
            launcher, = Path(folder).rglob("lanepipe-run")
            core, = Path(folder).rglob(CORE)
            self.assertEqual(list(Path(folder).rglob("egl_vendor.d")), [])
            self.assertTrue((core.parent / "libOSMesa.so").exists())
            self.assertEqual(list(core.parent.glob("libgbm*")), [])

            result = run(launcher, *GLX_PROGRAM, env={**os.environ, "LD_DEBUG": "files"})
            self.assertIn("[  PASSED  ] 1 test", result.stdout)
            self.assertIn(f"calling init: {core}", result.stderr)
            self.assertEqual([line for line in result.stderr.splitlines() if str(LIBRARIES) in line], [])

            core.unlink()
            result = run(launcher, "echo", "started")
            self.assertEqual((result.returncode, result.stdout), (125, ""))
            self.assertIn(CORE, result.stderr)


if __name__ == "__main__":
    unittest.main()
