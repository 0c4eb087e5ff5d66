"""The options of lanepipe-run. Arguments: the launcher, its manual page and the example."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LAUNCHER, MANUAL, EXAMPLE = map(os.path.abspath, sys.argv[1:4])


def launch(*arguments, **variables):
    return subprocess.run([LAUNCHER, *arguments], capture_output=True, text=True, env={**os.environ, **variables})


def info(*arguments, **variables):
    lines = launch(*arguments, "--info", **variables).stdout.splitlines()
    return dict(re.split(r"  +", line, maxsplit=1) for line in lines)


class Options(unittest.TestCase):
    def test_info_says_what_a_program_would_get(self):
        facts = info("--threads=3", "--isa", "portable", LANEPIPE_THREADS="5", LANEPIPE_CACHE="off")
        self.assertEqual(facts["Renderer"], "lanepipe (software, portable)")
        self.assertEqual((facts["Threads"], facts["Shader cache"], facts["EGL"]), ("3", "off", "ready"))
        self.assertEqual((facts["OpenGL"], facts["OpenGL ES"]), ("4.6 core, 4.6 compatibility", "3.2, 1.1"))

    def test_info_names_a_loader_that_is_broken(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "libEGL.so.1").write_text("not a library")
            self.assertRegex(info(LD_LIBRARY_PATH=folder)["EGL"], r"libEGL\.so\.1.*libegl1")

    def test_wrong_options_start_nothing(self):
        for wrong in ["--threads=0", "--threads=two", "--threads=-1", "--isa=sse", "--fast", "-x", "--info"]:
            result = launch(wrong, "echo", "started")
            self.assertEqual((result.returncode, result.stdout), (125, ""), wrong)
            self.assertIn(wrong.split("=")[0], result.stderr)
        self.assertIn("needs a value", launch("--threads").stderr)

    def test_arguments_pass_untouched(self):
        arguments = ["--threads", "", "a b", "$HOME", "--", "é\n"]
        for options in [[], ["--"], ["--stats", "--x11"]]:
            result = launch(*options, "printf", "[%s]", *arguments)
            self.assertEqual(result.stdout, "".join(f"[{argument}]" for argument in arguments))

    def test_stats_come_once_at_exit(self):
        with tempfile.TemporaryDirectory() as folder:
            result = launch("--stats", EXAMPLE, f"{folder}/scene.png", "64x48", "2")
        self.assertIn("renderer: lanepipe", result.stdout)
        draws, = re.findall(r"draws +(\d+)", result.stderr)
        self.assertGreater(int(draws), 2)
        self.assertEqual(launch("--stats", "true").stderr, "")

    def test_the_manual_has_every_option(self):
        manual = Path(MANUAL).read_text().replace("\\-", "-")
        options = set(re.findall(r"--\w+", launch("--help").stdout))
        self.assertEqual(options, set(re.findall(r"--\w+", manual)))


class PrivateDisplay(unittest.TestCase):
    GLX = ["wflinfo", "--platform=glx", "--api=gl"]

    def test_only_the_program_can_connect(self):
        self.assertIn("renderer string: lanepipe", launch("--x11", *self.GLX, DISPLAY="").stdout)
        self.assertNotEqual(launch("--x11", "env", "XAUTHORITY=/dev/null", *self.GLX).returncode, 0)

    def test_nothing_is_left_behind(self):
        display, authority = launch("--x11", "printenv", "DISPLAY", "XAUTHORITY").stdout.split()
        self.assertFalse(Path(authority).exists())
        commands = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True, check=True).stdout
        self.assertNotIn(authority, commands)
        self.assertRegex(display, r"^:\d+$")

    def test_statuses_pass_through(self):
        self.assertEqual(launch("--x11", "sh", "-c", "exit 7").returncode, 7)
        self.assertEqual(launch("--x11", "sh", "-c", "kill -USR1 $$").returncode, -signal.SIGUSR1)
        self.assertEqual(launch("--x11", "no such program").returncode, 127)

    def test_signals_reach_the_program(self):
        script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.05; done"
        with subprocess.Popen([LAUNCHER, "--x11", "sh", "-c", script], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.terminate()
        self.assertEqual(process.returncode, 9)

    def test_a_missing_server_is_named(self):
        result = launch("--x11", "/bin/true", PATH="/nonexistent")
        self.assertEqual(result.returncode, 125)
        self.assertIn("cannot start Xvfb", result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
