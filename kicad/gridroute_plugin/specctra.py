"""Completes the design that KiCad exports, and reads the session that gridroute writes."""

from __future__ import annotations

import re
from typing import Any, Iterator, List

from .model import Obstacle, Point, RoutingError, Rules, Via, Wire, Wiring

Node = List[Any]  # a tag, then words, which keep their quotes, and other nodes

# A word is any run of quoted and bare parts, as in the pin reference "J 1"-2.
TOKEN = re.compile(r'\(string_quote "\)|[()]|(?:(?<![^\s()-])"[^"\n]*"|[^\s()])+', re.ASCII)
NANOMETRES = {"um": 1e3, "mil": 25.4e3, "mm": 1e6, "cm": 1e7, "inch": 25.4e6}


def parse(text: str) -> Node:
    stack: list[Node] = [[]]
    for token in TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token == ")" and len(stack) > 1:
            finished = stack.pop()
            stack[-1].append(finished)
        else:
            stack[-1].append(token)
    if len(stack) != 1 or len(stack[0]) != 1 or isinstance(stack[0][0], str):
        raise RoutingError("A Specctra file is incomplete.")
    root: Node = stack[0][0]
    return root


def to_text(node: Node) -> str:
    return "\n(" + " ".join(item if isinstance(item, str) else to_text(item) for item in node) + ")"


def children(node: Node, tag: str) -> list[Node]:
    return [item for item in node if isinstance(item, list) and item[:1] == [tag]]


def child(node: Node, tag: str) -> Node:
    found = children(node, tag)
    if not found:
        raise RoutingError(f"A Specctra file has no ({tag} ...) in its ({node[0]} ...).")
    return found[0]


def descendants(node: Node, tag: str) -> Iterator[Node]:
    for item in node:
        if isinstance(item, list):
            yield from [item] if item[:1] == [tag] else descendants(item, tag)


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word


def complete_design(text: str, rules: Rules, obstacles: list[Obstacle], tracks: list[Wire]) -> str:
    """Adds what KiCad leaves out, and fixes all wiring, so that the session holds only what is new.

    `tracks` replace the exported ones, among which an arc is only its chord.
    """
    design = parse(text)
    unit = NANOMETRES[child(design, "resolution")[1]]

    def length(nanometres: float) -> str:
        return f"{nanometres / unit:.6f}".rstrip("0").rstrip(".")

    def figure(tag: str, layer: str, width: float, points: list[Point]) -> Node:
        return [tag, f'"{layer}"', length(width), *(length(value) for x, y in points for value in (x, -y))]

    widest = 0.0
    for clearance in descendants(design, "clearance"):
        value = max(float(clearance[1]) * unit, rules.min_clearance)
        clearance[1] = length(value)
        widest = max(widest, value)

    for obstacle in obstacles:
        margin = obstacle.radius + max(widest, obstacle.clearance)
        windows = [["window", figure("polygon", obstacle.layer, 0, hole)] for hole in obstacle.holes]
        shape = figure("polygon", obstacle.layer, 2 * margin, obstacle.outline)
        child(design, "structure").append(["keepout", '""', shape, *windows])

    fixed = ["type", "fix"]
    wiring = child(design, "wiring")
    vias = [[item for item in via if item not in children(via, "type")] + [fixed] for via in children(wiring, "via")]
    wires = [["wire", figure("path", t.layer, t.width, t.points), ["net", f'"{t.net}"'], fixed] for t in tracks]
    wiring[1:] = vias + wires
    return to_text(design).lstrip() + "\n"


def read_session(text: str) -> Wiring:
    routes = child(parse(text), "routes")
    _, unit, count = child(routes, "resolution")

    def length(word: str) -> int:
        return round(float(word) * NANOMETRES[unit] / float(count))

    def points(words: list[str]) -> list[Point]:
        return [(length(x), -length(y)) for x, y in zip(words[::2], words[1::2])]

    circles = {stack[1]: list(descendants(stack, "circle")) for stack in descendants(routes, "padstack")}
    wiring = Wiring()
    for net in descendants(routes, "net"):
        for _, layer, width, *corners in descendants(net, "path"):
            wiring.wires.append(Wire(unquoted(net[1]), unquoted(layer), length(width), points(corners)))
        for _, name, *at in children(net, "via"):
            drill = re.search(r":([\d.]+)_um", name)  # KiCad names a via Via[0-1]_DIAMETER:DRILL_um
            if drill is None or not circles.get(name):
                raise RoutingError(f"The via {name} is not one of KiCad's.")
            first, last = circles[name][0], circles[name][-1]
            wiring.vias.append(Via(unquoted(net[1]), points(at)[0], length(first[2]), round(float(drill[1]) * 1000),
                                   (unquoted(first[1]), unquoted(last[1]))))
    return wiring
