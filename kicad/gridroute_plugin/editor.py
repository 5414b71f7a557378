"""The open board, through the pcbnew module. The differences between KiCad 6 and 10 end here."""

from __future__ import annotations

import cmath
import math
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator

import pcbnew  # type: ignore[import]

from .model import Obstacle, Point, RoutingError, Rules, Via, Wire, Wiring

ARC_ERROR = 1000  # how far a chord may stray from its arc


def major_version() -> int:
    return int(pcbnew.GetMajorMinorVersion().split(".")[0])


def from_kicad(point: Any) -> Point:
    return int(point.x), int(point.y)


def to_kicad(point: Point) -> Any:
    return (pcbnew.wxPoint if major_version() < 7 else pcbnew.VECTOR2I)(*point)


def corners(chain: Any) -> list[Point]:
    return [from_kicad(chain.CPoint(i)) for i in range(chain.PointCount())]


def arc_points(arc: Any) -> list[Point]:
    start, middle, end, centre = (complex(*from_kicad(point)) for point in
                                  (arc.GetStart(), arc.GetMid(), arc.GetEnd(), arc.GetCenter()))
    sweep = cmath.phase((middle - centre) / (start - centre)) + cmath.phase((end - centre) / (middle - centre))
    chords = max(1, math.ceil(abs(sweep) * math.sqrt(abs(start - centre) / (8 * ARC_ERROR))))
    points = [centre + (start - centre) * cmath.rect(1, sweep * i / chords) for i in range(chords)] + [end]
    return [(round(point.real), round(point.imag)) for point in points]


def graphics_of(footprint: Any) -> list[Any]:
    fields = footprint.GetFields() if hasattr(footprint, "GetFields") else [footprint.Reference(), footprint.Value()]
    return [*footprint.GraphicalItems(), *fields]


class KicadEditor:
    def __init__(self, board: Any):
        self.board = board
        self.layers = {board.GetLayerName(layer): layer for layer in board.GetEnabledLayers().CuStack()}

    @contextmanager
    def _unique_references(self) -> Iterator[None]:
        """KiCad refuses to export a board with an empty or repeated reference, as logos and holes often have."""
        taken = {footprint.GetReference() for footprint in self.board.GetFootprints()}
        seen, renamed = {""}, []
        try:
            for number, footprint in enumerate(self.board.GetFootprints()):
                reference = footprint.GetReference()
                if reference in seen:
                    substitute = f"{reference}_{number}"
                    while substitute in taken:
                        substitute += "_"
                    renamed.append((footprint, reference))
                    footprint.SetReference(substitute)
                seen.add(reference)
            yield
        finally:
            for footprint, reference in renamed:
                footprint.SetReference(reference)

    def export(self, path: Path) -> None:
        with self._unique_references():
            if not pcbnew.ExportSpecctraDSN(self.board, str(path)):
                raise RoutingError("KiCad could not export the board. File > Export > Specctra DSN tells why.")

    def rules(self) -> Rules:
        settings = self.board.GetDesignSettings()
        return Rules(settings.m_CopperEdgeClearance, settings.m_HoleClearance, settings.m_TrackMinWidth,
                     settings.m_MinClearance)

    def _outlines(self, items: list[Any], layer: int) -> Any:
        """KiCad 6 gives Python the outline of no item, only of a whole layer, so the items visit an unused one."""
        polygons = pcbnew.SHAPE_POLY_SET()
        try:
            for item in items:
                item.SetLayer(pcbnew.Rescue)
            self.board.ConvertBrdLayerToPolygonalContours(pcbnew.Rescue, polygons)
        finally:
            for item in items:
                item.SetLayer(layer)
        return polygons

    def _drawings(self) -> Iterator[Obstacle]:
        """Text and graphics on copper, in footprints too, and lines on the Margin layer, which count as edges."""
        drawings = [*self.board.GetDrawings()]
        for footprint in self.board.GetFootprints():
            drawings += graphics_of(footprint)
        settings = self.board.GetDesignSettings()
        sources = [(layer, [name], 0) for name, layer in self.layers.items()]
        sources.append((pcbnew.Margin, list(self.layers), settings.m_CopperEdgeClearance))
        for layer, names, clearance in sources:
            polygons = self._outlines([item for item in drawings if item.GetLayer() == layer], layer)
            for i in range(polygons.OutlineCount()):
                outline = corners(polygons.Outline(i))
                holes = [corners(polygons.Hole(i, hole)) for hole in range(polygons.HoleCount(i))]
                yield from (Obstacle(name, outline, holes, settings.m_MaxError, clearance) for name in names)

    def _guarded_pads(self) -> Iterator[Obstacle]:
        """Pads without a net that have a clearance of their own, such as fiducials."""
        for footprint, pad in ((part, pad) for part in self.board.GetFootprints() for pad in part.Pads()):
            clearance = pad.GetLocalClearance() or footprint.GetLocalClearance()
            if pad.GetNetCode() > 0 or not clearance:
                continue
            box = pad.GetBoundingBox()
            left, top, right, bottom = box.GetLeft(), box.GetTop(), box.GetRight(), box.GetBottom()
            outline, radius = [(left, top), (right, top), (right, bottom), (left, bottom)], 0
            if pad.GetShape() == pcbnew.PAD_SHAPE_CIRCLE:
                outline, radius = [from_kicad(box.GetCenter())], box.GetWidth() // 2
            for name, layer in self.layers.items():
                if pad.IsOnLayer(layer):
                    yield Obstacle(name, outline, [], radius, clearance)

    def obstacles(self) -> list[Obstacle]:
        return [*self._drawings(), *self._guarded_pads()]

    def tracks(self) -> list[Wire]:
        wires = []
        for track in self.board.GetTracks():
            if track.Type() != pcbnew.PCB_VIA_T:
                ends = [from_kicad(track.GetStart()), from_kicad(track.GetEnd())]
                points = arc_points(track.Cast()) if track.Type() == pcbnew.PCB_ARC_T and ends[0] != ends[1] else ends
                wires.append(Wire(track.GetNetname(), self.board.GetLayerName(track.GetLayer()), track.GetWidth(),
                                  points))
        return wires

    def _net(self, name: str) -> Any:
        net = self.board.FindNet(name)
        if net is None:
            raise RoutingError(f"The board has no net {name}.")
        return net

    def _make_tracks(self, wire: Wire) -> Iterator[Any]:
        for start, end in zip(wire.points, wire.points[1:]):
            track = pcbnew.PCB_TRACK(self.board)
            track.SetStart(to_kicad(start))
            track.SetEnd(to_kicad(end))
            track.SetWidth(wire.width)
            track.SetLayer(self.layers[wire.layer])
            track.SetNet(self._net(wire.net))
            yield track

    def _make_via(self, via: Via) -> Any:
        """KiCad gives every net class a through via."""
        if tuple(self.layers[name] for name in via.layers) != (pcbnew.F_Cu, pcbnew.B_Cu):
            raise RoutingError("The result has a blind or buried via, which this plugin cannot add.")
        item = pcbnew.PCB_VIA(self.board)
        item.SetViaType(pcbnew.VIATYPE_THROUGH)
        item.SetLayerPair(pcbnew.F_Cu, pcbnew.B_Cu)
        item.SetPosition(to_kicad(via.at))
        item.SetDrill(via.drill)
        if major_version() < 9:
            item.SetWidth(via.diameter)
        else:
            item.SetWidth(pcbnew.F_Cu, via.diameter)  # the front stands for every layer
        item.SetNet(self._net(via.net))
        return item

    def add(self, wiring: Wiring) -> None:
        """KiCad's own import would replace all wiring, straighten arcs and clear the undo history."""
        items = [track for wire in wiring.wires for track in self._make_tracks(wire)]
        items += [self._make_via(via) for via in wiring.vias]
        added = []
        try:
            for item in items:
                self.board.Add(item)
                added.append(item)
            self.board.BuildConnectivity()
            pcbnew.ZONE_FILLER(self.board).Fill(self.board.Zones())
        except Exception:
            for item in added:
                self.board.Remove(item)
            raise
        finally:
            self.board.BuildConnectivity()

    def unconnected(self) -> int:
        connectivity = self.board.GetConnectivity()
        visible_only = () if major_version() < 7 else (False,)
        return int(connectivity.GetUnconnectedCount(*visible_only))
