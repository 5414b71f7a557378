# A routing channel: pins along two walls, trunks on one layer and branches on the other. Space is so short that the
# order of the nets decides how far sequential routing gets.
#   gridroute compare designs/channel.yaml -o channel.png
name: channel
grid:
  width: 34
  height: 10
  layers: [{name: trunks, direction: horizontal}, {name: branches, direction: vertical}]
costs: {via: 2, wrong_way: 2}
blockages:
  - {rect: [0, 0, 33, 0]}
  - {rect: [0, 9, 33, 9]}
nets:
  - {name: A, pins: [[4, 0, 1], [6, 0, 1]]}
  - {name: B, pins: [[7, 0, 1], [8, 9, 1]]}
  - {name: C, pins: [[1, 0, 1], [11, 9, 1]]}
  - {name: D, pins: [[6, 9, 1], [12, 9, 1]]}
  - {name: E, pins: [[2, 9, 1], [11, 0, 1], [14, 0, 1]]}
  - {name: F, pins: [[1, 9, 1], [3, 0, 1], [4, 9, 1], [13, 0, 1]]}
  - {name: G, pins: [[3, 9, 1], [5, 0, 1], [5, 9, 1], [22, 9, 1]]}
  - {name: H, pins: [[8, 0, 1], [12, 0, 1], [14, 9, 1], [26, 0, 1]]}
  - {name: I, pins: [[15, 0, 1], [21, 9, 1]]}
  - {name: J, pins: [[7, 9, 1], [10, 0, 1], [21, 0, 1]]}
  - {name: K, pins: [[16, 0, 1], [22, 0, 1]]}
  - {name: L, pins: [[17, 0, 1], [18, 0, 1]]}
  - {name: M, pins: [[26, 9, 1], [29, 0, 1]]}
  - {name: Z, pins: [[23, 9, 1], [31, 0, 1]]}
  - {name: O, pins: [[9, 9, 1], [15, 9, 1], [17, 9, 1]]}
  - {name: P, pins: [[20, 9, 1], [28, 9, 1], [30, 9, 1]]}
  - {name: Q, pins: [[19, 0, 1], [19, 9, 1], [31, 9, 1]]}
  - {name: R, pins: [[24, 0, 1], [29, 9, 1]]}
  - {name: S, pins: [[25, 0, 1], [30, 0, 1]]}
  - {name: T, pins: [[27, 0, 1], [32, 9, 1]]}
  - {name: U, pins: [[28, 0, 1], [32, 0, 1]]}
