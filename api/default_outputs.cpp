#include "api/gridroute.hpp"
#include "netlist/files.hpp"
#include "netlist/gzip.hpp"
#include "netlist/own_files.hpp"

namespace gridroute {

std::vector<DefaultOutput> default_outputs(const Design& design, const DesignFiles& files) {
  std::vector<DefaultOutput> outputs{{routed_file_name(design, files.design)},
                                     {without_gzip_suffix(input_name(files.design)).stem().concat(".png")}};
  for (DefaultOutput& output : outputs) output.name = free_or_own_name(output.usual, files.all());
  return outputs;
}

}  // namespace gridroute
