#include <fmt/format.h>

#include "netlist/files.hpp"
#include "netlist/grid/movingai.hpp"
#include "netlist/grid/yaml.hpp"
#include "python/arrays.hpp"
#include "python/keywords.hpp"

namespace gridroute::python {
namespace {

/// A dict has the keys of the YAML format, so that format's reader takes it: as JSON, with a line for each entry.
GridDesign grid_from_dict(const py::dict& source) {
  const py::cpp_function to_list([](py::handle value) {
    if (!py::hasattr(value, "tolist"))
      throw py::type_error(fmt::format("a design cannot hold {:.100}", std::string(py::repr(value))));
    return value.attr("tolist")();
  });
  const py::object encode = py::module_::import("json")
                                .attr("JSONEncoder")(py::arg("ensure_ascii") = false, py::arg("default") = to_list)
                                .attr("encode");
  std::vector<std::string> lines;
  if (!source.contains("name")) lines.emplace_back("name: design");
  for (const auto& [key, value] : source) {
    const bool has_entries = py::isinstance<py::list>(value) && py::len(value) > 0;
    lines.push_back(
        fmt::format("{}: {}", std::string(py::str(key)), has_entries ? "" : encode(value).cast<std::string>()));
    if (!has_entries) continue;
    for (const py::handle entry : value) lines.push_back("  - " + encode(entry).cast<std::string>());
  }
  try {
    return unlocked([&] { return parse_grid_design(fmt::format("{}\n", fmt::join(lines, "\n")), "dict"); });
  } catch (const InputError& error) {
    if (error.line < 1 || error.line > lines.size()) throw InputError(error.cause);
    const std::string& line = lines[error.line - 1];
    throw InputError(
        fmt::format("{}, in {}", error.cause, quoted_excerpt(line.substr(line.starts_with("  - ") ? 4 : 0))));
  }
}

/// A list as in the YAML format, or the pins by name.
py::list net_entries(py::handle nets) {
  if (!py::isinstance<py::dict>(nets)) return py::list(py::reinterpret_borrow<py::object>(nets));
  return list_of(nets.cast<py::dict>(),
                 [](const auto& net) { return py::dict(py::arg("name") = net.first, py::arg("pins") = net.second); });
}

GridDesign grid_from_array(py::handle blocked, Keywords& keywords) {
  const auto shape = py::module_::import("numpy").attr("shape")(blocked).cast<std::vector<py::ssize_t>>();
  if (shape.size() != 2 && shape.size() != 3) {
    throw py::type_error("a design comes from a path, a dict, or an array of blocked cells: [y, x] or [layer, y, x]");
  }
  py::dict grid(py::arg("width") = shape.back(), py::arg("height") = shape.end()[-2],
                py::arg("layers") = shape.size() == 3 ? shape.front() : 1);
  py::dict source(py::arg("name") = "array", py::arg("grid") = grid);
  py::handle costs;
  keywords.take("name", [&](py::handle name) { source["name"] = name; });
  keywords.take("layers", [&](py::handle layers) { grid["layers"] = layers; });
  keywords.take("moves", [&](py::handle moves) { grid["moves"] = moves; });
  keywords.take("nets", [&](py::handle nets) { source["nets"] = net_entries(nets); });
  keywords.take("costs", [&](py::handle values) { costs = values; });
  keywords.finish();
  GridDesign design = grid_from_dict(source);
  set_blocked_from(design, blocked);
  if (costs) set_costs_from(design, costs);
  return design;
}

HeldDesign load_files(const std::filesystem::path& path, Keywords& keywords) {
  DesignFiles files{.design = path};
  if (extension_of(path) != ".map") {
    keywords.store("routed", files.routed);
    keywords.store("lefs", files.lefs);
    keywords.store("obstructions", files.obstructions);
    keywords.store("guides", files.guides);
  }
  keywords.finish();
  HeldDesign design(unlocked([&]() -> Design {
    return extension_of(path) == ".map" ? read_movingai_map(read_file(path), path.string()) : load(files);
  }));
  for (const std::filesystem::path& input : files.all()) design.inputs.push_back(std::filesystem::absolute(input));
  return design;
}

HeldDesign load_any(const py::object& source, const py::kwargs& arguments) {
  Keywords keywords(arguments);
  if (py::isinstance<py::str>(source) || py::hasattr(source, "__fspath__"))
    return load_files(source.cast<std::filesystem::path>(), keywords);
  if (!py::isinstance<py::dict>(source)) return HeldDesign(grid_from_array(source, keywords));
  keywords.finish();
  return HeldDesign(grid_from_dict(source));
}

HeldDesign parse_texts(std::string contents, std::string name, const py::kwargs& arguments) {
  Keywords keywords(arguments);
  DesignTexts given{.design = {std::move(name), std::move(contents)}};
  for (const auto& [key, file] : {std::pair{"routed", &given.routed},
                                  {"obstructions", &given.obstructions},
                                  {"guides", &given.guides},
                                  {"project", &given.project},
                                  {"custom_rules", &given.custom_rules}}) {
    keywords.take(key, [key = key, file = file](py::handle value) {
      *file = NamedText{key, value.cast<std::string>()};
    });
  }
  given.lefs = take_lef_texts(keywords);
  keywords.finish();
  return HeldDesign(unlocked([&] { return parse(std::move(given)); }));
}

HeldDesign generate_design(const py::kwargs& arguments) {
  Keywords keywords(arguments);
  GenerateOptions options = take_random_design(keywords);
  keywords.store("layers", options.layers);
  keywords.store("nets", options.nets);
  keywords.store("moves", options.moves);
  keywords.store("seed", options.seed);
  keywords.finish();
  return HeldDesign(unlocked([&] { return generate(options); }));
}

}  // namespace

void bind_loading(py::module_& module) {
  module.def("load", load_any, py::arg("source"),
             "A design from a file, from a dict with the keys of the YAML format, or from an array of blocked cells.");
  module.def("parse", parse_texts, py::arg("text"), py::arg("name") = "design.yaml",
             "A design from a file's contents. The name's extension says the format.");
  module.def("generate", generate_design, "A random grid design or a maze.");
}

}  // namespace gridroute::python
