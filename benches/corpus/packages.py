"""Fetches published packages, without running their code."""

import os
import random
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

WORK = Path(__file__).resolve().parents[1] / "target" / "corpus"
WHEEL = ["--no-deps", "--only-binary=:all:", "--platform=manylinux2014_x86_64"]


def run(*command: str | Path, cwd: Path, check: bool = True) -> str:
    """What a command prints, in a fixed locale and time zone."""
    env = os.environ | {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
    done = subprocess.run(command, cwd=cwd, env=env, check=False, capture_output=True)
    printed = (done.stdout + done.stderr).decode(errors="ignore")
    if check and done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{printed}")
    return printed


def unversioned(spec: str) -> str:
    """`npm:@scope/name@1.2` without its version."""
    return re.sub(r"@\d.*", "", spec)


def unpack(spec: str) -> Path:
    """The files of `deb:NAME`, or of `pip:`, `npm:` or `crate:NAME@VERSION`."""
    root = WORK / "packages" / re.sub(r"[^\w.-]", "_", spec)
    if not root.exists():
        work = root.with_name(root.name + ".part")
        shutil.rmtree(work, ignore_errors=True)
        (tree := work / "tree").mkdir(parents=True)
        download(spec, work, tree)
        fix_times(tree)
        tree.rename(root)
        shutil.rmtree(work)
    return root


def download(spec: str, work: Path, tree: Path) -> None:
    kind, package = spec.split(":", 1)
    if kind == "deb":  # Unpinned: a Debian release keeps only its current version.
        run("apt-get", "download", package, cwd=work)
        run("dpkg-deb", "-x", next(work.glob("*.deb")), tree, cwd=work)
    elif kind == "pip":
        pip = [sys.executable, "-m", "pip", "download", "--python-version=3.11"]
        run(*pip, *WHEEL, package.replace("@", "=="), cwd=work)
        zipfile.ZipFile(next(work.glob("*.whl"))).extractall(tree)
    elif kind == "npm":
        run("npm", "pack", "--ignore-scripts", package, cwd=work)
        untar(next(work.glob("*.tgz")), tree)
    elif kind == "crate":
        run("cargo", "info", package, cwd=Path(work.anchor))  # Outside any workspace.
        home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
        untar(next(home.glob(f"registry/cache/*/{package.replace('@', '-')}.crate")), tree)
    else:
        raise ValueError(f"unknown kind of package: {spec}")


def untar(archive: Path, tree: Path) -> None:
    run("tar", "xzf", archive, "--strip-components=1", "--no-same-owner", cwd=tree)


def fix_times(tree: Path) -> None:
    """Makes listings repeat."""
    for path in tree.rglob("*"):
        stamp = random.Random(str(path.parent.relative_to(tree))).randrange(15 * 10**8, 17 * 10**8)
        os.utime(path, (stamp, stamp), follow_symlinks=False)
