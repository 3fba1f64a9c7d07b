"""Text that repeats a unit of several bytes. No drawn unit is in two splits."""

import hashlib
import string
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from random import Random

from packages import unpack
from synthetic import UNITS, size
from transforms import word_bands

EMPTIES = ["", '""', "''", "[]", "{}", "()", "-", "?", ".", "_", "*", "#", "|", '"', "\\", "/"]
VALUES = ["0", "-1", "0.0", "00", "ff", "0x00", "null", "None", "nan", "NaN", "NA", "true", "False"]
SEPARATORS = [",", ", ", " ", "\t", ";", "|", " | ", "\n", ",\n", "\r\n"]
LINE_ENDS = ["\n", "\r\n", "\n\n"]
ESCAPES = ["\\x{:02x}", "%{:02X}", "\\u{:04x}", "\\{:03o}", "&#{};", "0x{:02x}, ", "\x1b[{}m"]
MARKUP = ["../", "./", "..\\", "> ", "<br>", "<td></td>", "&nbsp;", '\\"', "\\t", "\\r\\n", "│   "]
SYMBOLS = "✅❌⚠✓✔✗⭐★•·→─│█░▒🔥🎉👍🚀😀🟢🔴"


def rules(widths: range) -> Iterator[str]:
    """The cells of the lines that tables and headings are drawn with."""
    cells = ["|{}", "| {} ", "|:{}", "|{}:", "|:{}:", "| :{} ", "| {}: ", "| :{}: ", "+{}", "{} "]
    for width in widths:
        yield from (cell.format("-" * width) for cell in cells)
        yield from ("+" + "=" * width, "=" * width + " ", "|" + " " * width)


def ordinary_units() -> list[str]:
    """Every empty or usual value with every separator, blank lines, rules, markup, escapes."""
    indents = [" " * n for n in (*range(9), 12, 16)] + ["\t" * n for n in range(1, 5)]
    units = [
        *map("".join, product(EMPTIES + VALUES, SEPARATORS)),
        *map("".join, product(indents, LINE_ENDS)),
        *map("".join, product(SYMBOLS, " \n")),
        *rules(range(1, 7)),
        *MARKUP,
        *(form.format(byte) for form in ESCAPES for byte in (0, 32, 255)),
    ]
    return list(dict.fromkeys(units))


def every_pattern(rng: Random) -> Iterator[str]:
    """Each ordinary unit as one long run, and a short one also in rows."""
    for unit in ordinary_units():
        yield unit * (rng.randint(500, 700) // len(unit.encode()))
        if "\n" not in unit:
            last = unit[0] if unit[0] in "|+" else ""
            row = (unit * rng.randint(3, 12)).rstrip(" ") + last + "\n"
            yield row * (200 // len(row.encode()) + 1)


def punctuation(rng: Random) -> str:
    """A unit like the ordinary ones: nested, paired, indented or wider."""
    value, other = rng.choices(EMPTIES, k=2)
    between, after = rng.choices(SEPARATORS, k=2)
    indent = rng.choice([" " * rng.randint(1, 24), "\t" * rng.randint(1, 8)])
    return rng.choice(
        [
            rng.choice(["[{}]", "({})", "{{{}}}", '"{}"', '"": {}']).format(value) + after,
            value + between + other + after,
            indent + value + rng.choice(["", ","]) + rng.choice(LINE_ENDS),
            indent + rng.choice(LINE_ENDS),
            rng.choice(list(rules(range(7, 20)))),
            "".join(rng.choices(string.punctuation + "    ", k=rng.randint(2, 6))),
        ]
    )


@cache
def english() -> list[str]:
    bands = word_bands(next(unpack("pip:wordfreq@3.1.1").glob("**/small_en.*")))
    return [word for band in bands for word in band if word.isascii()][:8000]


def long_unit(rng: Random) -> str:
    """Words, letters, escapes or symbols, of five bytes or more."""
    words = rng.choices(english(), k=rng.randint(1, 3))
    case = rng.choice([str.lower] * 4 + [str.title, str.upper])
    alphabet = rng.choice([string.ascii_lowercase, "0123456789abcdef", string.printable[:95]])
    unit = rng.choice(
        [
            "".join(map(case, words[:2])),
            case(words[0]) + rng.choice(SEPARATORS),
            case(" ".join(words)) + rng.choice([" ", "\n", "...\n", ". "]),
            "".join(rng.choices(alphabet, k=rng.randint(5, 16))),
            rng.choice(ESCAPES).format(rng.randrange(256)) + rng.choice(["", *SEPARATORS]),
            rng.choice(SYMBOLS) + rng.choice([" | ", ", ", f" {words[0]}\n"]),
        ]
    )
    return unit if len(unit.encode()) >= 5 else long_unit(rng)


def mixed_unit(rng: Random) -> str:
    """A few letters or a symbol, then a separator, in four bytes or fewer."""
    letters = "".join(rng.choices(rng.choice([string.ascii_lowercase, string.ascii_letters]), k=3))
    symbol = chr(rng.randrange(0x2190, 0x27C0))
    return rng.choice([letters[:1], letters[:2], letters, symbol]) + rng.choice(" ,\n\t-_./")


def canonical(unit: str) -> str:
    """The same for all units that repeat to the same text, wherever they start."""
    unit = unit[: (unit * 2).index(unit, 1)]
    return min(unit[at:] + unit[:at] for at in range(len(unit)))


def runs_of(draw: Callable[[Random], str], split: str, rng: Random) -> Iterator[str]:
    """Runs of the units that belong to `split`. The fit's are short, to hold more of them."""
    taken = {canonical(unit) for unit in [*UNITS, *ordinary_units()] if unit}
    while True:
        if not (unit := draw(rng)) or (key := canonical(unit)) in taken:
            continue
        if split == ["fit", "fit", "tune", "held"][hashlib.sha256(key.encode()).digest()[0] % 4]:
            taken.add(key)
            yield unit * ((200 if split == "fit" else 200 + size(rng)) // len(unit.encode()) + 1)


DRAWS: dict[str, Callable[[Random], str]] = {
    "punctuation": punctuation,
    "long_unit": long_unit,
    "mixed_unit": mixed_unit,
}
