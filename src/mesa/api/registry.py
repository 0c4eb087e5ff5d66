"""Reads what the generator needs from Khronos's gl.xml."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

# In the order of lp::gl::Api: its name in the tables, and the registry's API, profile and word in `supported`.
APIS = {'compat': ('gl', 'compatibility', 'gl'), 'core': ('gl', 'core', 'glcore'), 'es': ('gles2', '', 'gles2'),
        'es1': ('gles1', 'common', 'gles1')}

# Types that the desktop headers lack, with the same representation as these.
TYPE_SUBSTITUTES = {'GLclampx': 'GLfixed', 'GLDEBUGPROCKHR': 'GLDEBUGPROC'}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    length: str

    @property
    def is_pointer(self) -> bool:
        return '*' in self.type

    @property
    def element(self) -> str:
        return re.sub(r'\bconst\b|\*', '', self.type).strip()


@dataclass
class Command:
    name: str
    result: str
    parameters: list[Parameter]
    alias_of: str


@dataclass
class Contents:
    """The commands and enumerants of one API."""
    commands: set[str] = field(default_factory=set)
    enums: set[str] = field(default_factory=set)


def declared_type(element: ElementTree.Element) -> str:
    text = ''.join(element.itertext()).removesuffix(element.findtext('name', '')).strip()
    return TYPE_SUBSTITUTES.get(text, text)


def read_command(element: ElementTree.Element) -> Command:
    alias = element.find('alias')
    parameters = [Parameter(p.findtext('name', ''), declared_type(p), p.get('len', '')) for p in element.iter('param')]
    return Command(element.findtext('proto/name', ''), declared_type(element[0]), parameters,
                   '' if alias is None else alias.attrib['name'])


class Registry:
    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        commands = map(read_command, self.root.iterfind('commands/command'))
        self.commands = {command.name: command for command in sorted(commands, key=lambda command: command.name)}
        self.enums = {e.attrib['name']: int(e.attrib['value'], 0) for e in self.root.iterfind('enums/enum')}
        self.bits = {e.attrib['name'] for e in self.root.iterfind('enums[@type="bitmask"]/enum')}
        self.extensions = {e.attrib['name']: e for e in self.root.iterfind('extensions/extension')}

    def default_apis(self, extension: str) -> set[str]:
        supported = self.extensions[extension].attrib['supported'].split('|')
        return {api for api, (_, _, word) in APIS.items() if word in supported}

    def contents(self, api: str, version: int, extensions: list[str]) -> Contents:
        family, profile, _ = APIS[api]
        features = [feature for feature in self.root.iterfind('feature')
                    if feature.attrib['api'] == family and int(feature.attrib['number'].replace('.', '')) <= version]
        contents = Contents()
        for source in features + [self.extensions[name] for name in extensions if name in self.extensions]:
            # An extension that says nothing of ES 1 has there what it has in ES 2.
            borrows = family == 'gles1' and all(block.get('api') != family for block in source)
            wanted = 'gles2' if borrows else family
            for block in source:
                if block.get('api', wanted) != wanted or (profile and block.get('profile', profile) != profile):
                    continue
                for kind, names in (('command', contents.commands), ('enum', contents.enums)):
                    listed = {item.attrib['name'] for item in block.iter(kind)}
                    if block.tag == 'remove':
                        names -= listed
                    else:
                        names |= listed
        return contents
