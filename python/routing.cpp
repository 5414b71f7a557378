#include <fmt/core.h>

#include "netlist/cause_text.hpp"
#include "python/keywords.hpp"

namespace gridroute::python {
namespace {

using SharedVerdict = std::shared_ptr<const Verdict>;

/// Python's Verdict and Result.
struct HeldVerdict {
  SharedVerdict verdict;
  std::shared_ptr<const Design> design;  ///< as it was judged
  py::dict lists;                        ///< those that have been asked for, by name
};
struct HeldResult : HeldVerdict {
  RouteResult figures;  ///< without its verdict
};

/// An open connection or a violation, and the verdict that has the names of its nets.
template <class Item>
struct Finding {
  [[nodiscard]] py::object name(NetId net) const {
    return net == kNoNet ? py::object(py::none()) : text(verdict->nets[net].name);
  }

  SharedVerdict verdict;
  const Item* item;
};
using OpenFinding = Finding<Open>;
using Fault = Finding<Violation>;

/// A list that is made once, so that indexing it in a loop stays cheap.
template <class Make>
void bind_list(py::class_<HeldVerdict>& type, const char* name, Make make) {
  type.def_property_readonly(name, [=](const HeldVerdict& held) -> py::object {
    if (!held.lists.contains(name)) held.lists[name] = make(held);
    return held.lists[name];
  });
}

template <class Item>
auto findings(std::vector<Item> Verdict::*list) {
  return [list](const HeldVerdict& held) {
    return list_of(*held.verdict.*list, [&](const Item& item) { return Finding<Item>{held.verdict, &item}; });
  };
}

void bind_findings(py::module_& module) {
  py::class_<OpenFinding>(module, "Open", "A connection that is missing.")
      .def_property_readonly("net", [](const OpenFinding& open) { return open.name(open.item->net); })
      .def_property_readonly(
          "pins", [](const OpenFinding& open) { return py::make_tuple(text(open.item->from), text(open.item->to)); })
      .def_property_readonly("places",
                             [](const OpenFinding& open) {
                               return py::make_tuple(from_place(open.item->from_place),
                                                     from_place(open.item->to_place));
                             })
      .def_property_readonly("cause", [](const OpenFinding& open) { return text(open.item->cause); })
      .def_property_readonly("blocked_by",
                             [](const OpenFinding& open) {
                               return list_of(open.item->reason.nets, [&](NetId net) { return open.name(net); });
                             })
      .def("__repr__", [](const OpenFinding& open) {
        const Open& item = *open.item;
        return text(fmt::format("<Open {} to {}{}{}>", item.from, item.to, item.cause.empty() ? "" : ": ", item.cause));
      });
  py::class_<Fault>(module, "Violation", "A rule that is broken, or a preference that gave way.")
      .def_property_readonly("kind", [](const Fault& fault) { return text(gridroute::name_of(fault.item->kind)); })
      .def_property_readonly("text", [](const Fault& fault) { return text(fault.item->text); })
      .def_property_readonly("net", [](const Fault& fault) { return fault.name(fault.item->net); })
      .def_property_readonly("other_net", [](const Fault& fault) { return fault.name(fault.item->other_net); })
      .def_property_readonly("place", [](const Fault& fault) { return from_place(fault.item->place); })
      .def_property_readonly("in_input", [](const Fault& fault) { return fault.item->in_input; })
      .def("__repr__", [](const Fault& fault) { return text(fmt::format("<Violation {}>", fault.item->text)); });
}

/// The figures that a whole design and one net both have.
template <class Class, class TallyOf>
void bind_tally(Class& type, TallyOf tally_of) {
  using Value = typename Class::type;
  type.def_property_readonly("completion", [=](const Value& value) { return tally_of(value).completion(); })
      .def_property_readonly("connections", [=](const Value& value) { return tally_of(value).connections; })
      .def_property_readonly("unconnected", [=](const Value& value) { return tally_of(value).unconnected; })
      .def_property_readonly("length", [=](const Value& value) { return tally_of(value).length; })
      .def_property_readonly("vias", [=](const Value& value) { return tally_of(value).vias; })
      .def_property_readonly("bends", [=](const Value& value) { return tally_of(value).bends; });
}

py::list pair_rows(const HeldVerdict& held) {
  return list_of(held.verdict->pairs, [&](const PairVerdict& pair) {
    const auto name = [&](NetId net) { return text(held.verdict->nets[net].name); };
    return py::dict(py::arg("nets") = py::make_tuple(name(pair.positive), name(pair.negative)),
                    py::arg("skew") = std::abs(pair.skew), py::arg("coupled") = pair.coupled);
  });
}

void bind_verdicts(py::module_& module) {
  constexpr const char* kReportHelp = "What the command line prints or writes: text, json, csv or markdown.";
  py::class_<NetVerdict> net(module, "NetVerdict", "The figures of one net.");
  bind_tally(net, [](const NetVerdict& value) { return value.tally; });
  net.def_property_readonly("name", [](const NetVerdict& value) { return text(value.name); });

  py::class_<HeldVerdict> verdict(module, "Verdict", "What the checker finds in a design.");
  bind_tally(verdict, [](const HeldVerdict& held) { return held.verdict->total(); });
  bind_list(verdict, "nets",
            [](const HeldVerdict& held) { return py::cast(held.verdict->nets, py::return_value_policy::copy); });
  bind_list(verdict, "opens", findings(&Verdict::opens));
  bind_list(verdict, "violations", findings(&Verdict::violations));
  bind_list(verdict, "concessions", findings(&Verdict::concessions));
  verdict.def_property_readonly("unit", [](const HeldVerdict& held) { return held.verdict->unit; })
      .def_property_readonly("clean", [](const HeldVerdict& held) { return is_clean(*held.verdict); })
      .def_property_readonly("remedies",
                             [](const HeldVerdict& held) {
                               return list_of(held.verdict->remedies, [&](const Remedy& remedy) {
                                 return text(describe(remedy, *held.verdict));
                               });
                             })
      .def_property_readonly("via_kinds",
                             [](const HeldVerdict& held) {
                               const auto [small, blind, in_pads] = held.verdict->via_kinds;
                               return py::dict(py::arg("small") = small, py::arg("blind") = blind,
                                               py::arg("in_pads") = in_pads);
                             })
      .def_property_readonly("pairs", pair_rows)
      .def(
          "report",
          [](const HeldVerdict& held, const std::string& format) {
            return text(report(*held.design, *held.verdict, to_report_format(format)));
          },
          py::arg("format") = "text", kReportHelp)
      .def_property_readonly("notes", [](const HeldVerdict& held) { return texts(held.verdict->notes); })
      .def("__repr__", [](const HeldVerdict& held) {
        const Tally total = held.verdict->total();
        return fmt::format("<{} complete, {} open, {}, length {} {}, {}>", percent_text(total.completion()),
                           total.unconnected, count_text(held.verdict->violations.size(), "violation"),
                           length_text(total.length), held.verdict->unit, count_text(total.vias, "via"));
      });

  py::class_<HeldResult, HeldVerdict>(module, "Result", "The verdict on a run, and what the run took.")
      .def(
          "report",
          [](const HeldResult& result, const std::string& format) {
            RouteResult whole = result.figures;
            whole.verdict = *result.verdict;
            return text(report(*result.design, whole, to_report_format(format)));
          },
          py::arg("format") = "text", kReportHelp)
      .def_property_readonly("expanded", [](const HeldResult& result) { return result.figures.expanded; })
      .def_property_readonly("seconds", [](const HeldResult& result) { return result.figures.seconds; })
      .def_property_readonly("stopped", [](const HeldResult& result) { return result.figures.stopped; });
}

RouteOptions route_options(const HeldDesign& design, const py::kwargs& arguments) {
  Keywords keywords(arguments);
  RouteOptions options{.search = take_search_options(keywords)};
  // As on the command line.
  if (arguments.contains("algorithm") && !arguments["algorithm"].is_none()) options.strategy = Strategy::sequential;
  keywords.store("strategy", options.strategy);
  keywords.store("order", options.order);
  keywords.take("net_order", [&](py::handle nets) {
    NetFinder find(design.value);
    for (const py::handle net : nets) options.net_order.push_back(find(net));
  });
  take_run_options(keywords, options);
  keywords.finish();
  return options;
}

HeldResult route_design(HeldDesign& design, const py::object& on_progress, const py::kwargs& arguments) {
  const RouteOptions options = route_options(design, arguments);
  const std::shared_ptr<const Design> before = design.value;
  Design routed;
  HeldResult result;
  run_watched(
      on_progress, [&](const Observer& observer) { result.figures = route(routed = *before, options, observer); },
      [&] {
        result.verdict = std::make_shared<const Verdict>(std::move(result.figures.verdict));
        design.replace(std::move(routed), result.verdict);
        result.design = design.value;
      });
  return result;
}

HeldVerdict check_design(const HeldDesign& design, const py::kwargs& arguments) {
  Keywords keywords(arguments);
  const CheckOptions options = take_check_options(keywords);
  keywords.finish();
  const std::shared_ptr<const Design> value = design.value;
  return {std::make_shared<const Verdict>(unlocked([&] { return check(*value, options); })), value};
}

}  // namespace

void bind_routing(py::module_& module) {
  bind_findings(module);
  bind_verdicts(module);
  module.def("route", route_design, py::arg("design"), py::kw_only(), py::arg("on_progress") = py::none(),
             "Adds wiring to the design, and checks it. Connections that stay open are a result, not an error.");
  module.def("check", check_design, py::arg("design"), "Open connections, broken rules and totals, by exact geometry.");
}

}  // namespace gridroute::python
