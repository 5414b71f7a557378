"""The plugin on a real board in KiCad's own module, judged by KiCad's rule check. Skipped without KiCad."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from gridroute_plugin.model import Cancelled
from gridroute_plugin.routing import route

HAS_KICAD = importlib.util.find_spec("pcbnew") is not None
if HAS_KICAD:
    import pcbnew  # type: ignore[import]

    from gridroute_plugin.editor import KicadEditor, to_kicad

DESIGNS = Path(__file__).resolve().parents[2] / "designs"
PROGRAM = os.environ.get("GRIDROUTE", "gridroute")


@unittest.skipUnless(HAS_KICAD, "KiCad is not installed")
class InKicad(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for path in DESIGNS.glob("chaser.kicad_*"):
            shutil.copy(path, self.folder)
        self.board = pcbnew.LoadBoard(str(self.folder / "chaser.kicad_pcb"))

    def errors(self) -> list[str]:
        """Opens, and whatever involves a track or a via."""
        report = self.folder / "report.txt"
        units = getattr(pcbnew, "EDA_UNITS_MM", None) or pcbnew.EDA_UNITS_MILLIMETRES
        self.assertTrue(pcbnew.WriteDRCReport(self.board, str(report), units, True))
        entries = re.findall(r"^\[.*(?:\n +.*)*", report.read_text(), re.M)
        return [entry for entry in entries if re.search(r"^\[unconnected|mm\): (Track|Via) ", entry)]

    def saved(self) -> list[str]:
        """In any order, since KiCad sorts some items by their address."""
        pcbnew.SaveBoard(str(self.folder / "saved.kicad_pcb"), self.board)
        return sorted((self.folder / "saved.kicad_pcb").read_text().splitlines())

    def test_routes_around_copper_text_a_margin_and_an_arc(self) -> None:
        text = next(item for item in self.board.GetDrawings() if isinstance(item, pcbnew.PCB_TEXT))
        text.SetPosition(to_kicad((128_000_000, 83_000_000)))
        margin = pcbnew.PCB_SHAPE(self.board)
        margin.SetStart(to_kicad((121_000_000, 81_000_000)))
        margin.SetEnd(to_kicad((121_000_000, 85_000_000)))
        margin.SetLayer(pcbnew.Margin)
        self.board.Add(margin)
        arc = pcbnew.PCB_ARC(self.board)
        arc.SetStart(to_kicad((110_000_000, 81_500_000)))
        arc.SetMid(to_kicad((110_743_949, 83_296_051)))
        arc.SetEnd(to_kicad((112_540_000, 84_040_000)))
        arc.SetWidth(250_000)
        arc.SetNet(self.board.FindNet("TIMING"))
        self.board.Add(arc)
        self.assertIn("Connections made: 50 of 50", route(KicadEditor(self.board), PROGRAM, lambda text: True))
        self.assertEqual(self.errors(), [])
        self.assertEqual(sum(track.Type() == pcbnew.PCB_ARC_T for track in self.board.GetTracks()), 1)

    def test_cancel_leaves_the_board_as_it_was(self) -> None:
        for footprint in self.board.GetFootprints():
            if footprint.GetReference().startswith("H"):
                footprint.SetReference("REF**")
                footprint.Reference().SetVisible(True)
                footprint.Reference().SetLayer(pcbnew.F_Cu)
        before = self.saved()
        marked = [item.outline[0] for item in KicadEditor(self.board).obstacles()]
        self.assertTrue(any(y > 90_000_000 for _, y in marked), "the lower holes' references are copper")
        self.assertRaises(Cancelled, route, KicadEditor(self.board), PROGRAM, lambda text: False)
        self.assertEqual(self.saved(), before)
