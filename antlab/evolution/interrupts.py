"""Lets Ctrl-C stop a run only where it can go on from."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from antlab.user_code import UserCode


@contextmanager
def interrupt_held(stop: threading.Event) -> Iterator[None]:
    """Turn a first Ctrl-C into `stop`, and raise it on leaving. A second one acts at once.

    Left alone it would strike just as a kernel returns, before its generations are counted.
    In a user's function it acts at once too.
    """
    usual = signal.default_int_handler
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return

    def hold(_: int, frame: FrameType | None) -> None:
        callers = (caller.f_code for caller, _ in traceback.walk_stack(frame)) if frame else ()
        if UserCode.guarded.__code__ in callers:  # it may take any time, and may fail anywhere
            raise KeyboardInterrupt
        signal.signal(signal.SIGINT, usual)
        stop.set()

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        if signal.signal(signal.SIGINT, usual) is usual:
            raise KeyboardInterrupt
