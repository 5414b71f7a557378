// Every command's options. docs/command-line.md and the man page must name them all; a test checks.

#include <fmt/format.h>

#include <limits>

#include <boost/algorithm/string/replace.hpp>
#include "cli/commands.hpp"
#include "cli/parser.hpp"
#include "cli/values.hpp"
#include "netlist/system.hpp"
#include "netlist/words.hpp"
#include "router/option_names.hpp"

namespace gridroute::cli {
namespace {

using Arguments = std::span<const std::string>;
using Count = Parser::Count;
using Take = Parser::Take;

constexpr int kMaxNetCount = 10'000'000;
constexpr double kMaxWeight = 100;

template <class Target>
Take store(Target& target) {
  return [&target](const std::string& text) {
    if (text.empty()) throw InputError("the value is empty");
    if constexpr (std::is_same_v<Target, std::filesystem::path>) {
      target = os::path_from(text);
    } else {
      target = text;
    }
  };
}

template <class List>
Take append(List& list) {
  return [&list](const std::string& text) { store(list.emplace_back())(text); };
}

template <class Target>
Take store_whole(Target& target, std::uint64_t least, std::uint64_t most) {
  return [=, &target](const std::string& text) { target = parse_whole(text, least, most); };
}

Take store_number(std::optional<double>& target, double least, double most) {
  return [=, &target](const std::string& text) { target = parse_number(text, least, most); };
}

Take store_length(std::optional<double>& target) {
  return [&target](const std::string& text) { target = parse_length(text); };
}

template <class Option>
Option parse_name(const std::string& text) {
  return static_cast<Option>(parse_word(text, kNames<Option>));
}

template <class Option, class Target>
Take store_name(Target& target) {
  return [&target](const std::string& text) { target = parse_name<Option>(text); };
}

/// Takes each part of a list with commas.
Take each(const Take& take) {
  return [take](const std::string& text) {
    for (const std::string& part : split(text, ',')) take(part);
  };
}

template <class Option>
Take append_names(std::vector<Option>& list) {
  return each([&list](const std::string& text) { list.push_back(parse_name<Option>(text)); });
}

Take append_algorithms(std::vector<Algorithm>& list) {
  return [&list](const std::string& text) {
    append_names(list)(same_word(text, "all") ? fmt::format("{}", fmt::join(kNames<Algorithm>, ",")) : text);
  };
}

template <class Option>
std::string choices(std::string_view remark) {
  return fmt::format("{} ({})", fmt::join(kNames<Option>, ", "), remark);
}

void add_chip_files(Parser& parser, DesignFiles& files) {
  parser.heading("Chips");
  parser.option("--lef", "FILE", "A LEF file; repeat it, the technology first", append(files.lefs));
  parser.option("--obstructions", "FILE", "Keep-outs in qflow's .obs format", store(files.obstructions));
}

void add_waivers(Parser& parser, std::vector<std::string>& waive) {
  parser.option("--waive", "RULES", "Unchecked or antenna rules that are no fault: names or patterns",
                each(append(waive)));
}

/// `limits` is a BoardLimits, or the router's BoardOptions.
template <class Limits>
void add_board_limits(Parser& parser, Limits& limits) {
  parser.heading("Boards (lengths such as 0.2mm or 8mil)");
  parser.option("--edge-clearance", "LENGTH", "From copper to the outline", store_length(limits.edge_clearance));
  parser.option("--hole-clearance", "LENGTH", "From copper to a drilled hole", store_length(limits.hole_clearance));
  parser.option("--min-width", "LENGTH", "The narrowest that a track may neck down to", store_length(limits.min_width));
}

void add_reporting(Parser& parser, Reporting& reporting, const std::string& outputs) {
  parser.option("-o,--output", "FILE", outputs + "; repeatable", append(reporting.outputs));
  parser.flag("--json", "Print one JSON object in place of the text", [&] { reporting.json = true; });
  parser.flag("-q,--quiet", "Show no progress", [&] { reporting.quiet = true; });
}

void add_pictures(Parser& parser, PictureOptions& pictures, bool animated) {
  parser.heading("Pictures");
  parser.option("--picture-size", "W|WxH", "In pixels", [&](const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    pictures.size = {};
    store_whole(pictures.size.width, kSmallestPicture, kLargestPicture)(text.substr(0, cross));
    if (cross != std::string::npos)
      store_whole(pictures.size.height, kSmallestPicture, kLargestPicture)(text.substr(cross + 1));
  });
  parser.option("--crop", "X0,Y0,X1,Y1", "Only this part, in cells, mm or um", [&](const std::string& text) {
    const std::vector<std::string> parts = split(text, ',');
    if (parts.size() != 4) throw InputError("expected two corners, as X0,Y0,X1,Y1");
    const auto at = [&](int part) { return static_cast<float>(parse_number(parts[part], -1e7, 1e7)); };
    pictures.crop.emplace().include(ScenePoint{at(0), at(1)});
    pictures.crop->include(ScenePoint{at(2), at(3)});
  });
  parser.option("--only-layer", "NAME|N", "Only this layer, by name or counted from 0", store(pictures.layer));
  parser.flag("--side-by-side", "A panel for each layer, as searches always have",
              [&] { pictures.layers_apart = true; });
  parser.flag("--print-colours", "On white, for paper", [&] { pictures.for_print = true; });
  if (!animated) return;
  parser.option("--frames", "N", "The most in a .gif, or in numbered pictures such as -o f%03d.png (default 150)",
                store_whole(pictures.frames, 2, kMostFrames));
  parser.option("--fps", "N", "Frames a second in a .gif (default 10, or 2 for negotiation)",
                store_number(pictures.fps, kSlowestFilm, kFastestFilm));
}

void add_seed(Parser& parser, std::uint64_t& seed) {
  parser.option("--seed", "N", "The same seed gives the same bytes (default 1)",
                store_whole(seed, 0, std::numeric_limits<std::uint64_t>::max()));
}

void add_threads(Parser& parser, int& threads) {
  parser.option("--threads", "N", "Never changes the result (default, or 0: all cores)", store_whole(threads, 0, 1024));
}

void add_moves(Parser& parser, SearchOptions& search) {
  parser.option("--moves", "MOVES", choices<Moves>("grids; default: the design's"), store_name<Moves>(search.moves));
}

/// All but the algorithm.
void add_search(Parser& parser, SearchOptions& search) {
  parser.option("--heuristic", "NAME", choices<Heuristic>("default: the tightest admissible"),
                store_name<Heuristic>(search.heuristic));
  parser.option("--weight", "W", "Weighted A*: faster, and at most W times the cheapest",
                store_number(search.weight, 1, kMaxWeight));
  add_moves(parser, search);
}

/// What stands before and after the last `separator`. `form` shows how the value should look.
std::pair<std::string, std::string> halves(const std::string& text, char separator, std::string_view form) {
  const std::size_t at = text.rfind(separator);
  if (at == std::string::npos || at == 0 || at + 1 == text.size())
    throw InputError(fmt::format("{} is not of the form {}", quoted_excerpt(text), form));
  return {text.substr(0, at), text.substr(at + 1)};
}

Take append_nets_length(std::vector<NetsLength>& list, std::string_view form) {
  return [&list, form](const std::string& text) {
    const auto [nets, length] = halves(text, '=', form);
    list.push_back({{nets}, parse_length(length)});
  };
}

void add_board_craft(Parser& parser, BoardOptions& board) {
  parser.option("--layer-cost", "LAYER=FACTOR", "What track costs on a layer, from 1 to 100, or off; repeatable",
                each([&](const std::string& text) {
                  const auto [layer, factor] = halves(text, '=', "B.Cu=3 or In1.Cu=off");
                  board.layer_costs.push_back(
                      {layer, same_word(factor, "off") ? LayerCost::kBarred : parse_number(factor, 1, kMaxLayerCost)});
                }));
  parser.option("--pair", "NET,NET", "A differential pair that its names do not show; repeatable",
                [&](const std::string& text) { board.pairs.push_back(halves(text, ',', "CANH,CANL")); });
  parser.flag("--no-pairs", "Route the nets of differential pairs as any others", [&] { board.couple_pairs = false; });
  parser.option("--match", "NETS=LENGTH", "Make these nets equally long, to within that; repeatable",
                append_nets_length(board.matches, "DQ*=0.5mm"));
  parser.option("--track-width", "NETS=LENGTH", "The width of these nets' tracks; repeatable",
                append_nets_length(board.widths, "VBUS,+5V=0.8mm"));
  parser.flag("--no-widen", "Leave supplies as narrow as their class", [&] { board.widen_supplies = false; });
  parser.flag("--no-stitch", "Add no vias to cut pours, or beside signal vias", [&] { board.stitch = false; });
  parser.option("--stitch-grid", "LENGTH", "Stitch ground pours on a grid of this pitch",
                store_length(board.stitch_pitch));
  parser.flag("--thermal-vias", "Fill exposed pads with vias to their planes", [&] { board.thermal_vias = true; });
  parser.flag("--blind-vias", "Allow blind vias where connections need them", [&] { board.blind_vias = true; });
  parser.flag("--vias-in-pads", "Allow vias in pads where connections need them", [&] { board.vias_in_pads = true; });
  parser.flag("--jumpers", "Finish a single-sided board with wire links", [&] { board.jumpers = true; });
  parser.flag("--no-advice", "Do not try what might make the open connections", [&] { board.advise = false; });
}

/// What routing and comparing share.
void add_run_options(Parser& parser, RouteOptions& options, DesignFiles& files) {
  parser.option("--effort", "LEVEL", choices<Effort>("default normal"), store_name<Effort>(options.effort));
  parser.option("--time-limit", "SECONDS", "Stop then, with the best legal result so far",
                store_number(options.time_limit, 0, 1e9));
  add_seed(parser, options.seed);
  add_threads(parser, options.threads);
  parser.heading("What to route");
  parser.option("--nets", "NAMES", "Only these nets or classes: names or patterns, with commas", append(options.nets));
  parser.option("--skip-nets", "NAMES", "All but these", append(options.skip_nets));
  parser.option("--layers", "N|NAMES", "The first N layers, or those named", each(append(options.layers)));
  parser.flag("--reroute", "Rip up the selected nets' wiring first, unless it is fixed",
              [&] { options.reroute = true; });
  add_board_limits(parser, options.board);
  parser.flag("--mend", "First rip up the stretches that break a rule or lead nowhere", [&] { options.mend = true; });
  parser.option("--via-cost", "LENGTH", "The length of track that a via is worth",
                store_length(options.board.via_cost));
  add_board_craft(parser, options.board);
  add_chip_files(parser, files);
  parser.option("--guides", "FILE", "A global router's guides, for wires to follow", store(files.guides));
  add_waivers(parser, options.waive);
  parser.flag("--keep-tracks", "Never leave the DEF's tracks, even to finish a crowded design",
              [&] { options.keep_tracks = true; });
}

/// Naming an algorithm selects sequential routing, so `strategy` must be applied after parsing. Returns the options
/// that the window holds: files belong to the design, and its buttons say what is ripped up.
std::vector<OptionHelp> add_routing_options(Parser& parser, RouteOptions& options, std::optional<Strategy>& strategy,
                                            DesignFiles& files) {
  const std::ptrdiff_t others = std::ssize(parser.options());
  parser.heading("How to route");
  parser.option("--strategy", "NAME", choices<Strategy>("default negotiate, or sequential with -a"),
                store_name<Strategy>(strategy));
  parser.option("--order", "NAME", choices<Order>("default file; negotiation takes that as shortest"),
                store_name<Order>(options.order));
  parser.option("-a,--algorithm", "NAME", choices<Algorithm>("default astar"), [&](const std::string& text) {
    options.search.algorithm = parse_name<Algorithm>(text);
    options.strategy = Strategy::sequential;
  });
  add_search(parser, options.search);
  add_run_options(parser, options, files);
  std::vector<OptionHelp> added = parser.options();
  added.erase(added.begin(), added.begin() + others);
  std::erase_if(added,
                [](const OptionHelp& option) { return option.value_name == "FILE" || option.name == "--reroute"; });
  return added;
}

/// A parser of the routing options alone.
struct RoutingParser {
  RouteOptions options;
  std::optional<Strategy> strategy;
  DesignFiles files;
  Parser parser{"gridroute", ""};
  std::vector<OptionHelp> list = add_routing_options(parser, options, strategy, files);
};

/// All but the number of layers and nets, whose options `compare` reads in its own way.
void add_random_design(Parser& parser, GenerateOptions& options) {
  parser.option("--size", "N|WxH", "The grid's size (default 40x40)", [&](const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    store_whole(options.width, 1, kMaxGridSide)(text.substr(0, cross));
    store_whole(options.height, 1, kMaxGridSide)(text.substr(cross + 1));
  });
  parser.option("--width", "N", "The width alone", store_whole(options.width, 1, kMaxGridSide));
  parser.option("--height", "N", "The height alone", store_whole(options.height, 1, kMaxGridSide));
  parser.option("--pins", "N", "Pins of each net (default 2)", store_whole(options.pins, 1, 100'000));
  parser.option("--density", "SHARE", "Of cells blocked (default 0.1), or of a maze's walls (default 1)",
                store_number(options.density, 0, 1));
  parser.flag("--maze", "A maze in place of scattered blockages", [&] { options.maze = true; });
}

template <class Parsed>
Request finish(Parser& parser, Arguments arguments, const Parsed& request) {
  if (const std::optional<int> status = parser.parse(arguments)) return Answered{*status};
  return request;
}

constexpr const char* kOtherCommands = R"(Other commands, each with its own --help:
  gridroute check DESIGN [ROUTED]    find open connections and broken rules
  gridroute compare DESIGN...        set algorithms and strategies side by side
  gridroute view [DESIGN [ROUTED]]   open the window
  gridroute path MAP                 search for single paths
  gridroute generate                 make a random design or a maze

Exit status: 0 all connected and legal, 1 connections open or rules broken, 2 bad input or usage.)";

Request parse_route(Arguments arguments) {
  RouteRequest request;
  RouteOptions& options = request.options;
  std::optional<Strategy> strategy;
  Parser parser("gridroute", "Routes a grid (.yaml), a circuit board (.kicad_pcb, .dsn) or a chip (.def).",
                kOtherCommands);
  parser.positional("DESIGN", Count::one, "The design to route; - reads a grid from standard input",
                    store(request.files.design));
  parser.flag("--version", "Print the version", [] {});
  add_reporting(parser, request.reporting,
                "Routes (.yaml .kicad_pcb .ses .def; - is standard output), a picture (.png .svg .pdf .gif) or a "
                "report (.json .csv .md)");
  parser.flag("--show", "Open the window afterwards (default: without -o, on a desktop)", [&] { request.show = true; });
  parser.flag("--no-show", "Never open the window", [&] { request.show = false; });
  parser.option("--stop-file", "FILE", "Stop, as on Ctrl-C, once this file exists", store(request.stop_file));
  parser.flag("--wires", "Put a grid's pins and wires in the JSON", [&] { request.reporting.wires = true; });
  const std::vector<OptionHelp> routing = add_routing_options(parser, options, strategy, request.files);
  add_pictures(parser, request.reporting.pictures, true);
  if (const std::optional<int> status = parser.parse(arguments)) return Answered{*status};
  options.strategy = strategy.value_or(options.strategy);
  request.option_words = parser.given(routing);
  return request;
}

Request parse_check(Arguments arguments) {
  CheckRequest request;
  Parser parser("gridroute check", "Finds open connections and broken rules, by exact geometry.");
  parser.positional("DESIGN", Count::one, "A .yaml, .kicad_pcb, .dsn or .def, with or without wiring",
                    store(request.files.design));
  parser.positional("ROUTED", Count::optional, "A .yaml, .kicad_pcb, .ses or .def with the wiring to check",
                    store(request.files.routed));
  add_reporting(parser, request.reporting, "A picture (.png .svg .pdf) or a report (.json .csv .md)");
  parser.option("--layers", "N|NAMES", "Wiring on other layers is a violation", each(append(request.options.layers)));
  add_board_limits(parser, request.options.limits);
  add_chip_files(parser, request.files);
  add_waivers(parser, request.options.waive);
  add_pictures(parser, request.reporting.pictures, false);
  return finish(parser, arguments, request);
}

Request parse_view(Arguments arguments) {
  ViewRequest request;
  Parser parser("gridroute view", "Opens the window: on a design, or on an empty maze to draw in.");
  parser.positional("DESIGN", Count::optional, "A .yaml, .map, .kicad_pcb, .dsn or .def", store(request.files.design));
  parser.positional("ROUTED", Count::optional, "A .yaml, .kicad_pcb, .ses or .def with its wiring",
                    store(request.files.routed));
  RouteOptions options;
  std::optional<Strategy> strategy;
  const std::vector<OptionHelp> routing = add_routing_options(parser, options, strategy, request.files);
  if (const std::optional<int> status = parser.parse(arguments)) return Answered{*status};
  request.options = parser.given(routing);
  return request;
}

Request parse_generate(Arguments arguments) {
  GenerateRequest request;
  GenerateOptions& options = request.options;
  Parser parser("gridroute generate", "Makes a random design or a maze.");
  parser.option("-o,--output", "FILE", "A .yaml or a picture; repeatable (default: print the design)",
                append(request.outputs));
  add_random_design(parser, options);
  parser.option("--layers", "N", "Default 2, or 1 for a maze", store_whole(options.layers, 1, kMaxGridLayers));
  parser.option("--net-count", "N", "Default 20, or 1 for a maze", store_whole(options.nets, 0, kMaxNetCount));
  parser.option("--moves", "MOVES", choices<Moves>("default 4"), store_name<Moves>(options.moves));
  add_seed(parser, options.seed);
  return finish(parser, arguments, request);
}

Request parse_compare(Arguments arguments) {
  CompareRequest request;
  CompareOptions& options = request.options;
  Parser parser("gridroute compare",
                "Routes designs in several ways, and sets the results side by side.\n"
                "By default: Lee and A* sequentially, in three net orders, beside negotiation.");
  parser.positional("DESIGN", Count::any, "Any .yaml, .kicad_pcb, .dsn and .def files", append(request.designs));
  add_reporting(parser, request.reporting, "A table (.csv .json .md) or a picture (.png .svg .pdf)");
  parser.heading("What to compare (lists with commas; every combination is run)");
  parser.option("-a,--algorithm", "NAMES", choices<Algorithm>("or all"), append_algorithms(options.algorithms));
  parser.option("--heuristic", "NAMES", choices<Heuristic>("default: the tightest admissible"),
                append_names(options.heuristics));
  parser.option("--weight", "WEIGHTS", "For weighted A*",
                each([&](const std::string& text) { options.weights.push_back(parse_number(text, 1, kMaxWeight)); }));
  parser.option("--strategy", "NAMES", choices<Strategy>("default both, or sequential with -a"),
                append_names(options.strategies));
  parser.option("--order", "NAMES", choices<Order>("default the first three, or file with -a"),
                append_names(options.orders));
  parser.option("--seeds", "N", "Repeat each run with N seeds, from --seed up", store_whole(options.seeds, 1, 10'000));
  parser.heading("For every run");
  add_moves(parser, options.route.search);
  add_run_options(parser, options.route, request.chip_files);
  parser.heading("Sweep (of each design's first nets, or of random designs if none is named)");
  parser.flag("--sweep", "Completion against the number of nets", [&] { options.sweep = true; });
  parser.option(
      "--net-count", "COUNTS", "The numbers of nets (default: eight even steps)",
      each([&](const std::string& text) { store_whole(options.net_counts.emplace_back(), 1, kMaxNetCount)(text); }));
  add_random_design(parser, options.random_design);
  return finish(parser, arguments, request);
}

Request parse_path(Arguments arguments) {
  PathRequest request;
  Parser parser("gridroute path", "Searches for one path, or for each query of a scenario file.");
  parser.positional("MAP", Count::one, "A Moving AI .map or a .yaml design", store(request.map));
  parser.option("--from", "X,Y[,L]", "Where the path starts", [&](const std::string& text) { request.from = text; });
  parser.option("--to", "X,Y[,L]", "Where it ends", [&](const std::string& text) { request.to = text; });
  parser.option("--scen", "FILE", "A Moving AI scenario, in place of --from and --to", store(request.scenario));
  parser.option("--changes", "FILE", "Replan with D* Lite; lines are block X,Y | free X,Y | start X,Y | plan",
                store(request.changes));
  parser.option("-o,--output", "FILE", "A picture (.png .svg .pdf .gif) or a table (.csv .json .md); repeatable",
                append(request.outputs));
  parser.flag("--distances", "Print a small grid's table of distances", [&] { request.task.distances = true; });
  parser.flag("--trace", "Print the frontier after each step", [&] { request.task.trace = true; });
  parser.flag("--json", "Print one JSON object in place of the text", [&] { request.json = true; });
  parser.flag("-q,--quiet", "Show no progress", [] {});
  parser.heading("How to search");
  parser.option("-a,--algorithm", "NAMES", choices<Algorithm>("default astar; several are set side by side"),
                append_algorithms(request.task.algorithms));
  add_search(parser, request.task.search);
  parser.option("--threads", "N", "Has no effect: queries run on one thread, so that their times compare",
                [](const std::string& text) { parse_whole(text, 0, std::numeric_limits<int>::max()); });
  add_pictures(parser, request.pictures, true);
  return finish(parser, arguments, request);
}

}  // namespace

const std::vector<OptionHelp>& routing_option_list() {
  static const std::vector<OptionHelp> list = RoutingParser().list;
  return list;
}

std::string with_flags(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  // The other flags are their fields' names, with dashes.
  static const std::map<std::string, std::string> kRenamed{
      {"lefs", "--lef"},         {"layer_costs", "--layer-cost"},  {"couple_pairs", "--no-pairs"},
      {"pairs", "--pair"},       {"widths", "--track-width"},      {"matches", "--match"},
      {"stitch", "--no-stitch"}, {"widen_supplies", "--no-widen"}, {"stitch_pitch", "--stitch-grid"},
      {"layer", "--only-layer"}, {"net_counts", "--net-count"},    {"advise", "--no-advice"},
      {"scenario", "--scen"}};
  const auto replace = [&](const std::string& field, const std::string& flag) {
    boost::replace_all(message, fmt::format("`{}`", field), flag);
  };
  for (const auto& [field, flag] : kRenamed) replace(field, flag);
  std::vector<std::string> flags{"--obstructions", "--guides", "--crop", "--sweep", "--changes",
                                 "--distances",    "--trace",  "--json", "--wires"};
  for (const OptionHelp& option : routing_option_list()) flags.push_back(option.name);
  for (const std::string& flag : flags) replace(boost::replace_all_copy(flag.substr(2), "-", "_"), flag);
  return message;
}

std::vector<std::string> as_arguments(const OptionWords& words) {
  std::vector<std::string> arguments;
  for (const auto& [name, values] : words) {
    if (values.empty()) arguments.push_back(name);
    for (const std::string& value : values) arguments.push_back(fmt::format("{}={}", name, value));
  }
  return arguments;
}

RouteOptions parse_routing_options(const OptionWords& words) {
  RoutingParser routing;
  routing.parser.parse(as_arguments(words));
  routing.options.strategy = routing.strategy.value_or(routing.options.strategy);
  return routing.options;
}

Request parse_arguments(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("name a design to route, or a command (see gridroute --help)");
  if (std::ranges::count(words, "--version") > 0) {
    fmt::print("gridroute {}\n", version());
    return Answered{};
  }
  const std::string& command = words.front();
  const Arguments rest = Arguments(words).subspan(1);
  if (command == "check") return parse_check(rest);
  if (command == "compare") return parse_compare(rest);
  if (command == "view") return parse_view(rest);
  if (command == "path") return parse_path(rest);
  if (command == "generate") return parse_generate(rest);
  if (command == "route") return parse_route(rest);
  if (command == "help") return parse_route(std::array<std::string, 1>{"--help"});
  if (command.find_first_of("-./") == std::string::npos) {
    constexpr std::array<std::string_view, 5> kCommands{"check", "compare", "view", "path", "generate"};
    throw InputError(fmt::format("{} is neither a design file nor a command; {}", quoted_excerpt(command),
                                 suggestion(command, kCommands)));
  }
  return parse_route(words);
}

}  // namespace gridroute::cli
