"""What the driver assumes of loaders, extensions and CPUs agrees with the system's headers and tools."""

import ctypes
import os
import re
import subprocess
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"
LIBRARIES = Path(os.environ["BUILD"]) / "src/platform"
HEADERS = Path(os.environ["HEADERS"])

Lookup = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)


class Vendor:
    """A vendor library as GLVND meets it, by the header of its ABI."""

    def __init__(self, api):
        header = (HEADERS / f"glvnd/lib{api.lower()}abi.h").read_text()
        self.major, self.minor = (int(re.search(rf"_{part}_VERSION \(\(uint32_t\) (\d+)", header)[1])
                                  for part in ("MAJOR", "MINOR"))
        table = re.search(r"struct __...apiImportsRec {(.*?)^} ", header, re.DOTALL | re.MULTILINE)[1]
        fields = re.findall(r"(/\*.*?\*/)?[^;/]*?\(\* ?(\w+)\)[^;]*;", table, re.DOTALL)
        self.mandatory = [name for comment, name in fields if "OPTIONAL" not in comment]
        self.imports = type("Imports", (ctypes.Structure,),
                            {"_fields_": [(name, ctypes.c_void_p) for _, name in fields]})()
        self.main = ctypes.CDLL(str(LIBRARIES / f"lib{api}_lanepipe.so.0"))[f"__{api.lower()}_Main"]

    def accepts(self, major, minor):
        return bool(self.main(major << 16 | minor, None, None, ctypes.byref(self.imports)))

    def has(self, lookup, name):
        return bool(Lookup(getattr(self.imports, lookup))(name.encode()))


def functions_by_extension(header):
    blocks = re.findall(r"^#ifndef (\w+)\n#define \1 1\n(.*?)^#endif /\* \1 ", header.read_text(),
                        re.DOTALL | re.MULTILINE)
    return {name: re.findall(r"\b((?:egl|glX)\w+) \(", text) for name, text in blocks}


class Loaders(unittest.TestCase):
    def test_the_handshake_takes_any_minor_version_and_fills_what_it_must(self):
        for vendor in map(Vendor, ("EGL", "GLX")):
            self.assertFalse(vendor.accepts(vendor.major + 1, 0))
            self.assertTrue(vendor.accepts(vendor.major, vendor.minor + 1))
            self.assertIn("getProcAddress", vendor.mandatory)
            self.assertEqual([name for name in vendor.mandatory if not getattr(vendor.imports, name)], [])

    def test_each_function_of_each_listed_extension_can_be_reached(self):
        for api, header, source in (("EGL", "EGL/eglext.h", "display.cpp"), ("GLX", "GL/glxext.h", "server.cpp")):
            folder = SOURCES / "platform" / api.lower()
            vendor = Vendor(api)
            vendor.accepts(vendor.major, vendor.minor)
            listed = re.findall(rf'[" ]({api}_[A-Z]+_\w*[a-z]\w*)(?=[" ])', (folder / source).read_text())
            known = functions_by_extension(HEADERS / header)
            functions = {function for extension in listed for function in known.get(extension, [])}
            self.assertGreater(len(functions), 15)
            loader = (Path(os.environ["SYSTEM_LIBRARIES"]) / f"lib{api}.so").read_bytes()
            for name in functions - {"eglGetPlatformDisplayEXT", "glXGetProcAddressARB"}:  # The loader answers these.
                with self.subTest(name):
                    self.assertIn(f"({name},", (folder / "functions.def").read_text())
                    self.assertTrue(vendor.has("getDispatchAddress", name) or f"\0{name}\0".encode() in loader)


def outside_of(features, mnemonics):
    """Those that the assembler knows, but not for a CPU that has only these features."""
    command = ["as", "-march=" + "+".join(["generic64", *features]), "-msyntax=intel", "-o", os.devnull]
    errors = subprocess.run(command, input="\n".join(mnemonics) + "\n", capture_output=True, text=True,
                            env={**os.environ, "LC_ALL": "C"}).stderr
    return re.findall(r"`(\w+)' is not supported on", errors)


class Cpus(unittest.TestCase):
    def setUp(self):
        detection = (SOURCES / "gallium/jit/x86/cpu.cpp").read_text()
        self.features = re.findall(r'__builtin_cpu_supports\("(\w+)"\)', detection)
        if "bit_F16C" in detection:
            self.features.append("f16c")

    def test_detection_asks_for_the_set_of_every_instruction(self):
        table = (SOURCES / "gallium/jit/x86/instructions.def").read_text()
        encodings = re.sub(r"//.*|LP_X86\(\w+,", "", table)  # The name of a full row is the JIT's own.
        mnemonics = set(re.findall(r"\b[a-z][a-z0-9]+(?=[(,])", encodings))
        self.assertGreater(len(mnemonics), 100)
        self.assertEqual(outside_of(self.features, sorted(mnemonics)), [])

    def test_an_instruction_of_another_set_is_found(self):
        strangers = ["lzcnt", "vpermb", "vplzcntd", "vpdpbusd"]
        self.assertEqual(outside_of(self.features, [*strangers, "vpmullq"]), strangers)


if __name__ == "__main__":
    unittest.main()
