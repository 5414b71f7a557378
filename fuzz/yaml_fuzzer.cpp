#include "fuzz/fuzzing.hpp"
#include "netlist/grid/yaml.hpp"

/// A design that is accepted must read back from what is written for it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gridroute;
  const auto design = fuzzing::unless_refused(
      [&] { return parse_grid_design(std::string(fuzzing::as_text(data, size)), "fuzz.yaml"); });
  if (design) parse_grid_design(to_yaml(*design), "written.yaml");
  return 0;
}
