"""A toolbar button for KiCad's PCB editor. Begin reading at routing.py."""

import sys

# KiCad imports pcbnew before any plugin. Without it, as in tests, there is no toolbar to join.
if "pcbnew" in sys.modules:
    from .action import RouteAction

    RouteAction().register()
