"""Random and repeated text, which no package holds enough of."""

import string
import unicodedata
from collections.abc import Callable, Iterator
from itertools import product
from random import Random


def assigned(first: int, last: int) -> str:
    chars = map(chr, range(first, last + 1))
    return "".join(char for char in chars if unicodedata.category(char) not in ("Cn", "Cs"))


LETTERS = [
    *[string.ascii_lowercase] * 2,
    string.ascii_lowercase + "    ",
    string.ascii_uppercase,
    string.ascii_letters,
    string.ascii_letters + string.digits,
    string.ascii_lowercase + string.digits,
    string.ascii_uppercase + "234567",
    string.printable[:95],
    string.punctuation,
    "ACGT",
    "acgt",
    "ACDEFGHIKLMNPQRSTVWY",
]
HAN = [*[assigned(0x4E00, 0x9FFF)] * 4, assigned(0x3400, 0x4DBF), assigned(0x20000, 0x2A6DF)]
PAGES = [
    *range(0x34),
    0xA0,
    0xA6,
    0xE0,
    0xF0,
    *range(0xF9, 0x105),
    0x1D4,
    0x1D5,
    *range(0x1F0, 0x1FB),
]
BLOCKS = [
    *(assigned(page << 8, (page << 8) + 0xFF) for page in PAGES),
    *[assigned(0xAC00, 0xD7A3)] * 6,
    *[assigned(0x430, 0x44F), assigned(0x3B1, 0x3C9), assigned(0x3041, 0x3096)] * 2,
]
UNITS = [
    *assigned(0, 0x7F),
    *" \n\t-=.*#_0axA" * 3,
    *"─━═│█░▒■•·…—–→✓✔★é\u00a0\u200b\u3000\ufffd\u0301。！ー中哈啊あㅋаあ😀😂🔥👍🎉",
    *["\r\n", " \n", ". ", "- ", "-=", "ab", "ha", "abc", "0,", "0 ", "a ", "x\n", "y\n", "\\n"],
]


def size(rng: Random) -> int:
    return int(200 * 8 ** rng.random())


def drawn_from(alphabets: list[str]) -> Callable[[Random], str]:
    return lambda rng: "".join(rng.choices(rng.choice(alphabets), k=size(rng)))


def run(rng: Random) -> str:
    """One unit over and over: usually a common one, sometimes any character or a few letters."""
    any_char = rng.choice(rng.choice([*HAN, *BLOCKS]))
    letters = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 3)))
    unit = rng.choice([rng.choice(UNITS)] * 6 + [any_char, letters])
    return unit * (size(rng) // len(unit.encode()) + 200)


def every_unit(rng: Random) -> Iterator[str]:
    """A long run of each common unit, then a short one of each pair of letters."""
    for unit in dict.fromkeys(UNITS):
        yield unit * (rng.randint(3000, 5000) // len(unit.encode()))
    for pair in product(string.ascii_lowercase, repeat=2):
        yield "".join(pair) * 120


def stacked_accents(rng: Random) -> str:
    marks = assigned(0x300, 0x36F)
    bases = rng.choices(string.ascii_lowercase + "   ", k=size(rng) // 3)
    return "".join(base + "".join(rng.choices(marks, k=rng.randrange(4))) for base in bases)


def numbers(rng: Random) -> str:
    """A table of numbers, each column in its own format."""

    def column() -> Callable[[], str]:
        form = rng.choice(
            ["{:.0f}"] * 3
            + [
                "{:.1f}",
                "{:.2f}",
                "{:.4f}",
                "{:.6f}",
                "{}",
                "{}",
                "{:.3e}",
                "{:.18e}",
                "{:8.2f}",
                "{:,.0f}",
            ]
        )
        high = 10 ** rng.choice([0, 1, 2, 2, 3, 4, 5, 6, 7, 10, 13])
        low = rng.choice([0, 0, 0, -high])
        return lambda: form.format(rng.uniform(low, high))

    columns = [column() for _ in range(rng.randint(1, 6))]
    between = rng.choice([",", ",", ", ", " ", "\t", ";", " | "])
    return "".join(between.join(cell() for cell in columns) + "\n" for _ in range(size(rng) // 20))


GENERATORS: dict[str, Callable[[Random], str]] = {
    "letters": drawn_from(LETTERS),
    "han": drawn_from(HAN),
    "blocks": drawn_from(BLOCKS),
    "runs": run,
    "accents": stacked_accents,
    "numbers": numbers,
}
