"""The standard streams that cells see, which hold nothing back and lose nothing."""

from __future__ import annotations

import fcntl
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# Above the numbers that a cell might close or write to by mistake.
PRIVATE_DESCRIPTORS = 100

write_some = io.FileIO.write


def private_copy(descriptor: int) -> int:
    return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, PRIVATE_DESCRIPTORS)


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            # Any child can make the pipe non-blocking for all who share it.
            os.set_blocking(descriptor, True)


class StandardFile(io.FileIO):
    def write(self, data: ReadableBuffer, /) -> int:
        """A signal can cut a write short, and the text layer above would drop the rest."""
        size = len(data) if type(data) is bytes else memoryview(data).nbytes
        written = write_some(self, data)
        if written != size:
            write_all(self.fileno(), memoryview(data).tobytes()[written:])
        return size

    def close(self) -> None:
        """Loggers hold on to `sys.stdout` and `sys.stderr`, so these outlast it."""


class Streams:
    """Standard input is empty, and both outputs go to the host unbuffered."""

    def __init__(self, output: int) -> None:
        null = os.open(os.devnull, os.O_RDONLY)
        self.sources = (private_copy(null), output, output)
        os.close(null)
        self.files = [standard_file(descriptor) for descriptor in range(3)]
        self.restore()

    def restore(self) -> None:
        """Undoes a cell's redirections and settings, which would hide the output of later ones."""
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
        for file in self.files[1:]:
            configure(file)
        os.set_blocking(1, True)


def standard_file(descriptor: int) -> io.TextIOWrapper:
    raw = StandardFile(descriptor, "w" if descriptor else "r", closefd=False)
    return configure(io.TextIOWrapper(raw, "utf-8"))


def configure(file: io.TextIOWrapper) -> io.TextIOWrapper:
    if (file.encoding, file.errors, file.write_through) != ("utf-8", "backslashreplace", True):
        file.reconfigure(encoding="utf-8", errors="backslashreplace", write_through=True)
    return file


def flush(file: object) -> bool:
    try:
        file.flush()  # type: ignore[attr-defined]
    except Exception:  # noqa: BLE001 - a cell can put anything in its place
        return False
    return True
