"""Writes the C++ of `get`, `pointer` and `enable` rows."""

from collections.abc import Callable

from registry import APIS
from tables import Row

# Name, and the parameters after the context.
FUNCTIONS = {'get_state': 'GLenum name, int64_t index, Results& out',
             'get_pointer': 'GLenum name, int64_t index, const void*& pointer',
             'get_enable': 'GLenum name, int64_t index, bool& on',
             'set_enable': 'GLenum name, int64_t index, bool on'}

# A row, and the mask of the APIs in which it applies.
StateRow = tuple[Row, int]
ALL_APIS = (1 << len(APIS)) - 1


def case(row: Row, apis: int, statement: str, for_every_index: bool = False) -> str:
    """A statement that returns true if the row applies."""
    conditions = [f'(api_bit(ctx.api) & {apis})']
    if count := row.words.get('only_indexed'):
        conditions.append('index >= 0')
    elif not (count := row.words.get('indexed')):
        conditions.append('index < 0')
    elif for_every_index:
        statement = f'if (index >= 0) {statement}; else for (index = 0; index < {count}; ++index) {statement}'
    else:
        statement = f'index = index < 0 ? 0 : index; {statement}'
    if count:
        statement = f'if (!check_index(ctx, index, {count})) return true; {statement}'
    return f'if ({" && ".join(conditions[apis == ALL_APIS:] or ["true"])}) {{ {statement}; return true; }}'


def get_case(row: Row, apis: int) -> str:
    return case(row, apis, f'out.put({row.substitute(row.expression)})')


def get_pointer_case(row: Row, apis: int) -> str:
    return case(row, apis, f'pointer = {row.substitute(row.expression)}')


def get_enable_case(row: Row, apis: int) -> str:
    return case(row, apis, f'on = {row.substitute(row.expression)}')


def set_enable_case(row: Row, apis: int) -> str:
    changes = ', '.join(f'Dirty::{name.strip()}' for name in row.words.get('dirty', '').split(',') if name)
    statement = row.words.get('set') or f'ctx.set({row.expression}, on, {{{changes}}})'
    return case(row, apis, row.substitute(statement), for_every_index=True)


def switch(function: str, table: str, rows: list[StateRow], emit: Callable[[Row, int], str]) -> list[str]:
    parameters = ', '.join(f'[[maybe_unused]] {p}' for p in ['Context& ctx'] + FUNCTIONS[function].split(', '))
    cases: dict[str, str] = {}
    for row, apis in rows:
        cases[row.name] = cases.get(row.name, '') + emit(row, apis)
    return ([f'bool {function}_{table}({parameters}) {{', '  switch (name) {']
            + [f'    case {name}: {statements} break;' for name, statements in cases.items()]
            + ['  }', '  return false;', '}'])


def table_functions(table: str, rows: list[StateRow]) -> list[str]:
    gets = [(row, apis) for row, apis in rows if row.kind == 'get']
    pointers = [(row, apis) for row, apis in rows if row.kind == 'pointer']
    enables = [(row, apis) for row, apis in rows if row.kind == 'enable']
    settable = [(row, apis) for row, apis in enables if 'read_only' not in row.words]
    return (switch('get_state', table, gets, get_case) + switch('get_enable', table, enables, get_enable_case)
            + switch('set_enable', table, settable, set_enable_case)
            + switch('get_pointer', table, pointers, get_pointer_case))


def per_unit_function(rows: list[Row]) -> list[str]:
    cases = [f'    case {name}:' for name in sorted({row.name for row in rows if 'per_unit' in row.words})]
    return ['bool is_per_unit(GLenum pname) {', '  switch (pname) {', *cases, '      return true;',
            '    default: return false;', '  }', '}']


def joined_functions(tables: list[str]) -> list[str]:
    lines = []
    for function, parameters in FUNCTIONS.items():
        arguments = ', '.join(['ctx'] + [parameter.split()[-1] for parameter in parameters.split(', ')])
        lines += [f'bool {function}_{table}(Context& ctx, {parameters});' for table in tables]
        calls = ' || '.join(f'{function}_{table}({arguments})' for table in tables)
        lines.append(f'bool {function}(Context& ctx, {parameters}) {{ return {calls}; }}')
    return lines
