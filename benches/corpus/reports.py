"""Stack traces, test results and build logs, filled with the names in a source file."""

import re
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from packages import WORK

FUNCTION = re.compile(r"\b(?:def|fn|function|void|boolean|int|String) (\w+)")
FORMS = {
    ".py": [
        '  File "/usr/lib/python3.11/site-packages/{path}", line {line}, in {name}\n    {code}',
        "{path}::{name} {verdict:<{pad}} [{small:3}%]",
        "{path}::{name} \x1b[32m{verdict}\x1b[0m\x1b[32m{blank:{pad}}[{small:3}%]\x1b[0m",
        "{blank:_<{pad}} {name} {blank:_<{pad}}\n\n>       {code}\nE       AssertionError\n",
        "{blank:=<{pad}} {line} passed, {small} warnings in {time:.2f}s {blank:=<{pad}}",
        "Collecting {word}>={version}\n  Downloading {word}-{version}-py3-none-any.whl ({line} kB)",
        "   {blank:━<{pad}} {time:.1f}/{line}.0 kB {time:.1f} MB/s eta 0:00:{small:02}",
    ],
    ".java": [
        "\tat {dotted}.{name}({file}:{line})",
        "    at org.{dotted}.{name} ({file}:{line})",
        (
            "[INFO] Running {dotted}Test\n[INFO] Tests run: {small}, Failures: 0, Errors: 0, "
            "Skipped: 0, Time elapsed: {time:.3f} s - in {dotted}Test"
        ),
        "[WARNING] /home/runner/work/{word}/src/main/java/{path}:[{line},{small}] {code}",
        (
            "[INFO] Downloaded from central: https://example.org/maven2/org/apache/maven/{word}/"
            "{version}/{word}-{version}.pom ({small} kB at {line} kB/s)"
        ),
        "[INFO] --- maven-{word}-plugin:{version}:{name} (default) @ {word} ---\n[INFO] {blank:-<72}",
        "Progress ({small}): {small}/{line} kB | {time:.1f}/{small} kB",
        "> Task :{word}:{name} UP-TO-DATE",
    ],
    ".rs": [
        "test {scoped}::{name} ... ok",
        "   Compiling {word} v{version}",
        "\x1b[1m\x1b[92m   Compiling\x1b[0m {word} v{version}",
        "  {small:2}: {scoped}::{name}\n             at ./{path}:{line}:{small}",
        (
            "warning: unused variable: `{name}`\n   --> {path}:{line}:{small}\n    |\n"
            "{line:3} |     {code}\n    |     {blank:^<{small}}\n"
        ),
    ],
    ".js": [
        "    at {name} (/app/{path}:{line}:{small})",
        "  ✓ {word} {name} ({time:.3f}ms)",
        "{path}({line},{small}): error TS2{line:03}: Property '{name}' does not exist on type '{word}'.",
        '{{"time":"{now:%FT%T}.{line:03}Z","level":"info","msg":"{name}","ms":{time:.2f}}}',
    ],
}


def reports(path: Path) -> str:
    """A line or a few for each function in the file, all in one tool's form."""
    source, rng = path.read_text(errors="ignore"), Random(path.name)
    form = rng.choice(FORMS[path.suffix])
    codes = [line.strip() for line in source.splitlines() if 10 < len(line.strip()) < 100]
    words = re.findall(r"\b[a-z]{4,12}\b", source)
    below_package = path.relative_to(WORK / "packages").parts[1:]
    parts = [*below_package[-rng.randint(2, 6) : -1], path.stem]
    now = datetime.fromtimestamp(rng.randrange(15 * 10**8, 18 * 10**8), UTC)
    stamp = rng.choice(["", "", f"{now:%FT%T}.{{:07}}Z "])

    def report(name: str) -> str:
        text = form.format(
            name=name,
            path="/".join(parts) + path.suffix,
            dotted=".".join(parts),
            scoped="::".join(parts),
            file=path.name,
            code=rng.choice(codes),
            word=rng.choice(words),
            verdict=rng.choice(["PASSED"] * 8 + ["FAILED", "SKIPPED"]),
            version=f"{rng.randrange(4)}.{rng.randrange(20)}.{rng.randrange(12)}",
            line=rng.randrange(1, 999),
            small=rng.randrange(1, 60),
            pad=rng.randrange(8, 40),
            time=rng.expovariate(0.3),
            now=now,
            blank="",
        )
        return "".join(f"{stamp.format(rng.randrange(10**7))}{line}\n" for line in text.split("\n"))

    return "".join(map(report, FUNCTION.findall(source))) if codes and words else ""
