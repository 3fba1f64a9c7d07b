"""Text as terminals, dumps and wrong decoders show it."""

import re
from random import Random

# The corners and joints of the top, middle and bottom rules, then the two kinds of line.
BOXES = [
    "┌┬┐├┼┤└┴┘─│",
    "╭┬╮├┼┤╰┴╯─│",
    "┏┳┓┣╋┫┗┻┛━┃",
    "╔╦╗╠╬╣╚╩╝═║",
    "╒╤╕╞╪╡╘╧╛═│",
    "+++++++++-|",
    "|||||||||-|",
]


def overstruck(text: str, rng: Random) -> str:
    """Bold and underlined words, as `man` prints them for a pager."""
    share = rng.choice([0.1, 0.3, 1.0])

    def strike(word: re.Match[str]) -> str:
        form = rng.choice(["{0}\b{0}", "{0}\b{0}", "_\b{0}"]) if rng.random() < share else "{0}"
        return "".join(map(form.format, word[0]))

    return re.sub(r"[\w-]+", strike, text)


def boxed(text: str, rng: Random) -> str:
    """The rows of a CSV file, in tables of various styles."""
    rows = [line.split(",") for line in text.replace('"', "").splitlines()[:400]]
    return "".join(table(rows[at : at + 8], rng) for at in range(0, len(rows), 8))


def table(rows: list[list[str]], rng: Random) -> str:
    box, pad = rng.choice(BOXES), rng.choice([str.ljust, str.rjust])
    columns = list(zip(*rows, strict=False))[: rng.randint(2, 6)]
    widths = [max(map(len, column)) + rng.randrange(4) for column in columns]

    def rule(left: str, joint: str, right: str) -> str:
        return left + joint.join(box[9] * (width + 2) for width in widths) + right + "\n"

    def line(row: list[str]) -> str:
        cells = (pad(cell, width) for cell, width in zip(row, widths, strict=False))
        return "".join(f"{box[10]} {cell} " for cell in cells) + box[10] + "\n"

    middle = rule(*box[3:6])
    body = rng.choice(["", "", middle]).join(map(line, rows[1:]))
    return rule(*box[:3]) + line(rows[0]) + middle + body + rule(*box[6:9])


def sparse(text: str, rng: Random) -> str:
    """A CSV file with most of its cells emptied."""
    empty, between = rng.choice(["", "", '""', "NA", "-"]), rng.choice(",,,\t;")
    rows = (line.split(",") * 3 for line in text.splitlines()[:400])
    return "".join(
        between.join(cell if rng.random() < 0.2 else empty for cell in row) + "\n" for row in rows
    )


def hyphenated(text: str) -> str:
    """A sorted list of names such as those of build targets and packages."""
    return "".join(f"{name}\n" for name in sorted(set(re.findall(r"\w+(?:-\w+){2,}", text))))


def misread(text: str) -> str:
    """UTF-8 taken for a Western code page."""
    return text.encode().decode(Random(text).choice(["latin-1", "cp1252"]), errors="replace")


def padded(text: str, rng: Random) -> str:
    """Lines filled to the width of a terminal."""
    width = rng.choice([80, 100, 120, 160])
    return "".join(f"{line:{width}}\n" for line in text.splitlines())


def utf16(text: str, rng: Random) -> str:
    """UTF-16 taken for UTF-8."""
    return text.encode(rng.choice(["utf-16-le", "utf-16-be"])).decode(errors="replace")
