"""Runs a cell in a namespace, and words its traceback."""

from __future__ import annotations
import __future__

import _ast
import builtins
import io
import sys
from types import ModuleType

from process import ImportHook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Coroutine
    from types import CodeType
    from typing import Any

    Outcome = tuple[object, BaseException | None]

CO_COROUTINE = 0x80
LASTING_FLAGS = __future__.annotations.compiler_flag


class Namespace:
    """A `__main__` module of its own, so that `pickle` finds the classes that cells define."""

    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        self.variables = vars(self.module)
        self.variables["__builtins__"] = builtins
        self.flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def names(self, *, modules: bool = False) -> list[str]:
        """Those of the variables, or else of the imported modules."""
        return [
            name
            for name, value in self.variables.copy().items()
            if type(name) is str
            and name != "_"
            and not name.startswith("__")
            and issubclass(type(value), ModuleType) == modules
        ]


class Runner:
    """What all namespaces share: the numbering of cells, and one event loop."""

    def __init__(self) -> None:
        self.cells = 0
        self.loop: AbstractEventLoop | None = None
        # Tracebacks, warnings and `inspect` find a cell's lines in `linecache`.
        self.sources: dict[str, object] = {}
        ImportHook("linecache", self.share_sources).install()

    def share_sources(self, linecache: ModuleType) -> None:
        # From 3.13 on, Python would show its `-c` as the source of whatever `exec` runs.
        vars(linecache).get("_interactive_cache", {}).clear()
        linecache.cache.pop("<string>", None)
        linecache.cache.update(self.sources)
        self.sources = linecache.cache

    def run(self, source: str, namespace: Namespace) -> object:
        """Returns the value of the last expression."""
        self.cells += 1
        name, lines = f"<cell {self.cells}>", io.StringIO(source, newline=None).readlines()
        self.sources[name] = (len(source), None, lines, name)
        codes = compile_cell(lines, name, namespace)
        if any(code.co_flags & CO_COROUTINE for code in codes):
            return self.wait_for(evaluate(codes, namespace))
        value = None
        for code in codes:
            value = eval(code, namespace.variables)
        return value

    def wait_for(self, cell: Coroutine[Any, Any, Outcome]) -> object:
        import asyncio

        if self.loop is None or self.loop.is_closed():
            self.loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self.loop)
        task = self.loop.create_task(cell)
        try:
            value, error = self.loop.run_until_complete(task)
        except (KeyboardInterrupt, SystemExit) as stop:
            # The cell is still waiting. Cancelling it runs its clean-up, and finds its line.
            task.cancel()
            value, error = self.loop.run_until_complete(task)
            if isinstance(error, asyncio.CancelledError):
                error = stop.with_traceback(error.__traceback__)
        if error is not None:
            raise error
        return value


async def evaluate(codes: list[CodeType], namespace: Namespace) -> Outcome:
    """An error is returned, which keeps the event loop's frames out of its traceback."""
    value = None
    try:
        for code in codes:
            value = eval(code, namespace.variables)
            if code.co_flags & CO_COROUTINE:
                value = await value
    except BaseException as error:  # noqa: BLE001
        return None, error
    return value, None


def compile_cell(lines: list[str], name: str, namespace: Namespace) -> list[CodeType]:
    """The statements, and apart from them a last expression that is to be echoed."""

    def build(tree: Any, mode: str, flags: int = 0) -> Any:
        return compile(tree, name, mode, namespace.flags | flags, dont_inherit=True)

    try:
        tree = build("".join(lines), "exec", _ast.PyCF_ONLY_AST)
        last = tree.body.pop() if tree.body and is_echoed(tree.body[-1], lines) else None
        codes = []
        if tree.body:
            codes.append(build(tree, "exec"))
            namespace.flags |= codes[0].co_flags & LASTING_FLAGS
        if last is not None:
            codes.append(build(_ast.Expression(last.value), "eval"))
    except SyntaxError as error:
        # Errors that are found after parsing come without their line.
        if not error.text and error.lineno and error.lineno <= len(lines):
            error.text = lines[error.lineno - 1]
        raise
    return codes


def is_echoed(statement: _ast.stmt, lines: list[str]) -> bool:
    if not isinstance(statement, _ast.Expr):
        return False
    rest = lines[(statement.end_lineno or 0) - 1].encode()[statement.end_col_offset :]
    return not rest.lstrip().startswith(b";")


def traceback_of(error: BaseException) -> str:
    """As Python words it, without the worker's own frames."""
    import traceback

    sys.last_type, sys.last_value = type(error), error
    sys.last_traceback = error.__traceback__
    whole = traceback.TracebackException.from_exception(error)
    parts = [whole]
    while parts:
        part = parts.pop()
        part.stack[:] = [at for at in part.stack if not at.filename.startswith("<kernel ")]
        linked = [part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or ())]
        parts += [other for other in linked if other is not None]
    return "".join(whole.format())


def message_of(error: BaseException) -> str:
    """For when a traceback is beyond reach: it takes memory, and descriptors for its imports."""
    return f"{type(error).__name__}: {error}\n"
