"""Prints the tables of commands.h, from gl.xml and the driver's .api tables, which are the arguments."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from generate import Generator
from registry import Registry
from tables import read_table

REALS = {'GLfloat', 'GLdouble', 'GLclampf', 'GLclampd'}
# The values that glTexParameteri and the like take.
SETTINGS = ('TextureMinFilter TextureWrapMode TextureEnvMode TextureSwizzle DepthFunction FogMode TextureGenMode '
            'TextureCompareMode').split()

# The first rule whose patterns match the command, the type and the name of a parameter gives its role.
RULES = [
    ('', r'GLsync', '', 'sync'),
    ('PtrLabel', '', 'ptr', 'sync'),
    ('', r'GLDEBUGPROC|GLeglImageOES', '', 'null'),
    ('', '', 'userParam|attrib_list', 'null'),
    ('', r'const GLint \*', 'length', 'null'),
    ('Shader(Source|Program)', r'const GLchar.*\*.*\*', '', 'shaders'),
    ('', r'const GLchar.*\*.*\*', '', 'words'),
    ('', r'const GLchar \*', '', 'word'),
    ('ProgramString', r'const void \*', '', 'assembly'),
    ('', r'const void \*const\*', '', 'index_lists'),
    ('', r'const void \*', 'indices', 'indices'),
    ('', r'const void \*', 'indirect', 'indirect'),
    ('', r'const .*', 'pointer', 'vertices'),
    ('^glClear', r'const void \*', '', 'data'),
    ('Image(?!Textures)|Pixel(s|Map)|Bitmap|Stipple', r'const .*', '', 'unpacked'),
    ('Image|Pixel(s|Map)|Stipple', r'(void|GL(ubyte|ushort|uint|float)) \*', '', 'packed'),
    ('', r'const void \*', '', 'data'),
    ('', r'const .*', 'points', 'data'),
    ('', r'const GL(float|double).*', '', 'reals'),
    ('', r'const .*', 'first|count|basevertex|strides', 'amounts'),
    ('', r'const .*', '', 'integers'),
    ('', r'.*\*', '', 'output'),
    ('PixelStore', '', 'param', 'amount'),
    ('', '|'.join(REALS), '', 'real'),
    ('', 'GLenum', '', 'enumerant'),
    ('', '', 'internalformat', 'enumerant'),
    ('', 'GLbitfield', '', 'bits'),
    ('Draw|ArrayElement', '', 'first|i|base(vertex|instance)|start|end', 'vertex'),
    ('', 'GLsizei', 'imageSize|len|length|maxLength|.*[bB]ufSize', 'bytes'),
    ('Buffer(Sub)?Data|BufferStorage', 'GLsizeiptr', 'size', 'bytes'),
    ('Viewport|Scissor|Storage|Copy|Invalidate|ClearTex|SubImage', 'GLsizei', '(?i)(src)?(width|height|depth)',
     'extent'),
    ('', 'GLsizei', '', 'amount'),
    ('', '', r'count|num[A-Z_].*|[uv]n|[ij][12]|.*(stride|order|len)', 'amount'),
    ('', 'GLboolean|GLhandleARB', '', 'name'),
    ('', 'GLuint', 'array|buffer|.*Framebuffer|framebuffer|id|list|.*Name|name|object|pipeline|program|.*Buffer|'
     'renderbuffer|sampler|shader|.*texture|vaobj|xfb', 'name'),
    ('', '', '', 'integer'),
]


def role_of(command, parameter):
    return next(role for commands, types, names, role in RULES
                if re.search(commands, command.name) and re.fullmatch(types or '.*', parameter.type)
                and re.fullmatch(names or '.*', parameter.name))


def groups_of(generator):
    """The enumerants that the driver knows, by their groups in gl.xml. Those miss much that its own tables have."""
    registry = generator.registry
    known = set().union(*(contents.enums for contents in generator.contents.values()))
    groups = defaultdict(set, {'': known})
    for element in registry.root.iterfind('enums/enum[@group]'):
        for group in element.get('group').split(','):
            groups[group] |= {element.get('name')} & known
    groups['GetPName'] |= {row.name for row in generator.rows('get')}
    groups['EnableCap'] |= {row.name for row in generator.rows('enable')}
    groups['settings'] = set().union(*(groups[group] for group in SETTINGS))
    return {group: sorted({registry.enums[name] & 0xFFFFFFFF for name in names})
            for group, names in groups.items() if names}


def parameter_row(command, parameter, group):
    names = [other.name for other in command.parameters]
    length = re.fullmatch(r'([a-z]\w*)?\*?(\d*)', parameter.length)
    is_known = parameter.length and length and (not length[1] or length[1] in names)
    factor, counter = (length[2] or 1, names.index(length[1]) if length[1] else -1) if is_known else (0, -1)
    if attributes := re.match(r'glVertexAttribs(\d)', command.name):  # gl.xml counts attributes here, not components.
        factor = attributes[1]
    if re.match(r'glGetVertexAttribI', command.name):  # gl.xml forgets GL_CURRENT_VERTEX_ATTRIB.
        factor = 4
    element = 'void*' if parameter.type.count('*') > 1 else parameter.element.replace('void', 'char')
    may_be_null = bool(re.search(r'Tex(ture)?Image\dD|Buffer(Data|Storage)|^glClear.*(Data|Image)', command.name))
    return (f'{{Role::{role_of(command, parameter)}, sizeof({element}), {factor}, {counter}, '
            f'{str(may_be_null).lower()}, {group}}}')


def call_body(command):
    def argument(index, kind):
        if kind == 'GLDEBUGPROC':
            return 'nullptr'
        is_pointer = '*' in kind or kind in ('GLsync', 'GLeglImageOES')
        return f'static_cast<{kind}>(a[{index}].{"pointer" if is_pointer else "real" if kind in REALS else "integer"})'

    kinds = [parameter.type for parameter in command.parameters]
    call = (f'reinterpret_cast<{command.result} (*)({", ".join(kinds)})>(proc)'
            f'({", ".join(argument(index, kind) for index, kind in enumerate(kinds))})')
    return f'return {call};' if command.result == 'GLsync' else f'{call}; return nullptr;'


def family(name):
    return re.sub(r'(\d(x\d)?)?(N?u?[bsi](64)?|[fdhx])?v?([A-Z]{2,})?$', '', name)


def main():
    gl_xml, *tables = map(Path, sys.argv[1:])
    generator = Generator(Registry(gl_xml), {path.stem: read_table(path) for path in tables})
    groups = groups_of(generator)
    stated = {(element.findtext('proto/name'), parameter.findtext('name')): parameter.get('group')
              for element in generator.registry.root.iterfind('commands/command')
              for parameter in element.iter('param')}
    families = Counter(map(family, generator.entries))
    used_groups, bodies, parameters, rows = {'': 0}, {}, [], []
    for name in sorted(generator.entries):
        command = generator.registry.commands[name]
        body = bodies.setdefault(call_body(command), len(bodies))
        rows.append(f'{{"{name}", {{parameters + {len(parameters)}, size_t{{{len(command.parameters)}}}}}, '
                    f'call_{body}, {families[family(name)]}}},')
        for parameter in command.parameters:
            group = stated[name, parameter.name]
            if group not in groups:
                group = 'settings' if parameter.name.startswith('param') else ''
            parameters.append(parameter_row(command, parameter, used_groups.setdefault(group, len(used_groups))) + ',')

    print('#include "calls/commands.h"\nnamespace lp::fuzz {')
    for body, index in bodies.items():
        print(f'static void* call_{index}(gl::Proc proc, [[maybe_unused]] const Argument* a) {{ {body} }}')
    for group, index in used_groups.items():
        print(f'constexpr uint32_t group_{index}[] = {{{", ".join(map(hex, groups[group]))}}};')
    print('constexpr std::span<const uint32_t> groups[] = {', *(f'group_{i},' for i in used_groups.values()), '};')
    print('constexpr Parameter parameters[] = {', *parameters, '};', sep='\n')
    print('constexpr Command rows[] = {', *rows, '};', sep='\n')
    print('std::span<const Command> commands() { return rows; }')
    print('std::span<const uint32_t> enumerants(unsigned group) { return groups[group]; }\n}')


if __name__ == '__main__':
    main()
