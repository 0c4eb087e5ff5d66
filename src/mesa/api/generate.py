"""Generates the entry points, the state queries and the registry's tables from gl.xml and the .api tables."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import emit_entries
import emit_state
from registry import APIS, Command, Contents, Registry
from tables import Row, TableError, read_table

API_GROUPS = {'desktop': ('compat', 'core'), 'fixed': ('compat', 'es1')}
STATE_KINDS = ('get', 'pointer', 'enable')
API_WORDS = {*APIS, *API_GROUPS}
STATE_WORDS = API_WORDS | {'indexed', 'only_indexed', 'per_unit'}
# The kinds of row, and the words that each may have.
KINDS: dict[str, set[str]] = {
    'include': set(), 'version': API_WORDS, 'extension': API_WORDS, 'absent': API_WORDS,
    'object': {'by', 'suffix'}, 'entry': {'inside', 'batch', 'with'},
    'record': {'count', 'unpacked', 'image', 'unless', 'refused'},
    'get': STATE_WORDS, 'pointer': API_WORDS, 'enable': STATE_WORDS | {'dirty', 'set', 'read_only'}}


def api_mask(test: Callable[[str], bool]) -> int:
    return sum(1 << bit for bit, api in enumerate(APIS) if test(api))


def named_apis(row: Row) -> set[str]:
    return {api for word in row.words for api in API_GROUPS.get(word, (word,)) if api in APIS}


def in_namespace(includes: list[str], lines: list[str], namespace: str = 'lp::gl') -> list[str]:
    return [f'#include {name}' for name in includes] + [f'namespace {namespace} {{'] + lines + ['}']


class Text:
    """Strings that follow one another in one array."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.size = 0

    def add(self, string: str) -> int:
        self.lines.append(f'  "{string}\\0"')
        self.size += len(string) + 1
        return self.size - len(string) - 1


class Generator:
    def __init__(self, registry: Registry, tables: dict[str, list[Row]]) -> None:
        self.registry = registry
        self.tables = {name: self.without_aliases(rows) for name, rows in tables.items()}
        self.check_words()
        self.versions = {api: int(row.name.replace('.', '')) for row in self.rows('version') for api in named_apis(row)}
        self.extensions = {f'GL_{row.name}': named_apis(row) or registry.default_apis(f'GL_{row.name}')
                           for row in self.rows('extension')}
        self.contents = {api: self.api_contents(api) for api in APIS}
        # A bit may have the value of an enumerant that the API lacks: GL_COLOR_BUFFER_BIT is GL_LIGHT0.
        self.values = {api: {registry.enums[name] for name in self.contents[api].enums - registry.bits} for api in APIS}
        self.entries = self.command_rows('entry')
        self.records = self.command_rows('record')
        self.check_state_rows()

    def without_aliases(self, rows: list[Row]) -> list[Row]:
        """A pattern that names both a command and its alias makes one entry point."""
        named = {(row.where, f'gl{row.name}') for row in rows}
        aliases = {name: command.alias_of for name, command in self.registry.commands.items()}
        return [row for row in rows if (row.where, aliases.get(f'gl{row.name}')) not in named]

    def rows(self, *kinds: str) -> list[Row]:
        return [row for rows in self.tables.values() for row in rows if not kinds or row.kind in kinds]

    def check_words(self) -> None:
        for row in self.rows():
            if row.kind not in KINDS:
                raise row.error(f'`{row.kind}` is not a kind of row')
            if unknown := sorted(set(row.words) - KINDS[row.kind]):
                raise row.error(f'`{unknown[0]}` is not a word of `{row.kind}` rows')

    def api_contents(self, api: str) -> Contents:
        advertised = [name for name, apis in self.extensions.items() if api in apis]
        contents = self.registry.contents(api, self.versions[api], advertised)
        contents.commands -= {name for name, row in self.command_rows('absent').items()
                              if api in (named_apis(row) or APIS)}
        return contents

    def command_rows(self, kind: str) -> dict[str, Row]:
        """By command. A pattern may name combinations that do not exist, as long as one does."""
        found: dict[str, Row] = {}
        for row in self.rows(kind):
            if (name := f'gl{row.name}') in found:
                raise row.error(f'is also at {found[name].where}')
            if name in self.registry.commands:
                found[name] = row
        matched = {row.where for row in found.values()}
        for row in self.rows(kind):
            if row.where not in matched:
                raise row.error('gl.xml has no such command')
        return found

    def check_state_rows(self) -> None:
        seen: dict[tuple[int, bool, str], Row] = {}
        for row in self.rows(*STATE_KINDS):
            if row.name not in self.registry.enums:
                raise row.error('gl.xml has no such enumerant')
            if not self.state_row_apis(row):
                raise row.error('no advertised version or extension has it')
            for api in named_apis(row) or APIS:
                key = self.registry.enums[row.name], 'only_indexed' in row.words, api
                if (first := seen.setdefault(key, row)) is not row:
                    raise row.error(f'is also at {first.where}')

    def target(self, name: str) -> str:
        alias_of = self.registry.commands[name].alias_of
        return name if name in self.entries or not alias_of else self.target(alias_of)

    def value_apis(self, value: int) -> int:
        return api_mask(lambda api: value in self.values[api])

    def state_row_apis(self, row: Row) -> int:
        named = named_apis(row)
        return api_mask(lambda api: api in named) if named else self.value_apis(self.registry.enums[row.name])

    def gates(self, name: str) -> str:
        words = set(self.entries[name].words) if name in self.entries else set()
        closes = {'gate_begin_end': 'inside' not in words, 'gate_batched': not words & {'inside', 'batch'},
                  'gate_compiling': name in self.records}
        return ' | '.join(gate for gate, is_closed in closes.items() if is_closed) or '0'

    def missing(self) -> list[str]:
        wanted = {self.target(name) for contents in self.contents.values() for name in contents.commands}
        return sorted(wanted - set(self.entries))

    def with_commands(self, rows: list[Row], kind: str) -> list[tuple[Row, Command]]:
        commands = self.registry.commands
        return [(row, commands[f'gl{row.name}']) for row in rows if row.kind == kind and f'gl{row.name}' in commands]

    def table_header(self, table: str) -> list[str]:
        lines = [emit_entries.handwritten_prototype(command)
                 for row, command in self.with_commands(self.tables[table], 'entry') if not row.expression]
        return ['#pragma once'] + in_namespace(['"mesa/context/context.h"'], lines, 'lp::gl::api')

    def table_source(self, table: str) -> list[str]:
        rows = self.tables[table]
        includes = [f'"mesa/{table}_api.h"', '"mesa/api/dispatch.h"', '"mesa/api/lookup.h"']
        includes += [row.name for row in rows if row.kind == 'include']
        objects = self.rows('object')
        lines = [emit_entries.entry_point(row, command, objects) for row, command in self.with_commands(rows, 'entry')]
        state_rows = [(row, self.state_row_apis(row)) for row in rows if row.kind in STATE_KINDS]
        lines += emit_state.table_functions(table, state_rows)
        if records := self.with_commands(rows, 'record'):
            lines += emit_entries.record_functions(records)
        return in_namespace(includes, lines)

    def registry_header(self) -> list[str]:
        extensions = sorted(set(self.registry.extensions) | set(self.extensions))
        lines = ['enum class Entry : uint16_t {'] + [f'  {name},' for name in self.registry.commands] + ['};']
        lines += ['enum class Extension : uint16_t {']
        lines += [f'  {self.extension_enumerator(name)},' for name in extensions] + ['};']
        lines += [f'constexpr size_t entry_count = {len(self.registry.commands)};',
                  f'constexpr size_t extension_count = {len(extensions)};']
        return ['#pragma once'] + in_namespace(['<cstddef>', '<cstdint>'], lines)

    @staticmethod
    def extension_enumerator(name: str) -> str:
        return name[3:] if name[3].isalpha() else name[2:]

    def enums_header(self) -> list[str]:
        """The enumerants that the desktop headers lack."""
        desktop = self.registry.contents('compat', 46, [
            name for name in self.registry.extensions if 'compat' in self.registry.default_apis(name)]).enums
        es = self.registry.contents('es', 32, []).enums
        lines = ['#pragma once']
        for name, value in self.registry.enums.items():
            if name not in desktop and (name in es or name.endswith(('_OES', '_EXT', '_KHR', '_ANGLE', '_APPLE'))):
                lines += [f'#ifndef {name}', f'#define {name} {value:#x}', '#endif']
        return lines

    def entry_rows(self, text: Text) -> list[str]:
        served = {api: {self.target(name) for name in self.contents[api].commands} & set(self.entries) for api in APIS}
        return [f'  {{{text.add(name)}, Entry::{self.target(name)}, {api_mask(lambda api: name in served[api])}, '
                f'{self.gates(name)}}},' for name in self.registry.commands]

    def enum_rows(self, text: Text) -> list[str]:
        known = set().union(*(contents.enums for contents in self.contents.values())) - self.registry.bits
        names: dict[int, str] = {}
        for name, value in self.registry.enums.items():
            if name in known and 0 <= value < 1 << 32:
                names.setdefault(value, name)
        return [f'  {{{value:#x}, {text.add(name)}, {self.value_apis(value)}}},'
                for value, name in sorted(names.items())]

    def extension_rows(self, text: Text) -> list[str]:
        """Sorted, so that a program that searches the string for a name meets it before any that starts with it."""
        return [f'  {{{text.add(name)}, Extension::{self.extension_enumerator(name)}, '
                f'{api_mask(lambda api: api in apis)}}},' for name, apis in sorted(self.extensions.items())]

    def registry_source(self) -> list[str]:
        text = Text()
        lines = []
        for kind, rows in (('Entry', self.entry_rows(text)), ('Enum', self.enum_rows(text)),
                           ('Extension', self.extension_rows(text))):
            lines += [f'static const {kind}Info {kind.lower()}_rows[] = {{'] + rows + ['};']
            lines.append(f'std::span<const {kind}Info> {kind.lower()}_table() {{ return {kind.lower()}_rows; }}')
        lines += ['const char registry_text[] ='] + text.lines + [';']
        lines.append(f'const uint8_t api_versions[] = {{{", ".join(str(self.versions[api]) for api in APIS)}}};')
        lines += [f'[[gnu::visibility("hidden")]] {emit_entries.prototype(self.registry.commands[name])};'
                  for name in self.entries]
        lines += ['Proc entry_address(Entry entry) {', '  switch (entry) {']
        lines += [f'    case Entry::{name}: return reinterpret_cast<Proc>(&lp::gl::{name});' for name in self.entries]
        lines += ['    default: return nullptr;', '  }', '}']
        lines += emit_state.joined_functions(list(self.tables)) + emit_state.per_unit_function(self.rows(*STATE_KINDS))
        return in_namespace(['"mesa/api/lookup.h"', '"mesa/context/get.h"'], lines)

    def files(self) -> dict[str, list[str]]:
        files = {'registry.h': self.registry_header(), 'registry_enums.h': self.enums_header(),
                 'registry.cpp': self.registry_source()}
        for table in self.tables:
            files[f'{table}_api.h'] = self.table_header(table)
            files[f'{table}_api.cpp'] = self.table_source(table)
        return files


def write_if_changed(path: Path, lines: list[str]) -> None:
    text = '\n'.join(['// Generated by src/mesa/api/generate.py.'] + lines + [''])
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--registry', type=Path, required=True, help='gl.xml')
    parser.add_argument('--out', type=Path, help='where to write; without it, fail if a command has no row')
    parser.add_argument('tables', type=Path, nargs='+')
    arguments = parser.parse_args()
    try:
        generator = Generator(Registry(arguments.registry), {path.stem: read_table(path) for path in arguments.tables})
        if not arguments.out:
            sys.exit('\n'.join(generator.missing()) or None)
        for name, lines in generator.files().items():
            write_if_changed(arguments.out / name, lines)
    except TableError as error:
        sys.exit(str(error))


if __name__ == '__main__':
    main()
