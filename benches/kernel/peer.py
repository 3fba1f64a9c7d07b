"""Times ipykernel through its own client, on the orders of the `kernel` benchmark.

Each line of input is `start`, a cell or `stop`. Each answer is the seconds that it took.
"""

import sys
import time

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager


def start(manager: KernelManager) -> tuple[BlockingKernelClient, float]:
    began = time.perf_counter()
    manager.start_kernel(extra_arguments=["--log-level=ERROR"])
    client = manager.blocking_client()
    client.start_channels()
    # A request waits in its socket, so the polling of `wait_for_ready` need not be timed.
    client.execute("n = 0", reply=True, timeout=60)
    seconds = time.perf_counter() - began
    client.wait_for_ready(timeout=60)
    return client, seconds


def run(client: BlockingKernelClient, cell: str) -> float:
    began = time.perf_counter()
    reply = client.execute_interactive(cell, output_hook=lambda _: None, timeout=60)
    if reply["content"]["status"] != "ok":
        sys.exit(f"ipykernel failed on {cell!r}")
    return time.perf_counter() - began


def main() -> None:
    for _ in sys.stdin:
        manager = KernelManager()
        client, seconds = start(manager)
        print(seconds, flush=True)
        while (cell := sys.stdin.readline()) not in ("stop\n", ""):
            print(run(client, cell), flush=True)
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        print(0, flush=True)


if __name__ == "__main__":
    main()
