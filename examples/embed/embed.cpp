// embed DESIGN OUTPUT: routes a grid or a board, and writes its routes or a picture.
#include <api/gridroute.hpp>
#include <cstdio>

int main(int argc, char** argv) try {
  if (argc != 3) throw gridroute::InputError("usage: embed DESIGN OUTPUT");
  gridroute::Design design = gridroute::load({.design = argv[1]});

  const auto report = [](const gridroute::Progress& now) { std::fprintf(stderr, "%d to go \r", now.unsettled); };
  const gridroute::RouteResult result = gridroute::route(design, {.time_limit = 60}, {.on_progress = report});

  for (const gridroute::Open& open : result.verdict.opens) {
    std::printf("open: %s to %s: %s\n", open.from.c_str(), open.to.c_str(), open.cause.c_str());
  }
  gridroute::save(design, result.verdict, argv[2]);
  return result.verdict.opens.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
