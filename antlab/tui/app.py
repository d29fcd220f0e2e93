"""The live lab. Importing this loads no Numba, so the first screen paints at once."""

import gc
import sys
from collections.abc import Iterable
from functools import partial

from textual.screen import Screen

from antlab.settings import Settings
from antlab.tui.lab.live import Playback
from antlab.tui.lab.main_screen import LabScreen
from antlab.tui.lab.opening import Source
from antlab.tui.lab.session import Session
from antlab.tui.lab.view import RunView
from antlab.tui.terminal import BaseApp
from antlab.user_code import UserCode

# The engine needs the GIL for an instant between kernels. At Python's usual 5 ms it would stand
# that long each time that the screen is being painted.
_SWITCH_INTERVAL = 0.0002


class LabApp(BaseApp):
    CSS_PATH = "lab.tcss"

    def __init__(
        self,
        source: Source | None = None,
        trusted: Iterable[UserCode] = (),
        playback: Playback | None = None,
    ) -> None:
        super().__init__()
        self._source = source or Settings()
        self.session = Session(self, playback or Playback(), self._paint_views)
        self.session.trusted += trusted
        self._usual_switch_interval, self._frozen = sys.getswitchinterval(), False

    def get_default_screen(self) -> Screen[None]:
        self.lab = LabScreen(self, self.session)
        return self.lab

    def on_mount(self) -> None:
        self.session.spawn(partial(self.lab.opener.open, self._source), "opening")
        self.call_after_refresh(self._load_engine)

    def _load_engine(self) -> None:
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self.session.spawn(self.session.load_engine, "engine")

    def on_unmount(self) -> None:
        sys.setswitchinterval(self._usual_switch_interval)
        gc.unfreeze()

    def _paint_views(self) -> None:
        if self.session.run and not self._frozen:
            # Each full collection would otherwise go through all of Numba, for a tenth of a second.
            gc.freeze()
            self._frozen = True
        for screen in self.screen_stack:
            if isinstance(screen, RunView) and screen.is_current:
                screen.paint_soon()
