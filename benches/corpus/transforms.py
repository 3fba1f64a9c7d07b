"""Turns the files of a package into the kinds of text that an agent meets."""

import base64
import gettext
import gzip
import hashlib
import html
import io
import json
import re
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from random import Random
from urllib.parse import quote, quote_plus

import msgpack  # type: ignore[import-untyped]

from displays import boxed, hyphenated, misread, overstruck, padded, sparse, utf16
from packages import run
from reports import reports

GCC = ["gcc", "-fsyntax-only", "-Wall", "-Wconversion", "-Wpadded", "-Wtraditional"]
PICTURE = "\U0001f1e6-\U0001faff\u2600-\u27bf"
EMOJI = re.compile(f"[{PICTURE}][{PICTURE}\ufe0f\u200d]*")
ROFF = re.compile(r"(?m)^[.'].*\n|\\f(\(..|.)|\\(\(..|[&,/e]|(?=[- ]))")


def documents(transform: str, roots: list[Path], glob: str, rng: Random) -> Iterator[str]:
    """The texts that `transform` makes of the files that match `glob`, in random order."""
    root = roots[0]
    files = sorted(p for p in root.glob(glob) if p.is_file() and not p.is_symlink())
    if transform == "diff":
        yield from diffs(root, roots[1], rng)
    elif transform in PER_TREE:
        yield PER_TREE[transform](root, files, rng)
    else:
        for path in rng.sample(files, len(files)):
            yield PER_FILE[transform](path)


def read(path: Path) -> str:
    data = path.read_bytes()
    try:
        return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
    except UnicodeDecodeError:
        return ""


def paragraphs(path: Path) -> str:
    text = re.sub(r"(?s)<(head|script|style|pre|table|info)\b.*?</\1>", "", read(path))
    blocks = re.split(r"</(?:p|div|li|h\d)>", text)
    lines = (" ".join(html.unescape(re.sub(r"<[^>]*>", "", b)).split()) for b in blocks)
    return "".join(f"{line}\n" for line in lines if len(line) > 30)


def catalog(path: Path) -> str:
    """The translations in a gettext or MediaWiki catalogue."""
    try:
        if path.suffix == ".json":
            messages = json.loads(read(path))
        else:
            messages = vars(gettext.GNUTranslations(io.BytesIO(path.read_bytes())))["_catalog"]
    except (ValueError, IndexError):  # Some catalogues have a broken header.
        return ""
    texts = (text for key, text in messages.items() if key and isinstance(text, str))
    return "".join(f"{text}\n" for text in texts if len(text) > 12)


def word_bands(path: Path) -> list[list[str]]:
    """A wordfreq list, from the commonest words down. Its bands are a centibel apart."""
    bands: list[list[str]] = msgpack.unpackb(gzip.decompress(path.read_bytes()))[1:]
    return bands


def common_words(path: Path) -> str:
    """Sentences drawn from a wordfreq list."""
    rng, bands = Random(path.name), word_bands(path)
    words = [word for band in bands for word in band]
    odds = list(accumulate(10 ** (-i / 100) for i, band in enumerate(bands) for _ in band))
    space, comma, stop = ("", "，", "。") if re.search("_(zh|ja)", path.name) else (" ", ", ", ". ")
    comma = "、" if "_ja" in path.name else comma

    def clause() -> str:
        drawn = rng.choices(words, cum_weights=odds, k=rng.randint(3, 12))
        return space.join(w.title() if rng.random() < 0.04 else w for w in drawn)

    sentences = (comma.join(clause() for _ in range(rng.randint(1, 2))) for _ in range(4000))
    return "".join(
        s[0].upper() + s[1:] + rng.choice([stop, stop, stop.strip() + "\n"]) for s in sentences
    )


def emoji_chat(path: Path) -> str:
    """The file's own emoji, scattered among its own words."""
    text, rng = read(path), Random(path.name)
    faces, words = EMOJI.findall(text), re.findall(r"\b[a-z]{2,}\b", text)

    def line() -> str:
        parts = rng.choices(words, k=rng.randrange(8))
        place = rng.choice([0, len(parts), len(parts)])
        parts.insert(place, "".join(rng.choices(faces, k=rng.randint(1, 3))))
        return " ".join(parts) + "\n"

    return "".join(line() for _ in range(5000))


def reformat(path: Path, indents: list[int | str | None]) -> str:
    try:
        value = json.loads(read(path))
    except ValueError:
        return ""
    indent = Random(path.name).choice(indents)
    separators = (",", ":") if indent is None else None
    return json.dumps(value, indent=indent or None, separators=separators, ensure_ascii=False)


def numbered(path: Path) -> str:
    """A file as the read tools of various harnesses show it."""
    form = Random(path.name).choice(["{:6}\t{}", "{:6}\t{}", "{:6}→{}", "{}: {}", "{:05}| {}"])
    return "".join(form.format(*pair) for pair in enumerate(read(path).splitlines(True), 1))


def stamped(path: Path) -> str:
    """A file as a service or a CI runner would log it."""
    rng = Random(path.name)
    now = datetime.fromtimestamp(rng.randrange(15 * 10**8, 18 * 10**8), UTC)
    form = rng.choice(
        [
            "{0:%Y-%m-%dT%H:%M:%S.%f}{2}Z {3}",
            "{0:%Y-%m-%dT%H:%M:%S.%f}{2}Z [{1}] {3}",
            "{0:%Y-%m-%d %H:%M:%S},{2}{2}0 {1} {3}",
            "[{0:%H:%M:%S}] {1:5} {3}",
            "[\x1b[1;34m{1}\x1b[m] {3}",
            "[{1}] {3}",
        ]
    )
    lines = []
    for line in read(path).splitlines(True):
        now += timedelta(seconds=rng.expovariate(5))
        level = rng.choice(["INFO"] * 5 + ["DEBUG", "WARN", "WARNING", "ERROR"])
        lines.append(form.format(now, level, rng.randrange(10), line))
    return "".join(lines)


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from strings(child)


def said(path: Path) -> str:
    """The prompts, replies, arguments and results in a JSON Lines file, without signatures."""
    texts = strings([json.loads(line) for line in read(path).split("\n") if line])
    return "".join(f"{text}\n" for text in dict.fromkeys(texts) if len(text) > 80 and " " in text)


def tool(*command: str) -> Callable[[Path], str]:
    return lambda p: run(*command, f"{p.parent.name}/{p.name}", cwd=p.parents[1], check=False)


def diffs(old: Path, new: Path, rng: Random) -> list[str]:
    text = run("diff", "-ru", old.name, new.name, cwd=old.parent, check=False)
    parts = re.split(r"(?m)^(?=diff -ru )", text.replace(old.name, "a").replace(new.name, "b"))
    return rng.sample(parts, len(parts))


def paths(root: Path, files: list[Path], rng: Random) -> str:
    start = rng.choice(["./", "./", "", "/home/user/project/"])
    return "".join(f"{start}{path.relative_to(root)}\n" for path in files)


def tree(folder: Path, margin: str = "") -> Iterator[str]:
    entries = sorted(folder.iterdir())
    for entry in entries:
        branch, stem = ("└── ", "    ") if entry is entries[-1] else ("├── ", "│   ")
        yield f"{margin}{branch}{entry.name}\n"
        if entry.is_dir() and not entry.is_symlink():
            yield from tree(entry, margin + stem)


def digests(path: Path, rng: Random) -> str:
    data = path.read_bytes()
    sha256, sha1 = hashlib.sha256(data).hexdigest(), hashlib.sha1(data).hexdigest()
    name = str(uuid.uuid5(uuid.NAMESPACE_OID, sha256))
    return rng.choice([f"{sha256}  {path.name}\n", f"{name} {sha1}\n", f"{name}\n"])


PER_FILE: dict[str, Callable[[Path], str]] = {
    "raw": read,
    "crlf": lambda p: read(p).replace("\n", "\r\n"),
    "tabs": lambda p: re.sub(r"(?m)^(?:  )+", lambda m: "\t" * (len(m[0]) // 2), read(p)),
    "html": paragraphs,
    "man": lambda p: ROFF.sub("", read(p)),
    "catalog": catalog,
    "wordspace": lambda p: catalog(p).replace(" ", "\u1361"),  # As older Ethiopic is written.
    "nfd_words": lambda p: unicodedata.normalize("NFD", common_words(p)),
    "nfd": lambda p: unicodedata.normalize("NFD", catalog(p)),
    "ascii": lambda p: json.dumps(catalog(p).splitlines(), indent=2),
    "words": common_words,
    "chat": emoji_chat,
    "pretty": lambda p: reformat(p, [2, 2, 2, 2, 4, 1, "\t"]),
    "compact": lambda p: reformat(p, [None, None, None, 0]),
    "escaped": lambda p: json.dumps({"path": p.name, "content": read(p)}),
    "numbered": numbered,
    "stamped": stamped,
    "said": said,
    "reports": reports,
    "b64": lambda p: base64.b64encode(p.read_bytes()).decode(),
    "b64wrap": lambda p: base64.encodebytes(p.read_bytes()).decode(),
    "hex": lambda p: p.read_bytes().hex(),
    "HEX": lambda p: p.read_bytes().hex().upper(),
    "binary": lambda p: p.read_bytes().decode(errors="replace"),
    "od": tool("od", "-Ax", "-tx1z", "-N16384"),
    "od_c": tool("od", "-c", "-N16384"),
    "bytes": lambda p: repr(p.read_bytes()[:16384]),
    "overstruck": lambda p: overstruck(read(p), Random(p.name)),
    "boxed": lambda p: boxed(read(p), Random(p.name)),
    "sparse": lambda p: sparse(read(p), Random(p.name)),
    "hyphenated": lambda p: hyphenated(read(p)),
    "utf16": lambda p: utf16(read(p), Random(p.name)),
    "misread": lambda p: misread(catalog(p)),
    "padded": lambda p: padded(read(p), Random(p.name)),
    "upper": lambda p: catalog(p).upper(),
    "url": lambda p: quote(read(p)),
    "url_form": lambda p: quote_plus(read(p)),
    "url_catalog": lambda p: quote(catalog(p)),
    "grep": tool("grep", "-Hn", "-C1", "return"),
    "gcc": tool(*GCC),
    "gcc_color": tool(*GCC, "-fdiagnostics-color=always"),
}

PER_TREE: dict[str, Callable[[Path, list[Path], Random], str]] = {
    "paths": paths,
    "tree": lambda root, _files, _rng: "".join(tree(root)),
    "ls": lambda root, _files, _rng: run("ls", "-lR", cwd=root),
    "digests": lambda _root, files, rng: "".join(digests(p, rng) for p in files[:3000]),
}
