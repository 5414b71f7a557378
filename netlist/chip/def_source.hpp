#pragma once

// The DEF that a chip was read from, and the places in it that the writer edits.

#include <string>
#include <vector>

#include "netlist/chip/chip.hpp"
#include "netlist/source_record.hpp"

namespace gridroute::chip {

/// Bytes [begin, end) of the DEF.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct DefSource : SourceRecord {
  struct NetText {
    std::string name;
    std::vector<TextSpan> given;  ///< its ROUTED wiring, which is dropped if Net::given has been emptied
    std::size_t end = 0;          ///< where its statement has the semicolon
  };

  std::string file;
  std::string text;
  std::vector<NetText> nets;  ///< those of NETS, by NetId
  TextSpan die;               ///< the word DIEAREA
  TextSpan old_version;       ///< the number after VERSION, if that is from before RECT patches
  TextSpan vias_heading;      ///< "VIAS n ;", or an empty span where it belongs
};

/// Null for a chip that was not read from a DEF.
inline const DefSource* def_of(const Chip& chip) { return SourceRecord::of<DefSource>(chip.source); }

}  // namespace gridroute::chip
