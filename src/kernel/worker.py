"""The worker's loop: one request in, and one report out after all that it printed."""

from __future__ import annotations

import gc
import os
import sys
from _json import encode_basestring_ascii, make_encoder

from cell import Namespace, Runner, message_of, traceback_of
from process import Channel, Signals, die_with_host, prepare_for_cells
from sample import escaped, sample, type_name
from streams import Streams, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fields = dict[str, Any]

MAX_LISTED = 200
MAX_REMEMBERED = 12
MAX_NAME = 60
ROOM_PER_VARIABLE = 100

# What `json.dumps` calls, without the import of `re`.
encode = make_encoder(None, repr, encode_basestring_ascii, None, ":", ",", False, False, False)


class Worker:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.pid = os.getpid()
        self.streams = Streams(channel.output)
        self.signals = Signals(self.print_error)
        self.runner = Runner()
        self.namespaces: dict[str, Namespace] = {}

    def answer(self, request: list[str]) -> None:
        failure = None
        try:
            report = self.signals.during(self.perform, request)
        except BaseException as error:  # noqa: BLE001
            failure, report = error, {"raised": not is_clean_exit(error)}
        if os.getpid() != self.pid:
            self.end_fork(failure)
        self.streams.restore()
        if failure is not None:
            self.channel.send(b"T", self.describe(failure))
        namespace = self.namespaces.get(request[0])
        names = namespace.names() if namespace else []
        report["names"] = [shortened(name) for name in names[-MAX_REMEMBERED:]]
        report["count"] = len(names)
        self.channel.finish("".join(encode(report, 0)).encode())

    def perform(self, request: list[str]) -> Fields:
        # The host holds back an interrupt until it has seen this.
        self.channel.frame(b"S")
        name, action, *arguments = request
        if action == "reset":
            return self.reset(name)
        if name not in self.namespaces:
            self.namespaces[name] = Namespace()
        namespace = self.namespaces[name]
        sys.modules["__main__"] = namespace.module
        if action == "variables":
            return list_variables(namespace)
        if action == "set":
            return assign(namespace, *arguments)
        code, room = arguments
        value = self.runner.run(code, namespace)
        if value is None:
            return {}
        namespace.variables["_"] = value
        return {"value": sample(value, int(room))}

    def reset(self, name: str) -> Fields:
        if namespace := self.namespaces.pop(name, None):
            namespace.variables.clear()
        # The last traceback holds on to its frames' variables.
        sys.last_type = sys.last_value = sys.last_traceback = None
        gc.collect()
        return {}

    def describe(self, error: BaseException) -> bytes:
        if is_clean_exit(error):
            return b"SystemExit: 0\n"
        for wording in (traceback_of, message_of):
            try:
                # An exception's `__str__` is a cell's code too.
                return escaped(self.signals.during(wording, error)).encode()
            except BaseException:  # noqa: BLE001, S112
                continue
        return escaped(type_name(error)).encode()

    def print_error(self, error: BaseException) -> None:
        write_all(self.channel.output, self.describe(error))

    def end_fork(self, failure: BaseException | None) -> None:
        """A forked child that reaches the end of the cell exits as a script would."""
        code = 0
        try:
            if isinstance(failure, SystemExit) and isinstance(failure.code, int):
                code = failure.code & 0xFF
            elif failure is not None and not is_clean_exit(failure):
                code = 1
                self.print_error(failure)
        finally:
            os._exit(code)


def is_clean_exit(error: BaseException) -> bool:
    if not isinstance(error, SystemExit):
        return False
    return error.code is None or (isinstance(error.code, int) and error.code == 0)


def list_variables(namespace: Namespace) -> Fields:
    names = namespace.names() + namespace.names(modules=True)
    listed = [
        [shortened(name), sample(namespace.variables.get(name), ROOM_PER_VARIABLE)]
        for name in names[:MAX_LISTED]
    ]
    return {"variables": listed, "unlisted": len(names) - len(listed)}


def assign(namespace: Namespace, name: str, json: str) -> Fields:
    from json import loads
    from keyword import iskeyword
    from unicodedata import normalize

    if not name.isidentifier() or iskeyword(name):
        raise ValueError(f"{name!r} cannot be the name of a variable")
    # As the parser does to the names in a cell.
    namespace.variables[normalize("NFKC", name)] = loads(json)
    return {}


def shortened(name: str) -> str:
    return escaped(name if len(name) <= MAX_NAME else name[:MAX_NAME] + "…")


def serve() -> None:
    die_with_host()
    channel = Channel()
    prepare_for_cells()
    worker = Worker(channel)
    channel.greet()
    while request := channel.receive():
        worker.answer(request)
