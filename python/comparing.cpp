#include "api/compare.hpp"
#include "netlist/files.hpp"
#include "python/keywords.hpp"

namespace gridroute::python {
namespace {

py::dict method_row(const RoutingMethod& method) {
  const SearchOptions& search = method.search;
  return py::dict(
      py::arg("method") = method.label(), py::arg("strategy") = gridroute::name_of(method.strategy),
      py::arg("algorithm") = gridroute::name_of(search.algorithm),
      py::arg("heuristic") = search.heuristic ? std::optional(gridroute::name_of(*search.heuristic)) : std::nullopt,
      py::arg("weight") = search.weight, py::arg("order") = gridroute::name_of(method.order));
}

void add_figures(py::dict& row, const std::optional<Figures>& figures, const std::string& suffix = "") {
  for (std::size_t i = 0; i < kFigureNames.size(); ++i) {
    row[text(std::string(kFigureNames[i]) + suffix)] = figures ? std::optional((*figures)[i]) : std::nullopt;
  }
}

py::list run_rows(const Comparison& comparison) {
  return list_of(comparison.runs, [&](const Trial& run) {
    py::dict row(py::arg("design") = text(comparison.designs[run.design]), **method_row(comparison.methods[run.method]),
                 py::arg("seed") = run.seed, py::arg("nets") = run.nets);
    add_figures(row, run.figures);
    row["unit"] = run.unit;
    row["note"] = text(run.note);
    return row;
  });
}

py::list summary_rows(const Comparison& comparison) {
  return list_of(summarise(comparison), [&](const TrialSummary& summary) {
    py::dict row(**method_row(comparison.methods[summary.method]), py::arg("nets") = summary.nets,
                 py::arg("runs") = summary.runs);
    add_figures(row, summary.runs > 0 ? std::optional(summary.mean) : std::nullopt);
    add_figures(row, summary.runs > 0 ? std::optional(summary.spread) : std::nullopt, "_spread");
    if (summary.unit.empty()) {
      row["length"] = py::none();
      row["length_spread"] = py::none();
    }
    row["note"] = text(summary.note);
    return row;
  });
}

Comparison compare_designs(const py::args& designs, const py::kwargs& arguments) {
  Keywords keywords(arguments);
  CompareOptions options{.random_design = take_random_design(keywords), .layouts = true};
  keywords.store("algorithms", options.algorithms);
  keywords.store("heuristics", options.heuristics);
  keywords.store("weights", options.weights);
  keywords.store("strategies", options.strategies);
  keywords.store("orders", options.orders);
  keywords.store("seeds", options.seeds);
  keywords.store("sweep", options.sweep);
  keywords.store("net_counts", options.net_counts);
  keywords.store("layouts", options.layouts);
  keywords.store("moves", options.route.search.moves);
  take_run_options(keywords, options.route);
  keywords.finish();
  std::vector<ComparedDesign> named;
  for (const py::handle design : designs) {
    if (!py::isinstance<HeldDesign>(design)) throw py::type_error("compare() takes designs, such as load() returns");
    named.push_back({design.attr("name").cast<std::string>(), *design.cast<const HeldDesign&>().value});
  }
  Comparison comparison;
  run_watched(
      py::none(), [&](const Observer& observer) { comparison = compare(std::move(named), options, observer); }, [] {});
  return comparison;
}

py::bytes chart_of(const Comparison& comparison, const std::string& format) {
  return unlocked([&, as = to_picture_format(format)] { return draw_chart(comparison, as); });
}

}  // namespace

void bind_comparing(py::module_& module) {
  py::class_<Comparison>(module, "Comparison", "Several ways to route, side by side.")
      .def_property_readonly("runs", run_rows)
      .def_property_readonly("summary", summary_rows)
      .def_property_readonly("notes", [](const Comparison& comparison) { return texts(comparison.notes); })
      .def("draw", chart_of, py::arg("format") = "png", "The bytes of a chart: png, svg or pdf.")
      .def(
          "save",
          [](const Comparison& comparison, const std::filesystem::path& path) {
            if (const auto table = report_format(path)) return write_file(path, report(comparison, *table));
            const std::optional<PictureFormat> format = picture_format(path.string());
            if (!format)
              throw InputError(path.string(), "a comparison is saved as .png, .svg, .pdf, .csv, .json or .md");
            write_file(path, unlocked([&] { return draw_chart(comparison, *format); }));
          },
          py::arg("path"), "Writes the chart or a table, as the extension says.")
      .def("_repr_png_", [](const Comparison& comparison) { return chart_of(comparison, "png"); });
  module.def("compare", compare_designs,
             "Routes copies of the designs in every combination of the ways that are listed.");
}

}  // namespace gridroute::python
