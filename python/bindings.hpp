#pragma once

// Begin here. The Python module turns values into the library's and back, and does nothing else. gridroute/__init__.pyi
// declares all that it offers.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <memory>
#include <string_view>
#include <unordered_map>

#include "api/gridroute.hpp"

namespace gridroute::python {

namespace py = pybind11;

/// Finds a design's nets, and a board's wiring by its net. Each table is filled on first use, so hold the lock.
class NetFinder {
 public:
  struct Wiring {
    std::vector<const Track*> tracks;
    std::vector<const Via*> vias;
  };

  explicit NetFinder(std::shared_ptr<const Design> design) : design_(std::move(design)) {}

  /// By index, by name or by Net.
  NetId operator()(py::handle net);
  /// kNoNet if there is none.
  NetId named(std::string_view name);
  const Wiring& board_wiring(NetId net);

 private:
  std::shared_ptr<const Design> design_;
  std::unordered_map<std::string_view, NetId> by_name_;
  std::vector<Wiring> by_net_;
};

/// Python's Design. A change replaces the value, so other threads may go on reading while one routes.
struct HeldDesign {
  explicit HeldDesign(Design design) : value(std::make_shared<const Design>(std::move(design))) {}

  /// Throws InputError for a board or a chip.
  [[nodiscard]] const GridDesign& grid() const;
  void replace(Design design, std::shared_ptr<const Verdict> judged = nullptr);

  std::shared_ptr<const Design> value;
  std::shared_ptr<NetFinder> nets = std::make_shared<NetFinder>(value);
  std::shared_ptr<const Verdict> verdict;  ///< of the run that made the value, if one did
  std::vector<std::filesystem::path> inputs;
};

/// Python's Net.
struct NetView {
  std::shared_ptr<const HeldDesign> design;
  NetId id = kNoNet;
};

inline NetId net_count(const Design& design) {
  return std::visit([](const auto& kind) { return static_cast<NetId>(kind.nets.size()); }, design);
}

inline const std::string& net_name(const Design& design, NetId net) {
  return std::visit([&](const auto& kind) -> const std::string& { return kind.nets[net].name; }, design);
}

/// Names in files are bytes; those that are not UTF-8 become U+FFFD.
py::str text(std::string_view bytes);
py::list texts(const std::vector<std::string>& list);

/// A list of what `convert` makes of each item.
template <class Items, class Convert>
py::list list_of(const Items& items, const Convert& convert) {
  py::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

/// As (x, y, layer), or (x, y) for all layers.
Cell to_cell(py::handle cell);
py::tuple from_cell(Cell cell);
py::tuple from_place(const Place& place);
py::list from_wires(const std::vector<Wire>& wires);

template <class Work>
auto unlocked(const Work& work) {
  const py::gil_scoped_release release;
  return work();
}

/// Runs `work` without the lock. Ctrl-C, an exception from `on_progress` or its answer True asks the work to stop;
/// `keep` is still called, with the lock, before any exception goes on to Python.
void run_watched(const py::object& on_progress, const std::function<void(const Observer&)>& work,
                 const std::function<void()>& keep);

void bind_designs(py::module_& module);
void bind_loading(py::module_& module);
void bind_sketches(py::module_& module);
void bind_routing(py::module_& module);
void bind_comparing(py::module_& module);
void bind_searches(py::module_& module);

}  // namespace gridroute::python
