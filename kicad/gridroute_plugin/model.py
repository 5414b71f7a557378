"""Plain data between KiCad and the files. Lengths are in nanometres, and y points down, as in KiCad."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Tuple

Point = Tuple[int, int]


class RoutingError(Exception):
    """Routing failed, and the board is as it was. The message is meant for the user."""


class Cancelled(Exception):
    """The user stopped the run, and the board is as it was."""


@dataclass(frozen=True)
class Rules:
    """The board's own limits, which KiCad does not export."""

    edge_clearance: int
    hole_clearance: int
    min_width: int
    min_clearance: int


@dataclass(frozen=True)
class Obstacle:
    """Copper that KiCad does not export: a polygon, or a point, grown by `radius`."""

    layer: str
    outline: list[Point]
    holes: list[list[Point]] = field(default_factory=list)
    radius: int = 0
    clearance: int = 0  # its own, which counts if it is more than that of the net classes


@dataclass(frozen=True)
class Wire:
    net: str
    layer: str
    width: int
    points: list[Point]


@dataclass(frozen=True)
class Via:
    net: str
    at: Point
    diameter: int
    drill: int
    layers: tuple[str, str]  # the first and the last


@dataclass
class Wiring:
    wires: list[Wire] = field(default_factory=list)
    vias: list[Via] = field(default_factory=list)
