"""Loads the worker's modules from their source. An older Python must be able to parse this."""

import builtins
import sys

OLDEST = (3, 9)
MODULES = ("streams", "process", "sample", "cell", "worker")


def boot(sources: "list[bytes]") -> None:
    if sys.version_info < OLDEST:
        sys.exit("Python 3.9 or later is needed, and this is " + sys.version.split()[0])
    put_standard_library_first()
    for name, source in zip(MODULES, sources):
        module = sys.modules[name] = type(sys)(name)
        # A copy, which a cell that patches a built-in does not reach.
        vars(module)["__builtins__"] = dict(vars(builtins))
        exec(compile(source, "<kernel " + name + ">", "exec"), vars(module))  # noqa: S102
    # Cells may have modules of their own by these names.
    loaded = [sys.modules.pop(name) for name in MODULES]
    loaded[-1].serve()


def put_standard_library_first() -> None:
    """A `json.py` or a `token.py` in the working directory must not break the worker."""
    if sys.path[:1] == [""]:
        del sys.path[0]
        packages = (at for at, path in enumerate(sys.path) if path.endswith("-packages"))
        sys.path.insert(next(packages, len(sys.path)), "")
