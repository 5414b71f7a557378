#include "router/search/jump_scanner.hpp"

namespace gridroute::pathfinding {
namespace {

constexpr int kStride = BitArray::kWindow - 1;

/// A window of bits that begins at a cell and looks up or down its line.
template <bool Up>
struct Sight {
  static constexpr std::uint64_t kAhead = ((std::uint64_t{1} << kStride) - 1) << (Up ? 1 : 63 - kStride);

  static std::uint64_t read(const BitArray& bits, std::size_t at) { return Up ? bits.from(at) : bits.up_to(at); }
  static std::uint64_t ends_of_walls(std::uint64_t bits) { return ~bits & (Up ? bits << 1 : bits >> 1); }
  static int nearest(std::uint64_t bits) { return Up ? std::countr_zero(bits) : std::countl_zero(bits); }
  static std::size_t onward(std::size_t at, int count) { return Up ? at + count : at - count; }
};

/// The distance along a line to the next jump point or stop; 0 if a wall comes first.
template <bool Up>
[[gnu::always_inline]] inline int scan(const BitArray& walls, const BitArray* stops, std::size_t at,
                                       std::size_t stride) {
  using Look = Sight<Up>;
  for (int distance = 0;; distance += kStride, at = Look::onward(at, kStride)) {
    const std::uint64_t line = Look::read(walls, at);
    std::uint64_t events = line | Look::ends_of_walls(Look::read(walls, at - stride)) |
                           Look::ends_of_walls(Look::read(walls, at + stride));
    if (stops != nullptr) events |= Look::read(*stops, at);
    events &= Look::kAhead;
    if (events == 0) continue;
    const int steps = Look::nearest(events);
    return ((Up ? line >> steps : line >> (63 - steps)) & 1) != 0 ? 0 : distance + steps;
  }
}

template <bool Up>
int open_stretch(const BitArray& walls, std::size_t at) {
  using Look = Sight<Up>;
  for (int distance = 0;; distance += kStride, at = Look::onward(at, kStride)) {
    if (const std::uint64_t line = Look::read(walls, at) & Look::kAhead; line != 0)
      return distance + Look::nearest(line) - 1;
  }
}

using Square = std::array<std::uint64_t, 64>;

/// Transposes a square of bits, by swapping ever smaller blocks across the diagonal.
template <int Half = 32>
void flip(Square& square, std::uint64_t mask = 0xFFFFFFFF) {
  for (int block = 0; block < 64; block += 2 * Half) {
    for (int row = block; row < block + Half; ++row) {
      const std::uint64_t difference = (square[row] >> Half ^ square[row + Half]) & mask;
      square[row] ^= difference << Half;
      square[row + Half] ^= difference;
    }
  }
  if constexpr (Half > 1) flip<Half / 2>(square, mask ^ mask << Half / 2);
}

}  // namespace

JumpScanner::JumpScanner(const StepRules& rules)
    : rules_(rules),
      grid_(rules.grid()),
      column_stride_(grid_.height() + 2),
      columns_(column_stride_ * (grid_.width() + 2)) {
  transpose();
  if (!grid_.has_owners()) return;
  for (CellId first = 0; first < grid_.size(); first += 64) {
    for_each_bit(grid_.closed_bits().from(first) & ~grid_.blocked_bits().from(first),
                 [&](int bit) { mark_squeezes_around(first + bit); });
  }
}

void JumpScanner::transpose() {
  const BitArray& rows = grid_.closed_bits();
  for (int y = -1; y <= grid_.height(); y += 64) {
    for (int x = -1; x <= grid_.width(); x += 64) {
      Square square{};
      for (int row = 0; row < std::min(64, grid_.height() + 1 - y); ++row) {
        const CellId first = grid_.id({x, y + row});
        square[row] = (rows.from(first) & 0xFFFFFFFF) | rows.from(first + 32) << 32;
      }
      flip(square);
      for (int column = 0; column < std::min(64, grid_.width() + 1 - x); ++column) {
        if (square[column] != 0) columns_.set_from(column_bit({x + column, y}), square[column]);
      }
    }
  }
}

void JumpScanner::mark_squeezes_around(CellId cell) {
  if (!rules_.diagonals() || !grid_.has_owners()) return;
  if (!has_stops_) {
    row_stops_ = BitArray(grid_.size());
    column_stops_ = BitArray(column_stride_ * (grid_.width() + 2));
    has_stops_ = true;
  }
  for (const int move : {0, 1, 2, 3, 4, 5, 6, 7, kTurn}) {
    const CellId near = rules_.neighbour(cell, move);
    const bool stop = !grid_.closed(near) && rules_.squeezes(near) != 0;
    row_stops_.assign(near, stop);
    column_stops_.assign(column_bit(grid_.cell(near)), stop);
  }
}

void JumpScanner::cells_changed(std::span<const CellId> cells) {
  for (const CellId cell : cells) {
    columns_.assign(column_bit(grid_.cell(cell)), grid_.closed(cell));
    mark_squeezes_around(cell);
  }
}

int JumpScanner::clearance(Cell cell, int move) const {
  const BitArray& walls = move < 2 ? grid_.closed_bits() : columns_;
  const std::size_t at = move < 2 ? grid_.id(cell) : column_bit(cell);
  return move % 2 == 0 ? open_stretch<true>(walls, at) : open_stretch<false>(walls, at);
}

inline bool JumpScanner::can_step(Cell cell, int dx, int dy) const {
  const CellId here = grid_.id(cell);
  const CellId next_row = here + dy * grid_.stride();
  const BitArray& closed = grid_.closed_bits();
  return ((closed.from(here + dx) | closed.from(next_row) | closed.from(next_row + dx)) & 1) == 0;
}

bool JumpScanner::can_sweep(Cell cell, int dx, int dy, int count) const {
  if (dx == 0) return clearance(cell, dy > 0 ? 2 : 3) >= count;
  for (; count > 0 && can_step(cell, dx, dy); --count) cell = {cell.x + dx, cell.y + dy};
  return count == 0;
}

template <int Move>
[[gnu::always_inline]] inline void JumpScanner::run(Cell from) {
  constexpr bool kUp = Move % 2 == 0;
  const int distance =
      Move < 2 ? scan<kUp>(grid_.closed_bits(), has_stops_ ? &row_stops_ : nullptr, grid_.id(from), grid_.stride())
               : scan<kUp>(columns_, has_stops_ ? &column_stops_ : nullptr, column_bit(from), column_stride_);
  if (distance != 0)
    jumps_.push_back({{from.x + distance * kShifts[Move].x, from.y + distance * kShifts[Move].y}, Move});
}

template <int Dx, int Dy>
void JumpScanner::sweep(Cell from) {
  while (can_step(from, Dx, Dy)) {
    from = {from.x + Dx, from.y + Dy};
    if (has_stops_ && row_stops_[grid_.id(from)]) return jumps_.push_back({from, kEveryWay});
    if constexpr (Dx >= 0) run<0>(from);
    if constexpr (Dx <= 0) run<1>(from);
    if constexpr (Dx != 0) run<(Dy > 0 ? 2 : 3)>(from);
  }
}

template <int Move, int Side>
void JumpScanner::turn_if_forced(Cell from) {
  constexpr Cell kAhead = kShifts[Move];
  constexpr Cell kAside = kShifts[Side];
  const Cell side = shifted(from, Side);
  if (closed(side.x, side.y) || !closed(side.x - kAhead.x, side.y - kAhead.y)) return;
  if (rules_.diagonals()) {
    run<Side>(from);
    sweep<kAhead.x + kAside.x, kAhead.y + kAside.y>(from);
  } else if constexpr (Side >= 2) {
    sweep<0, kAside.y>(from);
  }
}

template <int Move>
void JumpScanner::go_on(Cell from) {
  run<Move>(from);
  turn_if_forced<Move, Move ^ 2>(from);
  turn_if_forced<Move, Move ^ 3>(from);
}

void JumpScanner::go_every_way(Cell from) {
  run<0>(from);
  run<1>(from);
  if (!rules_.diagonals()) {
    sweep<0, 1>(from);
    sweep<0, -1>(from);
    return;
  }
  run<2>(from);
  run<3>(from);
  sweep<1, 1>(from);
  sweep<-1, 1>(from);
  sweep<1, -1>(from);
  sweep<-1, -1>(from);
  if (!has_stops_) return;
  for_each_bit(rules_.squeezes(grid_.id(from)), [&](int move) { jumps_.push_back({shifted(from, move), kEveryWay}); });
}

std::span<const JumpScanner::Jump> JumpScanner::jumps_from(Cell cell, int heading) {
  jumps_.clear();
  switch (has_stops_ && row_stops_[grid_.id(cell)] ? kEveryWay : heading) {
    case 0: go_on<0>(cell); break;
    case 1: go_on<1>(cell); break;
    case 2: go_on<2>(cell); break;
    case 3: go_on<3>(cell); break;
    default: go_every_way(cell);
  }
  return jumps_;
}

}  // namespace gridroute::pathfinding
