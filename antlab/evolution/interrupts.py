"""Lets Ctrl-C stop a run only where it can go on from."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_held(stop: threading.Event) -> Iterator[None]:
    """Turn a first Ctrl-C into `stop`, and raise it on leaving. A second one acts at once.

    Left alone it would strike just as a kernel returns, before its generations are counted.
    """
    usual = signal.default_int_handler
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return

    def hold(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        stop.set()

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        if signal.signal(signal.SIGINT, usual) is usual:
            raise KeyboardInterrupt
