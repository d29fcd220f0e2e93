"""Takes the terminal's keys: in its own encoding, and one at a time."""

import asyncio
import codecs
import os
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from textual import events
from textual.app import App
from textual.message import Message
from textual.message_pump import MessagePump

_PATIENCE = 2  # seconds that one key may hold up the next


def read_keys_in_turn(app: App[Any]) -> None:
    """Textual sends all the keys of a burst to what has the focus, though the first may move it."""
    turn = asyncio.Lock()

    async def deliver(message: Message) -> None:
        async with turn:
            app.post_message(message)
            if isinstance(message, events.Key):
                with suppress(TimeoutError):
                    await asyncio.wait_for(_acted_on(app), _PATIENCE)

    def send_message(driver: Any, message: Message) -> None:
        asyncio.run_coroutine_threadsafe(deliver(message), driver._loop)

    app.driver_class = type("InTurn", (app.driver_class,), {"send_message": send_message})


async def _acted_on(app: App[Any]) -> None:
    """Follow the key from the focus up to the app, and then any message that its action sent."""
    for _ in range(2):
        await _caught_up(app)
        if app.screen_stack:
            for node in (app.focused or app.screen).ancestors_with_self:
                await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        await reached.wait()


def decode_keys_leniently() -> None:
    """Textual reads strict UTF-8 whatever the locale, and ends the app at any other byte."""
    if os.name == "posix":
        from textual.drivers import linux_driver

        decoder = partial(codecs.getincrementaldecoder(sys.stdin.encoding), errors="replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _: decoder
