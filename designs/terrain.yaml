# Costs, and moves in eight directions. A cheapest path is not a shortest one: `road` bends round the marsh and crosses
# the river at the ford. Try --moves 4, or -a theta for runs at any angle.
name: terrain
grid: {width: 44, height: 28, moves: 8}
costs: {bend: 0.5}
blockages:
  - {rect: [30, 8, 35, 15]}
regions:
  - {rect: [6, 3, 15, 14], cost: 3}     # the marsh
  - {rect: [21, 0, 24, 16], cost: 9}    # the river, above the ford
  - {rect: [21, 20, 24, 27], cost: 9}   # and below it
nets:
  - {name: road, pins: [[2, 8], [41, 6]]}
  - {name: rail, pins: [[2, 25], [41, 24], [39, 17]]}
