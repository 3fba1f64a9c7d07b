"""Builds the corpus that the lists in `sources/` describe, under `benches/target/corpus`.

Each source becomes `SPLIT/CATEGORY/KEY.json`, a list of pieces with their reference tokens.
A source that is already built is kept.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random

from packages import WORK, unpack, unversioned
from references import token_lengths
from repeats import DRAWS, every_pattern, runs_of
from synthetic import GENERATORS, every_unit
from transforms import documents

MIN_PIECE, MAX_PIECE = 200, 32_768
RECORDED = "HAYLOFT_DATA"
LISTS = {"units": every_unit, "patterns": every_pattern}
NON_LATIN = {"zh", "ja", "ko", "ru", "ar", "hi", "th", "el", "am"}


@dataclass(frozen=True)
class Source:
    split: str
    category: str
    kilobytes: int
    transform: str
    packages: str
    glob: str

    @property
    def path(self) -> Path:
        key = hashlib.sha256(repr(self).encode()).hexdigest()[:12]
        return WORK / self.split / self.category / f"{key}.json"


def read_sources() -> Iterator[Source]:
    category, files = "", sorted(Path(__file__).with_name("sources").glob("*.txt"))
    for line in "".join(file.read_text() for file in files).splitlines():
        match line.partition("#")[0].split():
            case []:
                pass
            case [heading]:
                category = heading.strip("[]")
            case [split, kilobytes, transform, packages, *globs] if globs:
                for glob in globs:
                    yield Source(split, category, int(kilobytes), transform, packages, glob)
            case _:
                raise ValueError(f"not a source: {line}")


def check_splits_are_apart(sources: list[Source]) -> None:
    splits: dict[str, str] = {}
    for source in sources:
        for name in map(unversioned, source.packages.split(",")):
            if ":" in name and splits.setdefault(name, source.split) != source.split:
                raise ValueError(f"{name} is in both {splits[name]} and {source.split}")


def pieces(source: Source, rng: Random) -> Iterator[str]:
    if source.transform in LISTS:
        yield from LISTS[source.transform](rng)
        return
    if source.transform in DRAWS:
        yield from runs_of(DRAWS[source.transform], source.split, rng)
    if source.packages == "synthetic":
        yield from (GENERATORS[source.transform](rng) for _ in count())
    if source.packages == "recorded":
        roots = [Path(os.environ[RECORDED])]
    else:
        roots = [unpack(spec) for spec in source.packages.split(",")]
    leftovers: list[str] = []
    for text in documents(source.transform, roots, source.glob, rng):
        if source.category in NON_LATIN:  # Drop the lines that were left untranslated.
            text = "".join(s for s in text.splitlines(True) if len(s.encode()) > 1.3 * len(s))
        cuts = cut(text, max(source.kilobytes * 250, 2_000), rng)
        yield from cuts[:4]  # A few from every file before more from any.
        leftovers += cuts[4:]
    yield from rng.sample(leftovers, len(leftovers))


def cut(text: str, largest: int, rng: Random) -> list[str]:
    """Cuts at line ends where there are any. Sizes lean small, where estimates are hardest."""
    data, start, cuts = text.encode(errors="ignore"), 0, []
    while start < len(data):
        end = start + min(largest, int(MIN_PIECE * (MAX_PIECE / MIN_PIECE) ** rng.random() ** 2))
        end = data.rfind(b"\n", start + MIN_PIECE, end) + 1 or end
        cuts.append(data[start:end].decode(errors="ignore"))
        start = end
    return rng.sample(cuts, len(cuts))


def fill(candidates: Iterable[str], room: int) -> list[str]:
    kept: dict[str, None] = {}
    for piece in candidates:
        if MIN_PIECE <= (size := len(piece.encode())) and piece not in kept:
            kept[piece], room = None, room - size
        if room <= 0:
            break
    return list(kept)


def snippet(piece: str, rng: Random) -> str:
    """A text below the smallest piece, from the start of a line."""
    rest = piece.split("\n", rng.randrange(3))[-1] or piece
    return rest.encode()[: int(4 * (MIN_PIECE / 4) ** rng.random())].decode(errors="ignore")


def build(source: Source) -> None:
    rng = Random(repr(source))
    texts = fill(pieces(source, rng), source.kilobytes * 1000)
    if not texts:
        raise ValueError(f"no text in {source}")
    texts += [snippet(text, rng) for text in islice(texts, 0, None, 2)]
    source.path.parent.mkdir(parents=True, exist_ok=True)
    labelled = [{"text": text, "tokens": token_lengths(text)} for text in texts]
    draft = source.path.with_suffix(".part")
    draft.write_text(json.dumps(labelled, ensure_ascii=False, separators=(",", ":")), "utf-8")
    draft.rename(source.path)


def main() -> None:
    sources = list(read_sources())
    check_splits_are_apart(sources)
    if RECORDED not in os.environ:
        print(f"{RECORDED} is not set, so recorded sessions are not measured", file=sys.stderr)
        sources = [source for source in sources if source.packages != "recorded"]
    for stale in set(WORK.glob("[!p]*/*/*.json")) - {source.path for source in sources}:
        stale.unlink()
    for source in sources:
        if not source.path.exists():
            print(source, file=sys.stderr)
            build(source)


if __name__ == "__main__":
    main()
