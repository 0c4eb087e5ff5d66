"""Writes the C++ of `get` and `enable` rows."""

from collections.abc import Callable

from tables import Row

# Name, and the parameters after the context.
FUNCTIONS = {'get_state': 'GLenum name, int64_t index, Results& out',
             'get_enable': 'GLenum name, int64_t index, bool& on',
             'set_enable': 'GLenum name, int64_t index, bool on'}

# A row, and the mask of the APIs in which it applies.
StateRow = tuple[Row, int]


def case(row: Row, apis: int, statement: str, for_every_index: bool = False) -> str:
    guard = '' if apis == 7 else f'if (!(api_bit(ctx.api) & {apis})) return false; '
    count = row.words.get('indexed') or row.words.get('only_indexed')
    if not count:
        return f'    case {row.name}: {guard}if (index >= 0) return false; {statement}; return true;'
    if 'only_indexed' in row.words:
        guard += 'if (index < 0) return false; '
    guard += f'if (!check_index(ctx, index, {count})) return true; '
    if for_every_index:
        guard += f'if (index < 0) {{ for (index = 0; index < {count}; ++index) {statement}; return true; }} '
    else:
        guard += 'if (index < 0) index = 0; '
    return f'    case {row.name}: {guard}{statement}; return true;'


def get_case(row: Row, apis: int) -> str:
    return case(row, apis, f'out.put({row.substitute(row.expression)})')


def get_enable_case(row: Row, apis: int) -> str:
    return case(row, apis, f'on = {row.substitute(row.expression)}')


def set_enable_case(row: Row, apis: int) -> str:
    changes = ', '.join(f'Dirty::{name.strip()}' for name in row.words.get('dirty', '').split(',') if name)
    statement = row.words.get('set') or f'ctx.set({row.expression}, on, {{{changes}}})'
    return case(row, apis, row.substitute(statement), for_every_index=True)


def switch(function: str, table: str, rows: list[StateRow], emit: Callable[[Row, int], str]) -> list[str]:
    parameters = ', '.join(f'[[maybe_unused]] {p}' for p in ['Context& ctx'] + FUNCTIONS[function].split(', '))
    return ([f'bool {function}_{table}({parameters}) {{', '  switch (name) {']
            + [emit(row, apis) for row, apis in rows] + ['    default: return false;', '  }', '}'])


def table_functions(table: str, rows: list[StateRow]) -> list[str]:
    gets = [(row, apis) for row, apis in rows if row.kind == 'get']
    enables = [(row, apis) for row, apis in rows if row.kind == 'enable']
    settable = [(row, apis) for row, apis in enables if 'read_only' not in row.words]
    return (switch('get_state', table, gets, get_case) + switch('get_enable', table, enables, get_enable_case)
            + switch('set_enable', table, settable, set_enable_case))


def joined_functions(tables: list[str]) -> list[str]:
    lines = []
    for function, parameters in FUNCTIONS.items():
        arguments = ', '.join(['ctx'] + [parameter.split()[-1] for parameter in parameters.split(', ')])
        lines += [f'bool {function}_{table}(Context& ctx, {parameters});' for table in tables]
        calls = ' || '.join(f'{function}_{table}({arguments})' for table in tables)
        lines.append(f'bool {function}(Context& ctx, {parameters}) {{ return {calls}; }}')
    return lines
