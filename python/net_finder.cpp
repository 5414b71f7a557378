#include <fmt/core.h>

#include "netlist/words.hpp"
#include "python/bindings.hpp"

namespace gridroute::python {

NetId NetFinder::operator()(py::handle net) {
  const NetId count = net_count(*design_);
  if (!py::isinstance<py::str>(net)) {
    const py::ssize_t index =
        py::isinstance<NetView>(net) ? net.cast<const NetView&>().id : PyNumber_AsSsize_t(net.ptr(), PyExc_IndexError);
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    if (index < -count || index >= count) throw py::index_error(fmt::format("the design has no net {}", index));
    return static_cast<NetId>(index < 0 ? index + count : index);
  }
  const auto name = net.cast<std::string>();
  const NetId found = named(name);
  if (found == kNoNet) throw py::key_error("the design has no net named " + quoted_excerpt(name));
  return found;
}

NetId NetFinder::named(std::string_view name) {
  if (by_name_.empty()) {
    for (NetId id = 0; id < net_count(*design_); ++id) by_name_.emplace(net_name(*design_, id), id);
  }
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? kNoNet : found->second;
}

const NetFinder::Wiring& NetFinder::board_wiring(NetId net) {
  if (by_net_.empty()) {
    const auto& board = std::get<Board>(*design_);
    by_net_.resize(board.nets.size());
    for (const Track& track : board.tracks) {
      if (track.net != kNoNet) by_net_[track.net].tracks.push_back(&track);
    }
    for (const Via& via : board.vias) {
      if (via.net != kNoNet) by_net_[via.net].vias.push_back(&via);
    }
  }
  return by_net_[net];
}

}  // namespace gridroute::python
