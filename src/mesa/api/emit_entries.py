"""Writes the C++ of `entry` and `record` rows."""

import re

from registry import Command, Parameter
from tables import Row

VALUE_TYPES = {'GLboolean': 'boolean', 'GLint': 'int32', 'GLuint': 'uint32', 'GLenum': 'uint32', 'GLint64': 'int64',
               'GLuint64': 'uint64', 'GLfloat': 'float32', 'GLdouble': 'float64', 'GLfixed': 'fixed',
               'GLint64EXT': 'int64', 'GLuint64EXT': 'uint64'}


def snake_case(command: str) -> str:
    return re.sub(r'(?<=[a-z])(?=[A-Z]|\dD)|(?<=\dD)(?=[A-Z])', '_', command.removeprefix('gl')).lower()


def declarations(command: Command, attribute: str = '') -> list[str]:
    return [f'{attribute}{parameter.type} {parameter.name}' for parameter in command.parameters]


def prototype(command: Command) -> str:
    return f'{command.result} {command.name}({", ".join(declarations(command))}) noexcept'


def handwritten_prototype(command: Command) -> str:
    return f'{command.result} {snake_case(command.name)}({", ".join(["Context& ctx"] + declarations(command))});'


def expression_body(row: Row, command: Command) -> str:
    """The statements of a row's expression, with the placeholders filled in."""
    text = row.substitute(row.expression)
    if '$last' in text:
        text = text.replace('$last', command.parameters[-1].name)
    setup = ''
    if re.search(r'\$(n|v|in|out)\b', text):
        last = command.parameters[-1]
        digit = re.search(r'\d', command.name)
        count = int(digit[0]) if digit else 1
        pointer = last.name
        if not last.is_pointer and re.search(r'\$(v|in)\b', text):
            names = ', '.join(parameter.name for parameter in command.parameters[-count:])
            setup = f'const {last.type} gathered[] = {{{names}}}; '
            pointer = 'gathered'
        value_type = f'ValueType::{VALUE_TYPES.get(last.element)}'
        pure = str(bool(re.search(r'Iu?iv', command.name))).lower()
        if '$out' in text:
            setup += f'Results results({pointer}, {value_type}, {pure}); '
        values = {'n': str(count), 'v': pointer, 'out': 'results',
                  'in': f'Params{{{pointer}, {value_type}, {str(last.is_pointer).lower()}, {pure}}}'}
        text = re.sub(r'\$(n|v|in|out)\b', lambda match: values[match[1]], text)
    return f'{setup}return {text};'


def names_object(way: Row, command: Command) -> bool:
    needed = set(re.findall(r'\w+', way.words.get('by', '')))
    return needed <= {p.name for p in command.parameters} and command.name.endswith(way.words.get('suffix', ''))


def with_objects(row: Row, command: Command, objects: list[Row]) -> str:
    """The row's statements, after those that find the objects which it mentions and give up if one is missing."""
    body = expression_body(row, command)
    lookups = ''
    for kind in dict.fromkeys(re.findall(r'\w+', row.words.get('with', '')) + re.findall(r'\$(\w+)', body)):
        ways = [way for way in objects if way.name == kind and names_object(way, command)]
        if not ways:
            raise row.error(f'no `object {kind}` row fits its parameters')
        lookups += f'auto&& the_{kind} = {ways[-1].expression}; '
        lookups += f'if (!the_{kind}) return{"" if command.result == "void" else " {}"}; '
    return lookups + re.sub(r'\$(\w+)', r'(*the_\1)', body)


def entry_point(row: Row, command: Command, objects: list[Row]) -> str:
    body = f'api::{snake_case(command.name)}'
    if row.expression:
        parameters = ', '.join(['[[maybe_unused]] Context& ctx'] + declarations(command, '[[maybe_unused]] '))
        body = f'[]({parameters}) -> {command.result} {{ {with_objects(row, command, objects)} }}'
    types = ', '.join([command.result] + [parameter.type for parameter in command.parameters])
    arguments = ', '.join([parameter.name for parameter in command.parameters] + [f'Entry::{command.name}', body])
    return f'{prototype(command)} {{ return Signature<{types}>::enter({arguments}); }}'


def element_bytes(pointer: Parameter) -> str:
    return '1' if pointer.element == 'void' else f'int64_t{{sizeof({pointer.element})}}'


def payload(row: Row, command: Command) -> str:
    """The initialiser of the call's Payload; empty if it reads no memory."""
    pointers = [(index, parameter) for index, parameter in enumerate(command.parameters) if parameter.is_pointer]
    if not pointers or row.expression or 'refused' in row.words:
        return ''
    index, pointer = pointers[-1]
    if 'image' in row.words:
        return f'{{Payload::Kind::image, {index}, 0, {row.substitute(row.words["image"])}}}'
    kind = 'unpacked' if 'unpacked' in row.words else 'bytes'
    count = row.substitute(row.words.get('count', pointer.length))
    if not count or 'COMPSIZE' in count:
        raise row.error(f'gl.xml does not say how long `{pointer.name}` is; add count(...)')
    return f'{{Payload::Kind::{kind}, {index}, {element_bytes(pointer)} * {count}}}'


def call_switch(cases: list[tuple[Command, str]], default: str) -> list[str]:
    """A switch whose statements see the arguments of `call` under their own names. Equal cases share their code."""
    labels: dict[str, str] = {}
    for command, statements in cases:
        unpack = ''.join(f'const auto {p.name} = from_argument<{p.type}>(call.arguments[{index}]); '
                         for index, p in enumerate(command.parameters) if re.search(rf'\b{p.name}\b', statements))
        labels[unpack + statements] = labels.get(unpack + statements, '') + f'case Entry::{command.name}: '
    return (['  switch (call.entry) {'] + [f'    {label}{{ {code} }}' for code, label in labels.items()]
            + [f'    default: return {default};', '  }'])


def recording(row: Row, command: Command) -> str:
    """The statements that give the call's Recording; empty if it is always to be stored."""
    if row.expression:
        return f'[&] {{ {expression_body(row, command)} }}(); return Recording::done;'
    if 'unless' in row.words:
        return f'return {row.words["unless"]} ? Recording::runs_at_once : Recording::store;'
    return 'return Recording::refused;' if 'refused' in row.words else ''


def record_functions(records: list[tuple[Row, Command]]) -> list[str]:
    payloads = [(command, f'return {found};') for row, command in records if (found := payload(row, command))]
    recordings = [(command, found) for row, command in records if (found := recording(row, command))]
    return (['Payload payload_of(const Call& call) {'] + call_switch(payloads, '{}') + ['}']
            + ['Recording start_recording(Context& ctx, const Call& call) {']
            + call_switch(recordings, 'Recording::store') + ['}'])
