#pragma once

// A .kicad_pcb as the reader leaves it for the writer.

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "netlist/board/board.hpp"
#include "netlist/kicad/document.hpp"
#include "netlist/kicad/kicad.hpp"
#include "netlist/source_record.hpp"

namespace gridroute::kicad {

/// The versions of the format at which something changed that matters here.
inline constexpr int kFirstVersion = 20210101;  ///< earlier ones are KiCad 5's, or previews of 6
inline constexpr int kKicad6Version = 20211014;
inline constexpr int kUuidVersion = 20231231;              ///< (uuid "ID") replaces (tstamp ID)
inline constexpr int kLastZeroInheritsVersion = 20240201;  ///< up to which a margin of 0 means that none is set
inline constexpr int kNamedNetsVersion = 20251028;         ///< nets have no numbers
inline constexpr int kKicad10Version = 20260206;

struct BoardFile : SourceRecord {
  explicit BoardFile(ProjectFiles given) : files(std::move(given)), document(files.board.text, files.board.name) {}

  ProjectFiles files;
  Document document;
  int version = 0;
  std::vector<Element> net_words;                 ///< by net: the number or the name by which items refer to it
  std::vector<Element> wiring;                    ///< by Track::source and Via::source
  std::vector<std::variant<Track, Via>> as_read;  ///< likewise
  std::vector<ViaType> via_types;                 ///< of those
  std::vector<Element> zones;                     ///< by the board's zones: one list may stand for several
  std::vector<Element> teardrops;                 ///< likewise
};

/// Null for a board from elsewhere.
inline const BoardFile* file_of(const Board& board) { return SourceRecord::of<BoardFile>(board.source); }

/// The word that identifies an item, if any.
inline Element id_of(Element item) { return item.list("uuid") ? item.value("uuid") : item.value("tstamp"); }

}  // namespace gridroute::kicad
