"""Parses the .api tables. docs/gl-layer.md describes their rows."""

import itertools
import re
from dataclasses import dataclass
from pathlib import Path


class TableError(Exception):
    pass


@dataclass
class Row:
    """`KIND NAME WORD... WORD(ARGUMENT)... = EXPRESSION`, with one choice made for each pair of braces in the name."""
    where: str
    kind: str
    name: str
    choices: tuple[str, ...]
    words: dict[str, str]
    expression: str

    def error(self, message: str) -> TableError:
        return TableError(f'{self.where}: {self.name}: {message}')

    def substitute(self, text: str) -> str:
        return re.sub(r'\$(\d)', lambda match: self.choices[int(match[1]) - 1], text)


def expand(pattern: str) -> list[tuple[str, tuple[str, ...]]]:
    pieces = re.split(r'\{(.*?)\}', pattern)
    template = '{}'.join(pieces[::2])
    return [(template.format(*choices), choices)
            for choices in itertools.product(*(piece.split(',') for piece in pieces[1::2]))]


def read_words(text: str) -> dict[str, str]:
    words = {}
    while match := re.match(r'\s*(\w+)', text):
        end = match.end()
        if text[end:end + 1] == '(':
            depths = itertools.accumulate((character == '(') - (character == ')') for character in text[end:])
            end += list(depths).index(0) + 1
        words[match[1]] = text[match.end() + 1:end - 1]
        text = text[end:]
    return words


def read_table(path: Path) -> list[Row]:
    rows = []
    joined = ''
    for number, line in enumerate(path.read_text().splitlines(), 1):
        joined += line.partition('#')[0].rstrip()
        if joined.endswith('\\'):
            joined = joined[:-1]
            continue
        head, _, expression = joined.partition(' = ')
        joined = ''
        if head.strip():
            kind, pattern, *rest = head.split(None, 2)
            words = read_words(''.join(rest))
            for name, choices in expand(pattern):
                rows.append(Row(f'{path}:{number}', kind, name, choices, words, expression.strip()))
    return rows
