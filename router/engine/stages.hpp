#pragma once

// The stages of routing. Each starts from wiring without conflicts, and leaves it without any, even if it is stopped.

#include <vector>

#include "router/engine/exchange.hpp"
#include "router/engine/job.hpp"
#include "router/engine/reserve.hpp"

namespace gridroute {

/// The nets that have open connections, in the order that the options ask for.
std::vector<NetId> nets_to_route(Job& job, Order order);

/// Nets in order, each finished wire an obstacle to the rest.
void route_in_sequence(Job& job, Joiner& joiner);

/// Routes the open connections by negotiated congestion, until no paths overlap or it stalls.
/// Returns false if it has abandoned the job, as so much is unsettled that the `reserve` is better than repair.
bool negotiate(Job& job, Reserve reserve);

/// Negotiates one branch afresh, with those that it runs into, for as long as `is_hopeful`. This is no stage: unless it
/// returns true, conflicts remain, and the caller must roll back.
bool renegotiate(Job& job, NetId net, std::size_t branch, const std::function<bool()>& is_hopeful);

/// Forces open connections through, one at a time, and finds new ways for the paths that they cross.
void repair(Job& job, Reserve reserve);

/// Routes again, without giving up a preference, each stretch of these nets that does, and keeps that wherever it can
/// be done. Returns for how many only other nets were in the way.
int reclaim(Job& job, std::span<const NetId> nets);

/// Negotiates the open connections into the wiring that is there, but round rigid paths, unless that leaves more open.
void settle(Job& job);
/// The same for some nets, whatever comes of it. No conflict is left.
void settle(Job& job, std::vector<NetId> nets, double share_of_patience);

/// Makes the exchange, pushing other nets aside, unless that opens a connection. Returns whether it did.
bool exchange(Job& job, const Exchange& exchange);

/// Gives each branch of these nets its turns at pushing others aside, which in tidying it may never get.
void favour(Job& job, std::span<const NetId> nets);

/// Looks for other ways to cross the nets, with fewer vias and detours.
void rework(Job& job);

/// Lowers the true cost of the wiring, and never opens a connection.
void tidy(Job& job);

}  // namespace gridroute
