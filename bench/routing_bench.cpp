// Whole grid designs: negotiation beside sequential routing, one thread beside all, and growth with size.

#include <benchmark/benchmark.h>

#include "netlist/grid/generate.hpp"
#include "router/grid/route_grid.hpp"

namespace gridroute {
namespace {

void routing(benchmark::State& state, Strategy strategy, int threads) {
  const int side = static_cast<int>(state.range(0));
  const GridDesign design = generate({.width = side, .height = side, .layers = 4, .nets = side, .pins = 3});
  RouteResult result;
  for ([[maybe_unused]] const auto iteration : state) {
    GridDesign copy = design;
    result = route(copy, {.strategy = strategy, .threads = threads});
  }
  const Tally total = result.verdict.total();
  state.counters["completion"] = total.completion();
  state.counters["length"] = total.length;
  state.counters["expanded"] = static_cast<double>(result.expanded);
}

void sizes(benchmark::internal::Benchmark* runs) {
  runs->Arg(100)->Arg(300)->Arg(900)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(routing, negotiate, Strategy::negotiate, 1)->Apply(sizes);
BENCHMARK_CAPTURE(routing, negotiate_on_all_cores, Strategy::negotiate, 0)->Apply(sizes);
BENCHMARK_CAPTURE(routing, sequential, Strategy::sequential, 1)->Apply(sizes);

}  // namespace
}  // namespace gridroute
