"""Extracts the seeds and the dictionary of each fuzz target from the project's own tests and tables."""

import argparse
import functools
import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GL_XML = Path('/usr/share/khronos-api/gl.xml')
STRING = r'R"\((.*?)\)"|"((?:[^"\\\n]|\\.)*)"'
STAGES = {'vert': 'gl_Position|gl_Vertex|attribute', 'tesc': r'vertices *= *\d+\) *out|gl_TessLevel\w+\[.*\] =',
          'tese': 'gl_TessCoord', 'geom': 'max_vertices|EmitVertex', 'frag': 'gl_Frag|discard', 'comp': 'local_size'}
PARTIAL, ES = 8, 2  # Settings of glsl.cpp.


@functools.cache
def tests():
    """The text of each test, and of what comes before the first in each file."""
    files = sorted(path for folder in ('tests', 'examples') for path in (ROOT / folder).rglob('*')
                   if path.suffix in ('.cpp', '.h'))
    return [test for path in files for test in re.split(r'\nTEST', path.read_text())]


def literals(test):
    """Neighbours are joined, as in C++."""
    runs = re.finditer(rf"'\\?.'|((?:(?:{STRING})\s*)+)", test, re.S)
    return [''.join(raw or plain.encode().decode('unicode_escape') for raw, plain in re.findall(STRING, run[1], re.S))
            for run in runs if run[1]]


def words(*patterns):
    return {word for pattern in patterns for path in ROOT.glob(pattern)
            for word in re.findall(r'[A-Za-z]\w{1,40}', re.sub(r'//.*', '', path.read_text()))}


def shaders(test):
    """Tests mostly hold parts of shaders. Gives each part as a stage and a whole shader."""
    version = '#version 460 compatibility\n'
    for text in literals(test):
        text = text.replace('@', '').strip()
        if text.startswith('#version') and 'main' not in text:
            version = text + '\n'
        if not re.search(r'[;}]|#(define|if)', text) or text.startswith('!!') or 'DCL ' in text:
            continue
        if not re.search(r'\b(void|uniform|in|out|struct|layout|const)\b|#', text):
            text = f'void main() {{ {text} }}'
        elif 'main' not in text:
            text += '\nvoid main() {}'
        stage = next((name for name in reversed(STAGES) if re.search(STAGES[name], text)), 'frag')
        yield stage, text if text.startswith('#version') else version + text


def glsl(_folder):
    def seed(group):
        settings = PARTIAL | (ES if re.match(r'#version (100|\d+ es)', group[0][1]) else 0)
        return chr(settings) + '\f'.join(f'{list(STAGES).index(stage)}{text}' for stage, text in group)

    groups = [list(shaders(test)) for test in tests()]
    seeds = [seed([shader]) for group in groups for shader in group]
    seeds += [seed(group[i:i + 2]) for group in groups for i in range(len(group) - 1) if group[i][0] != group[i + 1][0]]
    directives = {'#define ', '#if ', '#else', '#endif', '#include "/last"', '#line ', '#extension GL_', '##'}
    return seeds, words('src/glsl/**/*.def') | directives | {'2147483647', '4294967295u', '-2147483648', '65536'}


def spirv(folder, step=1):
    """What glslang makes of our longer shaders."""
    found = {(stage, re.sub(r'#version.*', '#version 460', text, count=1))
             for test in tests() for stage, text in shaders(test) if len(text) > 200}
    module, seeds = folder / 'module.spv', []
    for stage, text in sorted(found)[::step]:
        command = ['glslangValidator', '-G', '--aml', '--amb', '--stdin', '-S', stage, '-o', module]
        if subprocess.run(command, input=text.encode(), capture_output=True).returncode == 0:
            seeds.append(module.read_bytes())
    return seeds, set()


def binary(folder):
    """The GLSL target saves what it links."""
    saved = folder / 'seeds/linked'
    shutil.rmtree(saved, ignore_errors=True)
    saved.mkdir(parents=True)
    replay(folder, 'glsl', write_seeds(folder, 'glsl'), FUZZ_BINARIES=str(saved))
    return [path.read_bytes() for path in [*saved.iterdir(), *ROOT.glob('tests/mesa/binaries/*')]], set()


def assembly(_folder):
    seeds = [text for test in tests() for text in literals(test) if text.startswith('!!ARB')]
    assembler = ''.join(path.read_text() for path in ROOT.glob('src/mesa/legacy/assembly/*.cpp'))
    return seeds, words('src/mesa/legacy/fixed/*.def') | set(re.findall(r'"([\w.]+)"', assembler))


def tgsi(_folder):
    declarations = 'SHADER fragment\nDCL IN[0] generic 0\nDCL OUT[0] color 0\nDCL CONST[3]\nDCL TEMP[99]\n'
    texts = [text.lstrip() for test in tests() for text in literals(test) if re.search(r'\b(OUT|TEMP)\[', text)]
    known = words('src/gallium/tgsi/*.def')
    seeds = [text if text.startswith('SHADER') else declarations + text for text in texts]
    return seeds, known | set(map(str.upper, known))


def texture(_folder):
    return [bytes([number, 12, 12]) + random.Random(number).randbytes(256) for number in range(80)], set()


def calls(_folder):
    """The calls of each test whose arguments can be read, and the scenes with each kind of context and program."""
    enums = {name: value for value, name in re.findall(r'<enum value="(\w+)"[^>]* name="(\w+)"', GL_XML.read_text())}

    def number(word):
        return enums.get(word) or next(iter(re.findall(r'^-?(?:0x\w+|[\d.]+)', word)), '1')

    def script(lines):
        return ''.join(' '.join([name, *map(number, arguments)]) + '\n' for name, *arguments in lines)

    text = re.sub(r'#.*\n', '', (ROOT / 'tests/fuzz/calls/scenes.txt').read_text())
    start, *scenes = [script(map(str.split, scene.splitlines())) for scene in text.split('\n\n')]
    draws = script([['glDrawArrays', 'GL_PATCHES', '0', '6'], ['glDrawElements', 'GL_TRIANGLES', '24', '5125', '0']])
    choice = random.Random(1)
    seeds = [f'context {choice.choice((0, 0, 0, 1, 2, 3, 4, 6, 9))}\n{start}'
             + f'program {choice.randrange(32)}\n' * (i % 4 > 0) + draws.join(choice.sample(scenes, 2)) + draws
             for i in range(48)]
    for test in tests():
        test = re.sub(r'draw_rect\(.*?\)', 'glDrawArrays(5, 0, 4)', test).replace('use_program(', 'program();')
        found = re.findall(r'\b(gl[A-Z]\w+|program)\(([^;]*?)\);', test)
        if len(found) > 5:
            seeds.append(start + script([name, *filter(None, re.split(r',\s*', rest))] for name, rest in found))
    return seeds, set()


def write_seeds(folder, target, is_quick=False):
    seeds, dictionary = spirv(folder, step=10) if target == 'spirv' and is_quick else globals()[target](folder)
    place = folder / 'seeds' / target
    shutil.rmtree(place, ignore_errors=True)
    place.mkdir(parents=True)
    for seed in seeds:
        data = seed if isinstance(seed, bytes) else seed.encode()
        (place / hashlib.sha1(data).hexdigest()).write_bytes(data)
    entries = sorted(word.replace('"', r'\"') for word in dictionary or {'main'})
    place.with_suffix('.dict').write_text(''.join(f'"{word}"\n' for word in entries))
    return sorted(place.iterdir())


def replay(folder, target, files, **environment):
    result = subprocess.run([folder / f'fuzz_{target}', *files], env=os.environ | environment, capture_output=True)
    if result.returncode != 0 or not files:
        sys.exit(f'{target} fails on its seeds:\n' + result.stderr[-3000:].decode(errors='replace'))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--replay', action='store_true', help='also run each target on its seeds')
    parser.add_argument('folder', type=Path, help='where the targets were built; the seeds go below it')
    parser.add_argument('targets', nargs='+')
    arguments = parser.parse_args()
    for target in arguments.targets:
        files = write_seeds(arguments.folder, target, is_quick=arguments.replay)
        if arguments.replay:
            replay(arguments.folder, target, files)


if __name__ == '__main__':
    main()
