"""The Python module, as its manual describes it."""

from __future__ import annotations

import ast
import json
import os
import pickle
import re
import signal
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path
from typing import Any

import gridroute
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
DESIGNS = ROOT / "designs"
CROSSING = {"across": [(0, 2), (4, 2)], "down": [(2, 0), (2, 4)]}


def slow_design() -> gridroute.Design:
    """Far too crowded to finish, so that high effort goes on for minutes."""
    return gridroute.generate(width=300, height=300, nets=3000)


class InScratch(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)


class Designs(InScratch):
    def test_every_kind_routes_and_saves_as_on_the_command_line(self) -> None:
        cases: list[tuple[str, str, dict[str, Any], dict[str, Any], list[str]]] = [
            ("demo.yaml", ".yaml", {}, {"algorithm": "lee", "order": "longest"}, ["-a", "lee", "--order=longest"]),
            ("chaser.dsn", ".ses", {}, {"via_cost": 3, "layer_costs": {"B.Cu": 2}},
             ["--via-cost=3", "--layer-cost=B.Cu=2"]),
            ("dongle.kicad_pcb", ".kicad_pcb", {}, {"stitch": False, "widths": {"VBUS": 0.4}},
             ["--no-stitch", "--track-width=VBUS=0.4"]),
            ("counter.def", ".def", {"lefs": DESIGNS / "tiny.lef"}, {"seed": 3},
             [f"--lef={DESIGNS}/tiny.lef", "--seed=3"])]
        for name, suffix, files, options, flags in cases:
            with self.subTest(name):
                design = gridroute.load(DESIGNS / name, **files)
                result = gridroute.route(design, **options)
                design.save("ours" + suffix)
                command = [os.environ["GRIDROUTE"], f"{DESIGNS}/{name}", *flags, "--json", "-o", "theirs" + suffix]
                report = json.loads(subprocess.run(command, capture_output=True).stdout)
                self.assertEqual(Path("ours" + suffix).read_bytes(), Path("theirs" + suffix).read_bytes())
                self.assertEqual((result.completion, result.vias), (report["completion"], report["vias"]))
                self.assertEqual(result.via_kinds, report.get("via_kinds", {"small": 0, "blind": 0, "in_pads": 0}))
                self.assertEqual([(list(pair["nets"]), round(pair["coupled"], 6)) for pair in result.pairs],
                                 [(pair["nets"], pair["coupled"]) for pair in report.get("pairs", [])])
                self.assertEqual(json.loads(result.report("json")) | {"seconds": 0}, report | {"seconds": 0})
                again = gridroute.load(DESIGNS / name, routed="ours" + suffix, **files)
                self.assertEqual(gridroute.check(again).unconnected, result.unconnected)
                net = max(result.nets, key=lambda net: net.length)
                runs = [np.diff(np.array(wire)[:, :2], axis=0) for wire in design.nets[net.name].wires]
                self.assertAlmostEqual(sum(np.hypot(*run.T).sum() for run in runs) / net.length, 1, delta=0.1)

    def test_arrays_go_in_and_out(self) -> None:
        blocked = np.zeros((4, 6), dtype=int)
        blocked[:3, 2] = 1
        design = gridroute.load(blocked.T.copy().T, nets=np.array([[(0, 0), (5, 0)]]), layers=2)
        np.testing.assert_array_equal(design.blocked, [blocked, blocked])
        self.assertEqual(gridroute.route(design).length, 11)
        self.assertEqual(design.owners[:, 3, 2].max(), 0)
        design.blocked = np.zeros((2, 4, 6), dtype=bool)
        design.costs = 1 + 1.5 * blocked
        np.testing.assert_array_equal(design.costs[1], 1 + 1.5 * blocked)
        self.assertEqual(gridroute.route(design, reroute=True).length, 5)
        with self.assertRaisesRegex(gridroute.InputError, r"shape \(6, 4\)"):
            design.costs = np.ones((6, 4))
        with self.assertRaisesRegex(ValueError, "read-only"):
            design.costs[0, 0, 0] = 2

    def test_a_dict_is_a_design_and_a_copy_stays_as_it_was(self) -> None:
        design = gridroute.load({"grid": {"width": 4, "height": 1}, "nets": [{"name": "é", "pins": [(0, 0), (3, 0)]}]})
        before = design.copy()
        gridroute.route(design)
        self.assertEqual(sorted(design.nets["é"].wires[0]), [(0, 0, 0), (3, 0, 0)])
        self.assertEqual([net.wires for net in before.nets], [[]])
        self.assertEqual(gridroute.parse(design.to_text()).nets[-1].wires, design.nets[:1][0].wires)
        self.assertEqual(pickle.loads(pickle.dumps(design)).to_text(), design.to_text())
        self.assertEqual(("é" in design.nets, "e" in design.nets), (True, False))

    def test_a_board_is_built_in_memory(self) -> None:
        pads = [{"name": 7, "net": "a", "at": np.array([-4, 0]), "size": (1, 2)},
                {"net": "a", "at": (4, 0), "size": (2, 2), "drill": 1, "round": True}]
        outline = np.array([(0, 0), (20, 0), (20, 20), (0, 20)])
        design = gridroute.board(outline=outline, layers=4, track_width=0.4,
                                 parts=[{"name": "U1", "at": (10, 10), "angle": 90, "back": True, "pads": pads}])
        self.assertEqual(design.nets["a"].pins, [(10, 14, 3), (10, 6)])
        self.assertEqual(set(gridroute.check(design).opens[0].pins), {"U1-7", "U1-2"})
        self.assertTrue(gridroute.route(design).clean)
        self.assertIn("(width 0.4)", design.to_text())
        with self.assertRaisesRegex(TypeError, "did you mean 'pads'"):
            gridroute.board(outline=outline, parts=[{"name": "U1", "pad": pads}])
        with self.assertRaisesRegex(gridroute.InputError, r"parts\[0\].pads\[0\].size is 0"):
            gridroute.board(outline=outline, parts=[{"name": "U1", "pads": [{"net": "a"}]}])

    def test_a_chip_is_built_in_memory(self) -> None:
        design = gridroute.chip(lefs=(DESIGNS / "tiny.lef").read_text(), die=(0, 0, 8, 8),
                                cells=[{"name": "u", "macro": "INV", "at": (4, 2), "orientation": "FS"}],
                                ports=[{"name": "in", "layer": "m3", "rect": (0, 3.32, 0.6, 3.48)}],
                                nets={"a": ["in", ("u", "A")]})
        self.assertEqual(design.nets["a"].pins[0], (0.3, 3.4, design.layers.index("m3")))
        result = gridroute.route(design)
        self.assertEqual((result.connections, result.clean), (1, True))
        self.assertIn("( 4000 2000 ) FS", design.to_text())

    def test_looking_up_one_net_does_not_go_through_all(self) -> None:
        design = gridroute.generate(width=1000, height=1000, nets=30_000)
        verdict = gridroute.check(design)
        start = time.process_time()
        for net in design.nets[-3000:]:
            self.assertIn(net.name, design.nets)
            self.assertEqual(verdict.nets[design.nets[net.name].index].name, net.name)
            self.assertEqual(verdict.opens[net.index].net, net.name)
        self.assertLess(time.process_time() - start, 3)

    def test_a_net_shows_the_wiring_of_the_last_run(self) -> None:
        design = gridroute.load(DESIGNS / "dongle.kicad_pcb")
        net, before = design.nets["/TX"], design.copy()
        self.assertEqual(net.wires, [])
        gridroute.route(design)
        self.assertEqual((bool(net.wires), before.nets["/TX"].wires), (True, []))

    def test_a_notebook_gets_a_picture(self) -> None:
        design = gridroute.load(DESIGNS / "demo.yaml")
        self.assertTrue(getattr(design, "_repr_png_")().startswith(b"\x89PNG"))
        self.assertEqual(int.from_bytes(design.draw(width=300, layer=0)[16:20], "big"), 300)

    def test_errors_are_exceptions_that_say_where(self) -> None:
        Path("bad.yaml").write_text("name: x\ngrid: {width: 0, height: 1}\n")
        with self.assertRaises(gridroute.InputError) as caught:
            gridroute.load("bad.yaml")
        self.assertEqual((caught.exception.file, caught.exception.line, caught.exception.column), ("bad.yaml", 2, 15))
        with self.assertRaisesRegex(gridroute.InputError, r"off the grid.*\[9, 9\]"):
            gridroute.load(np.zeros((2, 2)), nets=[[(0, 0), (9, 9)]])
        design = gridroute.load(DESIGNS / "demo.yaml")
        wrong: list[tuple[type[Exception], str, dict[str, Any]]] = [
            (TypeError, "did you mean 'effort'", {"efort": "high"}), (TypeError, "`seed` cannot be", {"seed": "x"}),
            (ValueError, "`effort`.*did you mean 'high'", {"effort": "hihg"}), (KeyError, "x", {"net_order": ["x"]}),
            (gridroute.InputError, "`mend` is only for boards", {"mend": True})]
        for kind, message, options in wrong:
            with self.assertRaisesRegex(kind, message):
                gridroute.route(design, **options)

    def test_an_input_is_never_overwritten(self) -> None:
        gridroute.generate().save("design.yaml")
        with self.assertRaisesRegex(gridroute.InputError, "would overwrite the input"):
            gridroute.load("design.yaml").save("./design.yaml")


class Research(unittest.TestCase):
    def test_the_net_that_goes_second_is_cut_off(self) -> None:
        design = gridroute.load(np.zeros((5, 5)), nets=CROSSING)
        result = gridroute.route(design, strategy="sequential", net_order=["down"])
        self.assertEqual([(open.net, open.blocked_by) for open in result.opens], [("across", ["down"])])
        router = gridroute.GridRouter(design)
        wires = router.wires("down")
        router.rip_up("down")
        self.assertEqual((router.route("across"), router.route(1)), (0, 1))
        router.set_wires("down", wires)
        self.assertIn("short", [fault.kind for fault in gridroute.check(router.design()).violations])

    def test_a_search_shows_its_events(self) -> None:
        finder = gridroute.PathFinder(gridroute.load(np.zeros((1, 3))), algorithm="dijkstra")
        path = finder.find((0, 0), np.array([2, 0]), events=True)
        self.assertEqual([cell[0] for kind, cell, g, h in path.events if kind == "expand"][:2], [0, 1])
        finder.set_blocked((1, 0))
        self.assertIn("cannot be reached", finder.find((0, 0), (2, 0)).failure)

    def test_a_comparison_has_a_row_for_each_run(self) -> None:
        comparison = gridroute.compare(gridroute.load(np.zeros((5, 5)), nets=CROSSING), algorithms=["lee", "jps"])
        self.assertEqual([(run["algorithm"], run["completion"]) for run in comparison.runs],
                         [("lee", 0.5), ("jps", 0.5)])
        self.assertEqual(comparison.summary[0]["completion_spread"], 0)
        self.assertTrue(comparison.draw("pdf").startswith(b"%PDF"))
        with tempfile.TemporaryDirectory() as folder:
            comparison.save(f"{folder}/runs.csv")
            self.assertEqual(len(Path(folder, "runs.csv").read_text().splitlines()), 3)


class Stopping(unittest.TestCase):
    def test_other_threads_run_and_ctrl_c_keeps_a_legal_result(self) -> None:
        design = slow_design()
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            gridroute.route(design, effort="high")
        self.assertEqual(gridroute.check(design).violations, [])
        self.assertFalse(gridroute.route(gridroute.generate()).stopped)

    def test_a_progress_report_can_stop_the_run(self) -> None:
        self.assertTrue(gridroute.route(slow_design(), effort="high", on_progress=lambda *_: True).stopped)
        with self.assertRaises(ZeroDivisionError):
            gridroute.route(slow_design(), effort="high", on_progress=lambda *_: 1 / 0)


class Promises(InScratch):
    def test_the_stubs_name_what_the_module_has(self) -> None:
        tree = ast.parse((ROOT / "python/gridroute/__init__.pyi").read_text())
        classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}

        def declared(scope: ast.Module | ast.ClassDef) -> set[str]:
            names = {getattr(node, "name", "") or getattr(getattr(node, "target", ""), "id", "") for node in scope.body}
            bases = [classes[base.id] for base in getattr(scope, "bases", []) if base.id in classes]
            return {name for name in names if name[:1].isalpha()}.union(*map(declared, bases))

        self.assertEqual(declared(tree), {name for name in dir(gridroute) if name[0].isalpha()})
        for name in declared(tree) & classes.keys() - {"InputError"}:
            self.assertEqual(declared(classes[name]), {key for key in dir(getattr(gridroute, name)) if key[0] != "_"})

        route = next(node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == "route")
        unknown: dict[str, Any] = {"no_such_option_at_all": 1}
        with self.assertRaises(TypeError) as caught:
            gridroute.route(gridroute.generate(), **unknown)
        self.assertEqual({argument.arg for argument in route.args.kwonlyargs} - {"on_progress"},
                         set(str(caught.exception).split("one of ")[1].split(", ")))

    def test_the_manual_runs(self) -> None:
        Path("designs").symlink_to(DESIGNS)
        blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
        self.assertGreater(len(blocks), 2)
        exec("\n".join(blocks), {"print": lambda *_: None})
