#pragma once

// The design rules as the router sees them: one symmetric test between two pieces of metal. It errs on the safe side
// wherever the exact rule depends on metal that has yet to be laid.

#include <cmath>
#include <cstdint>

#include "netlist/chip/chip.hpp"

namespace gridroute::chip {

/// Bits for the edges of a box that are line ends.
using Ends = std::uint8_t;
inline constexpr Ends kLeftEnd = 1;
inline constexpr Ends kBottomEnd = 2;
inline constexpr Ends kRightEnd = 4;
inline constexpr Ends kTopEnd = 8;

/// In place of a spacing: others may touch the piece, but not overlap it.
inline constexpr Coord kKeepOut = -1;

/// A rectangle, with what it asks of its neighbours.
struct Piece {
  Box box;
  Coord spacing = 0;
  Ends ends = 0;
  auto operator<=>(const Piece&) const = default;

  Piece operator+(Point by) const { return {box + by, spacing, ends}; }
};

struct LayerPiece {
  int layer = 0;
  Piece piece;
};

/// The rules of one layer.
class Clearance {
 public:
  /// A piece is too near if its gap to the left or the right of another is less than this.
  struct Reach {
    Coord left;
    Coord right;
  };
  static constexpr Coord kNever = -2 * kMaxCoord;

  explicit Clearance(const Layer& layer) : layer_(&layer) {
    for (const EndOfLine& rule : layer.line_ends) {
      end_ = {std::max(end_.spacing, rule.spacing), std::max(end_.width, rule.width),
              std::max(end_.within, rule.within)};
    }
  }

  [[nodiscard]] Coord least() const { return std::max(1, layer_->spacing); }
  /// How far the rules of a piece can reach.
  [[nodiscard]] Coord range(Coord spacing) const { return std::max({spacing, end_.spacing, end_.within}); }

  /// A wire, or a part of one, that ends in nothing but more metal.
  [[nodiscard]] Piece wire(const Box& box) const { return {box, least(), 0}; }

  /// A box that may be all the metal there is: each short edge is a line end.
  [[nodiscard]] Piece alone(const Box& box) const {
    const int ends =
        (box.height() < end_.width ? kLeftEnd | kRightEnd : 0) | (box.width() < end_.width ? kBottomEnd | kTopEnd : 0);
    return {box, std::max(1, layer_->spacing_for(box.thickness(), std::max(box.width(), box.height()))),
            static_cast<Ends>(ends)};
  }

  /// The ends of `piece` that remain when `other` is merged with it.
  [[nodiscard]] static Ends ends_left(const Piece& piece, const Box& other) {
    const Box& box = piece.box;
    if (!joined(box, other) || box.contains(other)) return piece.ends;
    // An end is lost to metal that goes on past it, or that is flush with it and makes it longer.
    const int taller = other.y0 < box.y0 || other.y1 > box.y1 ? 1 : 0;
    const int wider = other.x0 < box.x0 || other.x1 > box.x1 ? 1 : 0;
    const int buried = (other.x0 < box.x0 + taller ? kLeftEnd : 0) | (other.y0 < box.y0 + wider ? kBottomEnd : 0) |
                       (other.x1 > box.x1 - taller ? kRightEnd : 0) | (other.y1 > box.y1 - wider ? kTopEnd : 0);
    return piece.ends & ~buried;
  }

  /// How near `b` may not come beside `a`, at the height that it has.
  [[nodiscard]] Reach reach(const Piece& a, const Piece& b) const {
    const Coord above = b.box.y0 - a.box.y1;
    const Coord gap = std::max(above, a.box.y0 - b.box.y1);
    if (std::min(a.spacing, b.spacing) == kKeepOut) return gap < 0 ? Reach{0, 0} : Reach{kNever, kNever};
    const Coord spacing = std::max(a.spacing, b.spacing);
    Coord both = kNever;
    if (gap <= 0) {
      both = spacing;
    } else if (gap < spacing) {
      both = 1 + static_cast<Coord>(std::sqrt(static_cast<double>(squared(spacing) - squared(gap) - 1)));
    }
    if (gap < end_.spacing && gap >= 0) {
      const auto& [lower, upper] = above >= 0 ? std::pair(a.ends, b.ends) : std::pair(b.ends, a.ends);
      if ((lower & kTopEnd) != 0 || (upper & kBottomEnd) != 0) both = std::max(both, end_.within);
    }
    if (gap >= end_.within || (a.ends | b.ends) == 0) return {both, both};
    const auto facing = [&](Ends left, Ends right) {
      return std::max(both, (left & kRightEnd) != 0 || (right & kLeftEnd) != 0 ? end_.spacing : 0);
    };
    return {facing(b.ends, a.ends), facing(a.ends, b.ends)};
  }

  [[nodiscard]] bool clash(const Piece& a, const Piece& b) const {
    const auto [left, right] = reach(a, b);
    return a.box.x0 - b.box.x1 < left && b.box.x0 - a.box.x1 < right;
  }

 private:
  const Layer* layer_;
  EndOfLine end_;  // the strictest of the layer's rules in each respect
};

}  // namespace gridroute::chip
