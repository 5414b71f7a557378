#pragma once

#include <optional>

#include "router/board/session.hpp"

namespace gridroute::pcb {

/// Some ways out are only microns wider than a track, and no lattice for a whole board finds them. This looks around
/// each walled-in part of the outcome on a very fine one, and returns `board` with the ways that it found, if any.
std::optional<Board> with_escapes(const Board& board, const Outcome& outcome, Run& run);

}  // namespace gridroute::pcb
