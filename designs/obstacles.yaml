# A field on which to watch the searches of docs/algorithms.md.
#   gridroute path designs/obstacles.yaml --from 5,20 --to 58,14 -a jps -o jps.png
name: obstacles
grid: {width: 64, height: 40, moves: 8}
blockages:
  - {rect: [13, 9, 23, 10]}
  - {rect: [22, 11, 23, 27]}
  - {rect: [13, 28, 23, 29]}
  - {rect: [30, 0, 32, 12]}
  - {rect: [29, 20, 35, 25]}
  - {rect: [36, 32, 38, 39]}
  - {rect: [42, 7, 44, 21]}
  - {rect: [45, 27, 53, 29]}
  - {rect: [50, 11, 52, 16]}
nets:
  - {name: across, pins: [[5, 20], [58, 14]]}
