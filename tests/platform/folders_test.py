"""Includes point one way between the folders of src/."""

import re
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"

INTERFACE = ("gallium/pipe/", "gallium/format/", "gallium/tgsi/")
# What each folder may include, besides itself and util/.
ARROWS = {
    "util/": (),
    "glsl/": (),
    "gallium/format/": (),
    "gallium/tgsi/": ("gallium/format/",),
    "gallium/pipe/": INTERFACE,
    "gallium/jit/": (),
    "gallium/lanepipe/": (*INTERFACE, "gallium/jit/"),
    "mesa/": (*INTERFACE, "glsl/"),
    "platform/": (*INTERFACE, "mesa/frontend.h", "mesa/framebuffer/drawable.h", "mesa/texture/foreign.h",
                  "gallium/lanepipe/screen.h"),
    "compiler/": ("glsl/", "gallium/tgsi/", "mesa/state_tracker/lower/"),
    "tools/": ("",),
}


def wrong_includes(name, text):
    folder = next(folder for folder in ARROWS if name.startswith(folder))
    allowed = (folder, "util/", *ARROWS[folder])
    included = re.findall(r'^\s*#\s*include "(.*)"', text, re.MULTILINE)
    # A name with no folder is a header of the same folder, such as the one that Bison generates.
    return [path for path in included if "/" in path and (not path.startswith(allowed) or ".." in path)]


class Folders(unittest.TestCase):
    def test_sources_keep_to_the_arrows(self):
        files = [path for path in SOURCES.rglob("*") if path.suffix in (".cpp", ".h", ".def", ".l", ".y")]
        self.assertGreater(len(files), 100)
        wrong = {name: found for path in files
                 if (found := wrong_includes(name := str(path.relative_to(SOURCES)), path.read_text()))}
        self.assertEqual(wrong, {})

    def test_a_backward_include_is_found(self):
        text = '#include "util/bits.h"\n#include "mesa/gl.h"\n'
        self.assertEqual(wrong_includes("gallium/lanepipe/a.cpp", text), ["mesa/gl.h"])


if __name__ == "__main__":
    unittest.main()
