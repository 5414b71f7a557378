"""The button and its dialogs."""

from __future__ import annotations

import shutil
import traceback
from pathlib import Path

import pcbnew  # type: ignore[import]
import wx  # type: ignore[import]

from .editor import KicadEditor
from .model import Cancelled, RoutingError
from .routing import route

TITLE = "gridroute"


def find_program() -> str | None:
    """gridroute on the PATH, or else where the user once said it is. None if they decline to say."""
    settings = wx.Config(TITLE + "-kicad")
    found = shutil.which("gridroute") or shutil.which(settings.Read("program") or "gridroute")
    if found is None:
        found = wx.FileSelector("gridroute is not on the PATH. Where is the program?")
        settings.Write("program", found)
        settings.Flush()
    return found or None


def route_with_progress(program: str) -> str:
    style = wx.PD_APP_MODAL | wx.PD_CAN_ABORT | wx.PD_ELAPSED_TIME
    # The dialog keeps the width of its first message.
    with wx.ProgressDialog(TITLE, "Exporting the board".ljust(110), parent=wx.GetActiveWindow(), style=style) as dialog:
        return route(KicadEditor(pcbnew.GetBoard()), program, lambda text: bool(dialog.Pulse(text)[0]))


class RouteAction(pcbnew.ActionPlugin):  # type: ignore[misc]
    def defaults(self) -> None:
        self.name = "Route with gridroute"
        self.category = "Routing"
        self.description = "Route the open connections, and keep the existing wiring"
        self.show_toolbar_button = True
        self.icon_file_name = str(Path(__file__).with_name("icon.png"))

    def Run(self) -> None:
        program = find_program()
        if program is None:
            return
        try:
            message, icon = route_with_progress(program), wx.ICON_INFORMATION
        except Cancelled:
            return
        except RoutingError as error:
            message, icon = f"{error}\n\nThe board is unchanged.", wx.ICON_ERROR
        except Exception:  # KiCad would show nothing
            message, icon = f"The plugin failed.\n\n{traceback.format_exc()}", wx.ICON_ERROR
        # KiCad records the undo step and redraws once Run has returned, so the report must wait for that.
        wx.CallAfter(wx.MessageBox, message, TITLE, wx.OK | icon)
