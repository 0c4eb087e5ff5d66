"""Asks the driver for its versions, extensions and limits, and compares them with the tables of a page of the manual.

Run it under lanepipe-run.
"""

import argparse
import ctypes
import difflib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from registry import Registry
from tables import read_table

FIRST_HEADING = '## Versions'
LIMITS = Path(__file__).parent.parent / 'context/limits.api'

EGL_PLATFORM_SURFACELESS, EGL_OPENGL_ES_API, EGL_OPENGL_API = 0x31DD, 0x30A0, 0x30A2
EGL_MAJOR_VERSION, EGL_MINOR_VERSION, EGL_NONE = 0x3098, 0x30FB, 0x3038

# A column's heading, and the request that gives such a context.
CONTEXTS = {'Compatibility': (EGL_OPENGL_API, 1, 0), 'Core': (EGL_OPENGL_API, 3, 2),
            'ES 2 and 3': (EGL_OPENGL_ES_API, 2, 0), 'ES 1': (EGL_OPENGL_ES_API, 1, 0)}


@dataclass
class Report:
    version: str
    language: str
    extensions: set[str]
    limits: dict[str, str]


class Driver:
    def __init__(self, enums: dict[str, int]) -> None:
        self.enums = enums
        self.egl = ctypes.CDLL('libEGL.so.1')
        for function in self.egl.eglGetProcAddress, self.egl.eglGetPlatformDisplay, self.egl.eglCreateContext:
            function.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS, None, None))
        self.egl.eglInitialize(self.display, None, None)

    def call(self, name: str, result: Any, *arguments: object) -> Any:
        return ctypes.CFUNCTYPE(result)(self.egl.eglGetProcAddress(name.encode()))(*arguments)

    def string(self, name: str) -> str:
        return (self.call('glGetString', ctypes.c_char_p, self.enums[name]) or b'').decode()

    def extensions(self) -> set[str]:
        if listed := self.string('GL_EXTENSIONS'):
            return set(listed.split())
        return {self.call('glGetStringi', ctypes.c_char_p, self.enums['GL_EXTENSIONS'], index).decode()
                for index in range(int(self.numbers('GL_NUM_EXTENSIONS')))}

    def numbers(self, name: str) -> str:
        """Empty if the context has no such state. Of indexed state, the first value."""
        floats, integers = (ctypes.c_float * 2)(-0.1, -0.1), (ctypes.c_int64 * 2)()
        unwritten = floats[0]
        self.call('glGetFloatv', None, self.enums[name], floats)
        if floats[0] == unwritten:
            self.call('glGetInteger64i_v', None, self.enums[name], 0, integers)
            return str(integers[0] or '')
        self.call('glGetInteger64v', None, self.enums[name], integers)
        # A float cannot hold the large ones, and ES 1 has no 64-bit query.
        return ', '.join(str(exact) if exact and value.is_integer() else f'{value:.10g}'
                         for value, exact in zip(floats, integers) if value != unwritten)

    def report(self, api: int, major: int, minor: int, limits: list[str]) -> Report:
        self.egl.eglBindAPI(api)
        request = (ctypes.c_int * 5)(EGL_MAJOR_VERSION, major, EGL_MINOR_VERSION, minor, EGL_NONE)
        context = ctypes.c_void_p(self.egl.eglCreateContext(self.display, None, None, request))
        if not context or not self.egl.eglMakeCurrent(self.display, None, None, context):
            sys.exit(f'there is no context of version {major}.{minor}')
        if not self.string('GL_RENDERER').startswith('lanepipe'):
            sys.exit('the renderer is not lanepipe')
        return Report(self.string('GL_VERSION').partition(' lanepipe')[0], self.string('GL_SHADING_LANGUAGE_VERSION'),
                      self.extensions(), {name: self.numbers(name) for name in limits})


def table(heading: str, first_column: str, rows: dict[str, list[str]]) -> list[str]:
    cells = [[first_column, *CONTEXTS], ['---'] * (1 + len(CONTEXTS))]
    cells += [[f'`{name}`', *values] for name, values in rows.items()]
    return [heading, ''] + [f'| {" | ".join(row)} |' for row in cells] + ['']


def tables(registry: Registry) -> str:
    # The provoking vertex is a convention, whose value is an enumerant.
    limits = sorted({row.name for row in read_table(LIMITS) if 'PROVOKING' not in row.name})
    driver = Driver(registry.enums)
    reports = [driver.report(*request, limits) for request in CONTEXTS.values()]
    extensions = sorted({name for report in reports for name in report.extensions})
    return '\n'.join(
        table(FIRST_HEADING, 'String', {'GL_VERSION': [report.version for report in reports],
                                        'GL_SHADING_LANGUAGE_VERSION': [report.language for report in reports]})
        + table('## Extensions', 'Extension',
                {name: ['yes' * (name in report.extensions) for report in reports] for name in extensions})
        + table('## Limits', 'Limit', {name: [report.limits[name] for report in reports] for name in limits}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--registry', type=Path, default=Path('/usr/share/khronos-api/gl.xml'), help='gl.xml')
    parser.add_argument('--write', action='store_true', help='rewrite the tables instead')
    parser.add_argument('page', type=Path)
    arguments = parser.parse_args()
    page = arguments.page.read_text()
    wanted = page.partition(FIRST_HEADING)[0] + tables(Registry(arguments.registry))
    if arguments.write:
        arguments.page.write_text(wanted)
    elif page != wanted:
        sys.stdout.writelines(difflib.unified_diff(page.splitlines(True), wanted.splitlines(True), n=0))
        sys.exit(f'{arguments.page} is out of date; --write rewrites it')


if __name__ == '__main__':
    main()
