"""Runs the lanepipe-glslc that the first argument names."""

import json
import os
import pty
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GLSLC = os.path.abspath(sys.argv.pop(1))
MANUAL = Path(sys.argv.pop(1)).read_text()
VERTEX = "#version 330\nin vec4 position;\nout vec2 uv;\nvoid main() { uv = position.xy; gl_Position = position; }\n"
FRAGMENT = """#version 330
in vec2 uv;
uniform sampler2D image;
layout(std140) uniform Look { float gain; vec4 tints[2]; };
out vec4 color;
void main() {
  color = texture(image, uv) * tints[1];
}
"""


class GlslcTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("a.vert", VERTEX)
        self.write("a.frag", FRAGMENT)

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def glslc(self, *arguments, status=0, text=""):
        result = subprocess.run([GLSLC, *arguments], cwd=self.folder, input=text, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_sound_shaders_print_nothing(self):
        result = self.glslc("a.vert", "a.frag", "--link")
        self.assertEqual(result.stdout + result.stderr, "")

    def test_a_message_has_place_line_caret_and_suggestion(self):
        name = "-café $(x) 'a'.fs.glsl"
        self.write(name, "\ufeffuniform vec4 colour;\r\nvoid main() {\r\n\t/* é */ gl_FragColor = color;\r\n}")
        headline, line, caret = self.glslc("--", name, status=1).stderr.splitlines()
        self.assertRegex(headline, re.escape(name) + r":3:26: error: .*`color`.*`colour`")
        self.assertEqual(line, "\t/* é */ gl_FragColor = color;")
        self.assertEqual(caret, "\t" + " " * 23 + "^")

    def test_a_later_feature_names_its_version(self):
        self.assertIn("1.30", self.glslc("-S", "frag", text="void main() { int i = 1 << 2; }", status=1).stderr)

    def test_control_characters_stay_text(self):
        self.assertNotIn("\x1b", self.glslc("-S", "frag", text="x /* \x1b[2J */ y", status=1).stderr)

    def test_colour_on_a_terminal(self):
        main, side = pty.openpty()
        subprocess.run([GLSLC, "-S", "frag"], input=b"x", stderr=side, env={"TERM": "xterm"})
        self.assertIn(b"\x1b[1;31merror:", os.read(main, 4096))
        os.close(main)
        os.close(side)

    def test_warnings_can_be_errors(self):
        self.write("w.frag", "void main() { gl_FragColor = vec4(1.0f); }")
        self.assertIn("warning:", self.glslc("w.frag").stderr)
        self.assertIn("error:", self.glslc("w.frag", "-Werror", status=1).stderr)
        self.glslc("w.frag", "--strict", status=1)
        self.glslc("w.frag", "--strict", "--std", "120")

    def test_preprocessed_text_compiles_and_keeps_its_lines(self):
        text = ("#version 330\n#extension GL_ARB_texture_multisample : enable\n#define MINUS -\n"
                "#if ON\nint a = -MINUS TWICE(N); // gone\n#endif\n")
        output = self.glslc("-E", "-Sfrag", "-DON", "-D", "N=3", "-DTWICE(x)=2*x", text=text).stdout
        self.assertEqual(output.splitlines()[:2], text.splitlines()[:2])
        self.assertEqual(output.splitlines()[4].split(), "int a = - - 2* 3 ;".split())
        self.glslc("-Sfrag", text=output)

    def test_reflection(self):
        found = json.loads(self.glslc("a.vert", "a.frag", "--reflect", "--bind", "position=3", "--feedback=uv").stdout)
        self.assertEqual(found["attributes"], [{"name": "position", "type": "vec4", "location": 3}])
        self.assertEqual(found["uniform_blocks"], [{"name": "Look", "size": 48}])
        self.assertEqual(found["feedback_varyings"], [{"name": "uv", "type": "vec2", "buffer": 0, "offset": 0}])
        self.assertLessEqual({"name": "tints", "array_size": 2, "offset": 16}.items(), found["uniforms"][-1].items())

    def test_dumps(self):
        self.assertIn("uv", self.glslc("a.frag", "--dump", "ir").stdout)
        self.assertRegex(self.glslc("a.frag", "--dump", "tgsi").stdout, r"# 7: color = texture.*\nTEX .*IN\[0\]")
        self.assertIn("store", self.glslc("a.frag", "--dump", "lanes").stdout)

    @unittest.skipUnless("avx2" in Path("/proc/cpuinfo").read_text(), "no back end for this CPU")
    def test_machine_code(self):
        self.assertGreater(len(self.glslc("a.frag", "--dump", "code").stdout), 1000)

    def test_a_routine_that_is_too_large_is_an_error(self):
        doubling = "".join(f"vec4 f{i + 1}(vec4 v) {{ return f{i}(f{i}(v)); }}" for i in range(13))
        self.write("huge.frag", "vec4 f0(vec4 v) { return pow(pow(pow(pow(v, v.yzwx), v), v), v); }" + doubling +
                   "void main() { gl_FragColor = f13(gl_FragCoord); }")
        self.assertIn("operations", self.glslc("huge.frag", "--dump", "lanes", status=1).stderr)

    def test_output_is_written_only_after_a_link(self):
        self.write("b.frag", "#version 330\nin vec3 uv; out vec3 color; void main() { color = uv; }")
        self.glslc("a.vert", "b.frag")
        self.assertRegex(self.glslc("a.vert", "b.frag", "-o", "x", status=1).stderr, "^lanepipe-glslc: error: .*'uv'")
        self.assertFalse((self.folder / "x").exists())
        self.glslc("a.vert", "a.frag", "-o", "x")
        self.assertTrue((self.folder / "x").read_bytes().startswith(b"lanepipe\x02"))

    def test_output_never_replaces_a_shader(self):
        self.assertIn("overwrite", self.glslc("a.vert", "a.frag", "-o", "./a.frag", status=2).stderr)
        self.assertEqual((self.folder / "a.frag").read_text(), FRAGMENT)

    def test_a_suffix_may_be_in_capitals(self):
        self.write("B.FRAG", FRAGMENT)
        self.glslc("a.vert", "B.FRAG", "--link")

    def test_compute_shaders_and_includes(self):
        self.write("data.glsl", "layout(binding = 2) buffer Data { int words[]; }; shared int first;")
        self.write("a.comp", '#version 460\n#extension GL_ARB_shading_language_include : require\n'
                   '#include "data.glsl"\n'
                   "layout(local_size_x = 4) in; void main() { first = words[0]; barrier(); words[1] = first; }")
        self.glslc("a.comp", status=1)
        reflection = json.loads(self.glslc("a.comp", "--include", "data.glsl", "--reflect").stdout)
        self.assertEqual(reflection["storage_blocks"][0]["binding"], 2)
        self.assertIn("barrier", self.glslc("a.comp", "--include", "data.glsl", "--dump", "lanes").stdout)

    def test_faults_of_files(self):
        self.assertIn("cannot read 'none.frag'", self.glslc("none.frag", "a.frag", status=1).stderr)
        self.assertIn("cannot read", self.glslc("-Sfrag", ".", status=1).stderr)
        self.assertIn("cannot write", self.glslc("a.frag", "-o", "none/x", status=1).stderr)

    def test_wrong_command_lines(self):
        for arguments in (["a.txt"], [], ["a.frag", "--what"], ["a.frag", "-E", "--link"], ["a.frag", "--dump=x"],
                          ["a.frag", "--limit", "gl_MaxLights=x"], ["a.frag", "--std=7"], ["a.vert", "--bind", "a=99"]):
            self.assertIn("--help", self.glslc(*arguments, status=2).stderr)

    def test_the_manual_has_every_option(self):
        options = re.findall(r"(?<![\w-])--?[a-zA-Z]+", self.glslc("--help").stdout)
        self.assertIn("--reflect", options)
        for option in options:
            self.assertIn(option.replace("-", "\\-"), MANUAL)


if __name__ == "__main__":
    unittest.main()
