"""The worker as a process: its pipes, its signals and its life span."""

from __future__ import annotations

import fcntl
import io
import os
import select
import signal
import sys
import time

# `typing` takes milliseconds to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import TypeVar

    A = TypeVar("A")
    T = TypeVar("T")

GREETING = b"\xffhayloft-kernel-1"
# A write of up to PIPE_BUF is never mixed with what threads and children print.
PIECE = min(select.PIPE_BUF, 4096) - len(GREETING) - 3
# Above the numbers that a cell might close or write to by mistake.
PRIVATE_DESCRIPTORS = 100
SECONDS_TO_EXIT = 0.5


class Channel:
    """Requests come in as lines. Frames go out amid the output, behind a random marker."""

    def __init__(self) -> None:
        self.requests = os.fdopen(private_copy(0), "rb")
        self.output = private_copy(1)
        self.marker = GREETING

    def greet(self) -> None:
        marker = b"\xff" + os.urandom(8).hex().encode()
        self.frame(b"H", marker)
        self.marker = marker

    def send(self, kind: bytes, payload: bytes) -> None:
        for at in range(0, len(payload), PIECE):
            self.frame(kind, payload[at : at + PIECE])

    def finish(self, report: bytes) -> None:
        self.send(b"R", report[:-PIECE])
        self.frame(b"D", report[-PIECE:])

    def frame(self, kind: bytes, payload: bytes = b"") -> None:
        data = self.marker + kind + len(payload).to_bytes(2, "big") + payload
        while data:
            try:
                data = data[os.write(self.output, data) :]
            except BlockingIOError:
                # Any child can make the pipe non-blocking for all who share it.
                os.set_blocking(self.output, True)


def private_copy(descriptor: int) -> int:
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, PRIVATE_DESCRIPTORS)


class Unclosable(io.FileIO):
    """Loggers hold on to `sys.stdout` and `sys.stderr`, so these outlast `close`."""

    def close(self) -> None:
        pass


class Streams:
    """Standard input is empty, and both outputs go to the host unbuffered."""

    def __init__(self, output: int) -> None:
        null = os.open(os.devnull, os.O_RDONLY)
        self.sources = (private_copy(null), output, output)
        os.close(null)
        self.files = [standard_file(descriptor) for descriptor in range(3)]
        self.restore()

    def restore(self) -> None:
        """Undoes a cell's redirections, which would hide the output of later ones."""
        for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
            flush(getattr(sys, name, None))
            if not flush(self.files[descriptor]):
                # A cell has detached it.
                os.dup2(self.sources[descriptor], descriptor)
                self.files[descriptor] = standard_file(descriptor)
            setattr(sys, name, self.files[descriptor])
            setattr(sys, f"__{name}__", self.files[descriptor])
            # Last, since dropping a cell's own file may have closed the descriptor.
            os.dup2(self.sources[descriptor], descriptor)
        os.set_blocking(1, True)


def standard_file(descriptor: int) -> io.TextIOWrapper:
    raw = Unclosable(descriptor, "w" if descriptor else "r", closefd=False)
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)


def flush(file: object) -> bool:
    try:
        file.flush()  # type: ignore[attr-defined]
    except Exception:  # noqa: BLE001 - a cell can put anything in its place
        return False
    return True


class Interrupts:
    """SIGINT stops a cell's code, and never the worker's own."""

    def __init__(self) -> None:
        self.allowed = False
        self.restore()

    def restore(self) -> None:
        self.allowed = False
        signal.signal(signal.SIGINT, self.handle)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    def handle(self, _signal: int, _frame: object) -> None:
        if self.allowed:
            raise KeyboardInterrupt

    def during(self, work: Callable[[A], T], argument: A) -> T:
        try:
            self.allowed = True
            return work(argument)
        finally:
            self.allowed = False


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


class ForkByDefault:
    """An import hook for `multiprocessing`, which on Linux stopped forking in Python 3.14.

    Only a forked child has the functions that cells define.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "multiprocessing":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.loader is None:
            return None
        load = spec.loader.exec_module

        def load_and_choose(module: ModuleType) -> None:
            load(module)
            # `set_start_method` would keep a cell from making its own choice.
            module.context._default_context._default_context = module.get_context("fork")

        spec.loader.exec_module = load_and_choose  # type: ignore[method-assign]
        return spec


def prepare_for_cells() -> None:
    leave_terminal()
    sys.argv = [""]
    os.environ.setdefault("PYTHONUNBUFFERED", "1")
    if sys.platform == "linux" and sys.version_info >= (3, 14):
        sys.meta_path.insert(0, ForkByDefault())
