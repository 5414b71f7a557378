#include <cstdlib>

#include "fuzz/fuzzing.hpp"
#include "netlist/kicad/kicad.hpp"
#include "netlist/validate.hpp"

/// The input is a board, then its project, then its rules, with a form feed between them; the last two may be missing.
/// A board that is accepted must be valid, and be written again as one that is.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gridroute;
  std::string_view rest = fuzzing::as_text(data, size);
  const auto next = [&](const char* name) {
    const std::string_view text = rest.substr(0, rest.find('\f'));
    rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    return kicad::TextFile{name, std::string(text)};
  };
  kicad::ProjectFiles files{.board = next("fuzz.kicad_pcb")};
  if (!rest.empty()) files.project = next("fuzz.kicad_pro");
  if (!rest.empty()) files.custom_rules = next("fuzz.kicad_dru");
  std::optional<Board> board = fuzzing::unless_refused([&] { return kicad::read_board(files); });
  if (!board) return 0;
  validate(*board);
  if (!board->tracks.empty()) board->tracks.front().source = {};  // so that it is removed, and written anew
  const std::size_t tracks = board->tracks.size();
  if (kicad::read_routed({"routed.kicad_pcb", kicad::write_board(*board)}, *board).tracks.size() != tracks)
    std::abort();
  return 0;
}
