"""One run, from the export to the report. Nothing here knows pcbnew or wx."""

from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable, Protocol

from .model import Cancelled, Obstacle, RoutingError, Rules, Wire, Wiring
from .specctra import complete_design, read_session

Progress = Callable[[str], bool]  # shows a line of text; False cancels
POLL_SECONDS = 0.1
MOST_LISTED = 15


class Editor(Protocol):
    """The open board. Only `add` changes it."""

    def export(self, path: Path) -> None: ...

    def rules(self) -> Rules: ...

    def obstacles(self) -> list[Obstacle]: ...

    def tracks(self) -> list[Wire]: ...

    def add(self, wiring: Wiring) -> None: ...

    def unconnected(self) -> int: ...


def options(rules: Rules) -> list[str]:
    limits = {"edge-clearance": rules.edge_clearance, "hole-clearance": rules.hole_clearance,
              "min-width": rules.min_width}
    return [word for name, value in limits.items() for word in (f"--{name}", f"{max(value, 0) / 1e6:.6f}mm")]


def run_program(command: list[str], folder: Path, progress: Progress) -> dict[str, Any]:
    """gridroute's report. Its output goes to files, so that no pipe can fill while KiCad draws."""
    report, log = folder / "report.json", folder / "log.txt"
    with report.open("wb") as stdout, log.open("wb") as stderr:
        try:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        except OSError as error:
            raise RoutingError(f"Cannot start {command[0]}: {error.strerror}.") from error
    try:
        while process.poll() is None:
            if not progress((log.read_text("utf-8", "replace").splitlines() or ["Routing"])[-1]):
                raise Cancelled
            try:
                process.wait(POLL_SECONDS)
            except subprocess.TimeoutExpired:
                pass
    finally:
        process.kill()
        process.wait()
    if process.returncode in (0, 1):  # 1: some connections are open, and the rest is good
        try:
            return dict(json.loads(report.read_text("utf-8", "replace")))
        except (TypeError, ValueError):
            pass
    said = "\n".join(log.read_text("utf-8", "replace").splitlines()[-5:])
    raise RoutingError(f"gridroute ended with status {process.returncode} and no result.\n{said}".strip())


def summary(report: dict[str, Any], wiring: Wiring, unconnected: int) -> str:
    """`unconnected` is KiCad's own count, with the zones refilled."""
    tracks = sum(len(wire.points) - 1 for wire in wiring.wires)
    lines = [f"Connections made: {report['connections'] - report['unconnected']} of {report['connections']}",
             f"New tracks: {tracks}, new vias: {len(wiring.vias)}"]
    failures = report["failures"]
    if failures:
        lines += ["", "Still open:"]
        lines += [f"{f['net']}: {' to '.join(f['pins'])} ({f['cause']})" for f in failures[:MOST_LISTED]]
    if len(failures) > MOST_LISTED:
        lines.append(f"and {len(failures) - MOST_LISTED} more")
    if unconnected > report["unconnected"]:
        lines += ["", f"Unconnected items by KiCad's count: {unconnected}. A zone may have filled less than expected; "
                      "the ratsnest shows where."]
    return "\n".join(lines)


def route(editor: Editor, program: str, progress: Progress) -> str:
    """Adds wiring to the board and tells what was done, or raises and leaves the board as it was."""
    with tempfile.TemporaryDirectory(prefix="gridroute-") as name:
        folder = Path(name)
        design, session = folder / "board.dsn", folder / "board.ses"
        editor.export(design)
        rules = editor.rules()
        exported = design.read_text("utf-8", "surrogateescape")
        completed = complete_design(exported, rules, editor.obstacles(), editor.tracks())
        design.write_text(completed, "utf-8", "surrogateescape")
        report = run_program([program, str(design), "-o", str(session), "--json", *options(rules)], folder, progress)
        wiring = read_session(session.read_text("utf-8", "surrogateescape"))
    if not progress("Adding the wiring and refilling the zones"):
        raise Cancelled
    editor.add(wiring)
    return summary(report, wiring, editor.unconnected())
