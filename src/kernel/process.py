"""The worker as a process: its pipes, its signals and its life span."""

from __future__ import annotations

import fcntl
import os
import select
import sys
import time

from streams import private_copy, write_all

# Here and elsewhere, the start is kept short by not importing `typing`, `enum` or `re`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import FrameType, ModuleType
    from typing import TypeVar

    A = TypeVar("A")
    T = TypeVar("T")
else:
    import _signal as signal

GREETING = b"\xffhayloft-kernel-1"
# A write of up to PIPE_BUF is never mixed with what threads and children print.
PIECE = min(select.PIPE_BUF, 4096) - len(GREETING) - 3
SECONDS_TO_EXIT = 0.5


class Channel:
    """Requests come in, and frames go out amid the output behind a random marker."""

    def __init__(self) -> None:
        self.requests = os.fdopen(private_copy(0), "rb")
        self.output = private_copy(1)
        self.marker = GREETING

    def greet(self) -> None:
        marker = b"\xff" + os.urandom(8).hex().encode()
        self.frame(b"H", marker)
        self.marker = marker

    def receive(self) -> list[str]:
        """A line has the length of each field, and the fields follow. Empty at the end."""
        sizes = self.requests.readline().split()
        return [self.requests.read(int(size)).decode() for size in sizes]

    def send(self, kind: bytes, payload: bytes) -> None:
        for at in range(0, len(payload), PIECE):
            self.frame(kind, payload[at : at + PIECE])

    def finish(self, report: bytes) -> None:
        self.send(b"R", report[:-PIECE])
        self.frame(b"D", report[-PIECE:])

    def frame(self, kind: bytes, payload: bytes = b"") -> None:
        write_all(self.output, self.marker + kind + len(payload).to_bytes(2, "big") + payload)


class Signals:
    """Signals may break off a cell's code, and never the worker's own."""

    def __init__(self, report: Callable[[BaseException], object]) -> None:
        self.report = report
        self.in_cell = False
        self.reclaim()

    def during(self, work: Callable[[A], T], argument: A) -> T:
        try:
            self.in_cell = True
            return work(argument)
        finally:
            self.in_cell = False
            self.reclaim()

    def interrupt(self, _number: int, _frame: object) -> None:
        if self.in_cell:
            raise KeyboardInterrupt

    def reclaim(self) -> None:
        signal.signal(signal.SIGINT, self.interrupt)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        for number in range(1, signal.NSIG):
            handler = signal.getsignal(number)
            if callable(handler) and number != signal.SIGINT and type(handler) is not Shield:
                signal.signal(number, Shield(self, handler))


class Shield:
    """A cell's signal handler. An alarm that goes off between cells is printed, and not raised."""

    def __init__(
        self, signals: Signals, handler: Callable[[int, FrameType | None], object]
    ) -> None:
        self.signals, self.handler = signals, handler

    def __call__(self, number: int, frame: FrameType | None) -> None:
        try:
            self.handler(number, frame)
        except BaseException as error:
            if self.signals.in_cell:
                raise
            self.signals.report(error)


def die_with_host() -> None:
    """Starts a watchdog. It is a process, since a loop in C keeps every thread from running."""
    # A group that the worker does not lead may hold processes that are not its own.
    victim = -os.getpid() if os.getpgrp() == os.getpid() else os.getpid()
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        # As a grandchild, it is hidden from a cell that waits for all its children.
        if not os.fork():
            watch(victim)
    finally:
        os._exit(0)


def watch(victim: int) -> None:
    """Waits for standard input to lose its writer, and lets an idle worker exit by itself."""
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    os.closerange(1, 3)
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    while not hang_up.poll(1000):
        pass
    time.sleep(SECONDS_TO_EXIT)
    os.kill(victim, signal.SIGKILL)


def leave_terminal() -> None:
    """A password prompt then fails at once, where it would stop the whole process group."""
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            import termios

            fcntl.ioctl(terminal, termios.TIOCNOTTY)
    except (OSError, AttributeError):
        pass


class ImportHook:
    """Acts on a module of the standard library once something has imported it."""

    def __init__(self, name: str, act: Callable[[ModuleType], None]) -> None:
        self.name, self.act = name, act

    def install(self) -> None:
        if self.name in sys.modules:
            self.act(sys.modules[self.name])
        else:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != self.name:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name)
        if spec is None or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_act(module: ModuleType) -> None:
            load(module)
            self.act(module)

        spec.loader.exec_module = load_and_act  # type: ignore[method-assign]
        return spec


def fork_by_default(multiprocessing: ModuleType) -> None:
    """As on Linux before Python 3.14. Only a forked child has the functions that cells define."""
    # `set_start_method` would keep a cell from making its own choice.
    multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")


def let_interrupts_through_system() -> None:
    """C's `system` ignores an interrupt while it waits, so the cell would go on to its next line."""
    run = os.system

    def system(command: str) -> int:
        status = run(command)
        if os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGINT:
            os.kill(os.getpid(), signal.SIGINT)
        return status

    # So that it can still be pickled, as for a pool.
    system.__module__, system.__qualname__, system.__doc__ = "os", "system", run.__doc__
    os.system = system  # type: ignore[assignment]


def prepare_for_cells() -> None:
    leave_terminal()
    let_interrupts_through_system()
    sys.argv = [""]
    os.environ.setdefault("PYTHONUNBUFFERED", "1")
    if sys.platform == "linux" and sys.version_info >= (3, 14):
        ImportHook("multiprocessing", fork_by_default).install()
