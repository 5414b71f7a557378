#include "fuzz/fuzzing.hpp"
#include "netlist/grid/movingai.hpp"

/// Each input is tried as a map and as a scenario.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gridroute;
  static const GridDesign room = read_movingai_map(fuzzing::example("fuzz/seeds/room.map"), "room.map");
  fuzzing::unless_refused([&] { return read_movingai_map(fuzzing::as_text(data, size), "fuzz.map"); });
  fuzzing::unless_refused([&] { return read_movingai_scenario(fuzzing::as_text(data, size), "fuzz.scen", room); });
  return 0;
}
