"""The plugin without KiCad: the real gridroute program, and the exported example in place of an open board."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
import unittest
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from build_package import build
from gridroute_plugin.model import Cancelled, Obstacle, RoutingError, Rules, Via, Wire, Wiring
from gridroute_plugin.routing import options, route, run_program
from gridroute_plugin.specctra import complete_design, descendants, parse, read_session, to_text

EXAMPLE = Path(__file__).resolve().parents[2] / "designs" / "chaser.dsn"
PROGRAM = os.environ.get("GRIDROUTE", "gridroute")
RULES = Rules(edge_clearance=500_000, hole_clearance=250_000, min_width=200_000, min_clearance=0)


@dataclass
class ExportedBoard:
    copper: list[Obstacle] = field(default_factory=list)
    existing: list[Wire] = field(default_factory=list)
    added: Wiring | None = None

    def export(self, path: Path) -> None:
        shutil.copy(EXAMPLE, path)

    def rules(self) -> Rules:
        return RULES

    def obstacles(self) -> list[Obstacle]:
        return self.copper

    def tracks(self) -> list[Wire]:
        return self.existing

    def add(self, wiring: Wiring) -> None:
        self.added = wiring

    def unconnected(self) -> int:
        return 0


class Files(unittest.TestCase):
    def test_names_survive_rewriting(self) -> None:
        text = '(pcb "C:\\a (b)\\" (parser (string_quote ")) (pins "J 1"-"D-" J2-"a b" "J 3"-4 Земля "" 5"))'
        self.assertEqual(to_text(parse(text)).replace("\n", ""), text)

    def test_design_gains_keepouts_and_fixed_wiring(self) -> None:
        text = ("(pcb a (resolution um 10) (structure (rule (clearance 100)))"
                " (network (class b (rule (clearance 300))))"
                " (wiring (wire (path F.Cu 250 0 0 9 9) (net A)) (via v 1 2 (net A) (type route))))")
        design = parse(complete_design(text, Rules(0, 0, 0, min_clearance=150_000),
                                       [Obstacle("F.Cu", [(1000, 2000)], radius=50_000)],
                                       [Wire("A", "F.Cu", 250_000, [(0, 0), (1500, 1500)])]))
        self.assertEqual([node[1] for node in descendants(design, "clearance")], ["150", "300"])
        self.assertEqual(list(descendants(design, "polygon")), [["polygon", '"F.Cu"', "700", "1", "-2"]])
        self.assertEqual(list(descendants(design, "path")), [["path", '"F.Cu"', "250", "0", "0", "1.5", "-1.5"]])
        self.assertEqual(list(descendants(design, "type")), [["type", "fix"]] * 2)

    def test_session_comes_back_in_kicads_coordinates(self) -> None:
        wiring = read_session("""(session a (routes (resolution um 10)
            (library_out (padstack "V_600:300_um" (shape (circle F.Cu 6000 0 0)) (shape (circle B.Cu 6000 0 0))))
            (network_out (net "a (b)" (wire (path F.Cu 2500 10 -20 30 -20)) (via "V_600:300_um" 30 -20)))))""")
        self.assertEqual(wiring, Wiring([Wire("a (b)", "F.Cu", 250_000, [(1000, 2000), (3000, 2000)])],
                                        [Via("a (b)", (3000, 2000), 600_000, 300_000, ("F.Cu", "B.Cu"))]))
        self.assertRaises(RoutingError, read_session, "(session a (routes")

    def test_rules_become_options(self) -> None:
        self.assertEqual(" ".join(options(RULES)),
                         "--edge-clearance 0.500000mm --hole-clearance 0.250000mm --min-width 0.200000mm")

    def test_package_has_the_layout_that_kicad_installs(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            build(Path(folder) / "plugin.zip")
            with zipfile.ZipFile(Path(folder) / "plugin.zip") as archive:
                self.assertLessEqual({"plugins/__init__.py", "plugins/icon.png", "resources/icon.png"},
                                     set(archive.namelist()))
                release = json.loads(archive.read("metadata.json"))["versions"][0]
                self.assertRegex(release["version"], r"^\d+\.\d+\.\d+$")


class Runs(unittest.TestCase):
    def test_adds_only_new_wiring(self) -> None:
        existing = Wire("RATE", "F.Cu", 250_000, [(115_080_000, 81_500_000), (117_000_000, 81_500_000)])
        board = ExportedBoard(existing=[existing])
        self.assertIn("Connections made: 51 of 51", route(board, PROGRAM, lambda text: True))
        assert board.added is not None
        self.assertGreater(len(board.added.wires), 30)
        self.assertNotIn(existing, board.added.wires)

    def test_lists_what_copper_graphics_leave_open(self) -> None:
        around_j1_4 = [Obstacle(layer, [(103_000_000, 82_810_000)], radius=1_200_000) for layer in ("F.Cu", "B.Cu")]
        self.assertRegex(route(ExportedBoard(around_j1_4), PROGRAM, lambda text: True), r"Still open:\nCARRY: .*J1-4")

    def test_cancel_or_failure_changes_nothing(self) -> None:
        board = ExportedBoard()
        self.assertRaises(Cancelled, route, board, PROGRAM, lambda text: False)
        self.assertRaisesRegex(RoutingError, "Cannot start", route, board, "/no/such/program", lambda text: True)
        self.assertRaisesRegex(RoutingError, "status 1 and no result", route, board, "false", lambda text: True)
        board.existing = [Wire("GND", "Nowhere", 1, [(0, 0), (1, 1)])]
        self.assertRaisesRegex(RoutingError, "no layer Nowhere", route, board, PROGRAM, lambda text: True)
        self.assertIsNone(board.added)

    def test_cancel_ends_the_program_after_showing_its_progress(self) -> None:
        shown = []

        def cancel_at_a_number(text: str) -> bool:
            shown.append(text)
            return not text.isdigit()

        script = "import os, time; os.write(2, b'%d' % os.getpid()); time.sleep(600)"
        with tempfile.TemporaryDirectory() as folder, self.assertRaises(Cancelled):
            run_program([sys.executable, "-c", script], Path(folder), cancel_at_a_number)
        self.assertRaises(ProcessLookupError, os.kill, int(shown[-1]), 0)
