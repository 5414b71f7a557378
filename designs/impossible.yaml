# What a failure looks like. `island` has a pin that is walled in, and on one layer `across` and `down` cannot both
# pass. The report names each open connection with its cause, and the exit status is 1.
name: impossible
grid: {width: 19, height: 11}
map: |
  ...................
  .#####.............
  .#...#.............
  .#####.............
nets:
  - {name: across, pins: [[0, 6], [18, 6]]}
  - {name: down, pins: [[10, 0], [10, 10]]}
  - {name: island, pins: [[3, 2], [8, 2]]}
  - {name: easy, pins: [[13, 1], [17, 4]]}
routes:
  # Wires that are already there are kept, and built on.
  - {net: easy, paths: [[[13, 1, 0], [17, 1, 0]]]}
