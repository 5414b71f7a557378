#pragma once

#include <functional>
#include <vector>

#include "netlist/verdict.hpp"
#include "router/engine/tree.hpp"

namespace gridroute {

enum class Merit : std::uint8_t { none, fair, good };

/// An open connection that is to take the place of some that are made, as a pair's trunk does for its two nets.
struct Exchange {
  struct Link {
    NetId net;
    Joint from;  ///< a terminal
    Joint to;
  };

  NetId net;  ///< of two terminals
  std::vector<Link> spared;
  std::function<Merit(const Path&)> merit;
};

}  // namespace gridroute
