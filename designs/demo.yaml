# A small two-layer design that uses most of the format. docs/design-format.md describes each key.
name: demo
grid:
  width: 48
  height: 32
  layers: [{name: top, direction: horizontal}, {name: bottom, direction: vertical}]
costs: {via: 4, bend: 1, wrong_way: 1}
blockages:
  - {rect: [7, 9, 12, 22]}              # the left part's body, on both layers
  - {rect: [35, 9, 40, 22]}             # the right part's
  - {rect: [22, 0, 25, 5]}              # a notch in the edge
  - {rect: [21, 13, 26, 18], layer: 1}  # only the top layer passes here
regions:
  - {rect: [17, 26, 30, 31], cost: 4}   # wires avoid it if they can
nets:
  # A bus whose order differs at its two ends, so that its wires must cross.
  - {name: d0, pins: [[13, 10, 0], [34, 16, 0]]}
  - {name: d1, pins: [[13, 12, 0], [34, 20, 0]]}
  - {name: d2, pins: [[13, 14, 0], [34, 10, 0]]}
  - {name: d3, pins: [[13, 16, 0], [34, 18, 0]]}
  - {name: d4, pins: [[13, 18, 0], [34, 12, 0]]}
  - {name: d5, pins: [[13, 20, 0], [34, 14, 0]]}
  # A pin without a layer reaches both. Nets of more than two pins become trees.
  - {name: clk, pins: [[2, 5], [10, 8, 0], [37, 8, 0]]}
  - {name: rst, pins: [[45, 27], [10, 23, 0], [37, 23, 0]]}
  - {name: vcc, pins: [[2, 2], [6, 10, 0], [41, 10, 0], [45, 2]]}
  - {name: gnd, pins: [[2, 29], [6, 21, 0], [41, 21, 0], [45, 29]]}
  - {name: tx, pins: [[6, 14, 0], [45, 18]]}
  - {name: rx, pins: [[2, 18], [41, 14, 0]]}
