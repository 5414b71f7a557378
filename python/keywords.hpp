#pragma once

// Keyword arguments, as the library's options.

#include <functional>

#include "api/pictures.hpp"
#include "api/reports.hpp"
#include "netlist/grid/generate.hpp"
#include "netlist/words.hpp"
#include "python/bindings.hpp"
#include "router/option_names.hpp"

namespace gridroute::python {

/// Hands out the arguments of one call by name. None stands for an option's default.
class Keywords {
 public:
  explicit Keywords(const py::kwargs& arguments);

  /// Calls `use` with the argument, if it was given. A value of the wrong type becomes a TypeError that names it.
  void take(std::string_view name, const std::function<void(py::handle)>& use);

  template <class Value>
  void store(std::string_view name, Value& target) {
    take(name, [&](py::handle value) { read(value, target); });
  }

  /// Throws TypeError for an argument that nobody took.
  void finish() const;

 private:
  template <class Value>
  static void read(py::handle value, Value& target) {
    if constexpr (std::is_enum_v<Value>) {
      target = static_cast<Value>(parse_word(std::string(py::str(value)), kNames<Value>));
    } else {
      target = value.cast<Value>();
    }
  }
  template <class Value>
  static void read(py::handle value, std::optional<Value>& target) {
    read(value, target.emplace());
  }
  /// One value stands for a list of it.
  template <class Value>
  static void read(py::handle value, std::vector<Value>& target) {
    if (py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value) || !py::isinstance<py::iterable>(value))
      return read(value, target.emplace_back());
    for (const py::handle item : value) read(item, target.emplace_back());
  }

  std::vector<std::pair<std::string, py::handle>> given_;
  std::vector<std::string_view> known_;
};

SearchOptions take_search_options(Keywords& keywords);
/// Those that routing and comparing share: all but the search, the strategy and the order.
void take_run_options(Keywords& keywords, RouteOptions& options);
std::vector<NamedText> take_lef_texts(Keywords& keywords);
CheckOptions take_check_options(Keywords& keywords);
PictureOptions take_picture_options(Keywords& keywords);
/// All but the number of layers and nets, the moves and the seed, which comparing reads in its own way.
GenerateOptions take_random_design(Keywords& keywords);

PictureFormat to_picture_format(const std::string& word);
ReportFormat to_report_format(const std::string& word);

}  // namespace gridroute::python
