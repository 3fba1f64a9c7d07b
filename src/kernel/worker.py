"""The worker's loop: one request in, and one report out after all that it printed."""

from __future__ import annotations

import gc
import os
import sys
from json import JSONEncoder, loads
from keyword import iskeyword

from cell import Namespace, Runner, message_of, traceback_of
from process import Channel, Interrupts, Streams, die_with_host, prepare_for_cells
from sample import escaped, sample, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Fields = dict[str, Any]

MAX_LISTED = 200
MAX_REMEMBERED = 12
MAX_NAME = 60
ROOM_PER_VARIABLE = 100

encode = JSONEncoder(check_circular=False, separators=(",", ":")).encode


class Worker:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.pid = os.getpid()
        self.streams = Streams(channel.output)
        self.interrupts = Interrupts()
        self.runner = Runner()
        self.namespaces: dict[str, Namespace] = {}

    def next_request(self) -> bytes:
        while True:
            try:
                self.channel.requests.peek(1)
                break
            except BaseException as error:
                # An alarm that a cell has set may go off between cells.
                if not raised_by_cell(error):
                    raise
                os.write(self.channel.output, self.describe(error))
        return self.channel.requests.readline()

    def answer(self, request: Fields) -> None:
        failure = None
        try:
            report = self.interrupts.during(self.perform, request)
        except BaseException as error:  # noqa: BLE001
            failure, report = error, {"raised": not is_clean_exit(error)}
        if os.getpid() != self.pid:
            self.end_fork(failure)
        self.interrupts.restore()
        self.streams.restore()
        if failure is not None:
            self.channel.send(b"T", self.describe(failure))
        namespace = self.namespaces.get(request["namespace"])
        names = namespace.names() if namespace else []
        report["names"] = [shortened(name) for name in names[-MAX_REMEMBERED:]]
        report["count"] = len(names)
        self.channel.finish(encode(report).encode())

    def perform(self, request: Fields) -> Fields:
        # The host holds back an interrupt until it has seen this.
        self.channel.frame(b"S")
        if request["action"] == "reset":
            return self.reset(request["namespace"])
        namespace = self.namespaces.get(request["namespace"])
        if namespace is None:
            namespace = self.namespaces[request["namespace"]] = Namespace()
        sys.modules["__main__"] = namespace.module
        if request["action"] == "variables":
            return list_variables(namespace)
        if request["action"] == "set":
            return assign(namespace, request["name"], request["json"])
        value = self.runner.run(request["code"], namespace)
        if value is None:
            return {}
        namespace.variables["_"] = value
        return {"value": sample(value, request["room"])}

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
                return escaped(self.interrupts.during(wording, error)).encode()
            except BaseException:  # noqa: BLE001, S112
                continue
        return escaped(type_name(error)).encode()

    def end_fork(self, failure: BaseException | None) -> None:
        """A forked child that reaches the end of the cell exits as a script would."""
        code = 0
        try:
            if isinstance(failure, SystemExit) and isinstance(failure.code, int):
                code = failure.code & 0xFF
            elif failure is not None and not is_clean_exit(failure):
                code = 1
                os.write(2, self.describe(failure))
        finally:
            os._exit(code)


def is_clean_exit(error: BaseException) -> bool:
    if not isinstance(error, SystemExit):
        return False
    return error.code is None or (isinstance(error.code, int) and error.code == 0)


def raised_by_cell(error: BaseException) -> bool:
    """Whether a signal handler raised it, and not the read that it broke off."""
    trace = error.__traceback__
    return isinstance(error, KeyboardInterrupt) or bool(trace and trace.tb_next)


def list_variables(namespace: Namespace) -> Fields:
    names = namespace.names() + namespace.names(modules=True)
    listed = [
        [shortened(name), sample(namespace.variables.get(name), ROOM_PER_VARIABLE)]
        for name in names[:MAX_LISTED]
    ]
    return {"variables": listed, "unlisted": len(names) - len(listed)}


def assign(namespace: Namespace, name: str, json: str) -> Fields:
    if not name.isidentifier() or iskeyword(name):
        raise ValueError(f"{name!r} cannot be the name of a variable")
    if not name.isascii():
        from unicodedata import normalize

        # As the parser does to the names in a cell.
        name = normalize("NFKC", name)
    namespace.variables[name] = loads(json)
    return {}


def shortened(name: str) -> str:
    return escaped(name if len(name) <= MAX_NAME else name[:MAX_NAME] + "…")


def serve() -> None:
    die_with_host()
    channel = Channel()
    prepare_for_cells()
    worker = Worker(channel)
    channel.greet()
    while line := worker.next_request():
        worker.answer(loads(line))
