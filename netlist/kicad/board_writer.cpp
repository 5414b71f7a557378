// Edits the text that a board was read from. Begin at write_board.

#include <fmt/core.h>

#include <bit>
#include <set>
#include <unordered_set>

#include "netlist/board/rule_resolver.hpp"
#include "netlist/field.hpp"
#include "netlist/geometry/box_index.hpp"
#include "netlist/kicad/board_file.hpp"
#include "netlist/kicad/own_ids.hpp"
#include "netlist/own_files.hpp"

namespace gridroute::kicad {
namespace {

/// Exactly, and without needless zeros.
std::string spell_length(Coord length) {
  std::string text =
      fmt::format("{}{}.{:06}", length < 0 ? "-" : "", std::abs(length) / kMillimetre, std::abs(length) % kMillimetre);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string spell_point(std::string_view tag, Point point) {
  return fmt::format("({} {} {})", tag, spell_length(point.x), spell_length(-point.y));
}

/// Where the blanks before `at` begin.
std::size_t before_blanks(std::string_view text, std::size_t at) {
  return text.find_last_not_of(" \t\r\n", at - 1) + 1;
}

/// Whether the file's text for the item still holds. One that was changed, or comes from another board, is written
/// anew.
template <class Item>
bool is_as_read(const Board& board, const BoardFile& file, Item item) {
  const int number = SourceRecord::number_of(item.source);
  const Item* const read =
      item.source && number < std::ssize(file.as_read) ? std::get_if<Item>(&file.as_read[number]) : nullptr;
  if (read == nullptr) return false;
  item.status = read->status;
  if constexpr (std::is_same_v<Item, Via>) {
    const auto form = [](const ViaType& type) { return std::tuple(type.span(), type.radius, type.drill); };
    if (form(board.via_types[item.type]) != form(file.via_types[read->type])) return false;
    item.type = read->type;
  }
  return item == *read;
}

/// The lists of the zones that have a fill, and within whose outline there is new copper of another net.
std::vector<Element> zones_with_stale_fills(const Board& board, const BoardFile& file) {
  struct NewCopper {
    NetId net = kNoNet;
    LayerMask layers = 0;
    Shape shape;
  };
  const auto is_filled = [](Element zone) { return static_cast<bool>(zone.list("filled_polygon")); };
  if (std::ranges::none_of(file.zones, is_filled) && std::ranges::none_of(file.teardrops, is_filled)) return {};
  std::vector<NewCopper> added;
  for (const Track& track : board.tracks) {
    if (!is_as_read(board, file, track)) added.push_back({track.net, layer_bit(track.layer), track.shape()});
  }
  for (const Via& via : board.vias) {
    const ViaType& type = board.via_types[via.type];
    if (!is_as_read(board, file, via)) added.push_back({via.net, type.span(), disc(via.at, type.radius)});
  }
  const BoxIndex index = index_shapes(added);
  const Coord widest = RuleResolver(board).widest_clearance();
  std::vector<Element> stale;
  const auto look_at = [&](const std::vector<Zone>& zones, const std::vector<Element>& lists) {
    for (std::size_t i = 0; i < std::min(zones.size(), lists.size()); ++i) {
      const Zone& zone = zones[i];
      if (!is_filled(lists[i]) || (!stale.empty() && stale.back().index() == lists[i].index())) continue;
      const Coord reach = std::max(widest, zone.settings.clearance.value_or(0));
      const PolygonIndex outline({zone.shape.points});
      const auto crosses = [&](int id) {
        return added[id].net != zone.net && has_layer(added[id].layers, zone.layer) &&
               outline.meets(added[id].shape, reach);
      };
      if (index.any_of(outline.bounds().grown(reach), crosses)) stale.push_back(lists[i]);
    }
  };
  look_at(board.zones, file.zones);
  look_at(board.teardrops, file.teardrops);
  return stale;
}

/// Spells new tracks and vias as the file's version of KiCad would.
class WiringText {
 public:
  WiringText(const Board& board, const BoardFile& file) : board_(board), file_(file) {
    const std::string_view source = file.document.source();
    const std::size_t first_break = source.find('\n');
    const bool has_returns =
        first_break != std::string_view::npos && first_break > 0 && source[first_break - 1] == '\r';
    // The indentation is that of the table of layers, which every board has.
    const std::size_t table = file.document.span(file.document.root().list("layers")).begin;
    const std::size_t line = source.find_last_not_of(" \t", table - 1) + 1;
    const std::string indent(source[line - 1] == '\n' ? source.substr(line, std::min(table - line, kMaxIndent)) : "  ");
    before_item_ = (has_returns ? "\r\n" : "\n") + indent;
    const bool has_line_per_field = file.version >= kUuidVersion;
    before_field_ = has_line_per_field ? before_item_ + indent : " ";
    before_end_ = has_line_per_field ? before_item_ : "";
    for (const Element item : file.wiring) ids_.emplace(id_of(item).text());
  }

  /// All that the file lacks. The last item's id is the file's seal.
  std::string spell() && {
    for (const Track& track : board_.tracks) {
      if (!is_as_read(board_, file_, track)) add(track);
    }
    for (const Via& via : board_.vias) {
      if (!is_as_read(board_, file_, via)) add(via);
    }
    if (!text_.empty()) text_.replace(last_id_, kBlankSeal.size(), kBlankSeal);
    return std::move(text_);
  }

 private:
  static constexpr std::size_t kMaxIndent = 16;

  void add(const Track& track) {
    std::vector<std::string> fields{spell_point("start", track.a), spell_point("end", track.b),
                                    fmt::format("(width {})", spell_length(track.width)),
                                    fmt::format("(layer \"{}\")", board_.layers[track.layer].name)};
    if (track.mid) fields.insert(fields.begin() + 1, spell_point("mid", *track.mid));
    add_item(track.mid ? "arc" : "segment", std::move(fields), track.net, fingerprint(track));
  }

  void add(const Via& via) {
    const ViaType& type = board_.via_types[via.type];
    const int first = std::countr_zero(type.span());
    const int last = std::bit_width(type.span()) - 1;
    const bool is_buried = first > 0 && last + 1 < std::ssize(board_.layers) && file_.version >= kKicad10Version;
    add_item(type.span() == board_.all_layers() ? "via" : (is_buried ? "via buried" : "via blind"),
             {spell_point("at", via.at), fmt::format("(size {})", spell_length(2 * type.radius)),
              fmt::format("(drill {})", spell_length(type.drill)),
              fmt::format(R"((layers "{}" "{}"))", board_.layers[first].name, board_.layers[last].name)},
             via.net, fingerprint(via, type));
  }

  void add_item(std::string_view head, std::vector<std::string> fields, NetId net, std::string print) {
    const std::string_view no_net = file_.version >= kNamedNetsVersion ? "\"\"" : "0";
    fields.push_back(
        fmt::format("(net {})", net == kNoNet ? no_net : file_.document.spelling(file_.net_words.at(net))));
    text_.append(before_item_).append("(").append(head);
    for (const std::string& field : fields) text_.append(before_field_).append(field);
    const std::string id = new_id(std::move(print));
    const bool is_uuid = file_.version >= kUuidVersion;
    text_.append(before_field_).append(is_uuid ? "(uuid \"" : "(tstamp ");
    last_id_ = text_.size();
    text_.append(id).append(is_uuid ? "\")" : ")").append(before_end_).append(")");
  }

  /// A UUID that depends only on the item, unless other wiring has that one.
  std::string new_id(std::string item) {
    for (;;) {
      std::string id = id_for(item);
      if (ids_.insert(id).second) return id;
      item += kNextId;
    }
  }

  const Board& board_;
  const BoardFile& file_;
  std::string before_item_;
  std::string before_field_;
  std::string before_end_;
  std::unordered_set<std::string> ids_;
  std::string text_;
  std::size_t last_id_ = 0;  ///< its offset in the text
};

/// The wiring that is gone from the board, its mentions in groups, and the stale fills; in the order of the text.
std::vector<Span> spans_to_drop(const Board& board, const BoardFile& file) {
  std::vector<bool> stays(file.wiring.size());
  const auto keep = [&](const auto& items) {
    for (const auto& item : items) {
      if (is_as_read(board, file, item)) stays[SourceRecord::number_of(item.source)] = true;
    }
  };
  keep(board.tracks);
  keep(board.vias);
  std::vector<Span> spans;
  std::set<std::string_view> gone;
  for (std::size_t i = 0; i < stays.size(); ++i) {
    if (stays[i]) continue;
    spans.push_back(file.document.span(file.wiring[i]));
    gone.insert(id_of(file.wiring[i]).text());
  }
  for (std::size_t i = 0; i < stays.size() && !gone.empty(); ++i) {
    if (stays[i]) gone.erase(id_of(file.wiring[i]).text());  // ids repeat in real files
  }
  for (const Element group : file.document.root().lists()) {
    if (!group.is_any({"group", "generated"})) continue;
    for (const Element member : group.list("members").words()) {
      if (gone.contains(member.text())) spans.push_back(file.document.span(member));
    }
  }
  for (const Element zone : zones_with_stale_fills(board, file)) {
    for (const Element fill : zone.lists()) {
      if (fill.is_any({"filled_polygon", "fill_segments"})) spans.push_back(file.document.span(fill));
    }
  }
  std::ranges::sort(spans, {}, &Span::begin);
  return spans;
}

/// After the last wiring, or else where KiCad puts it: before the zones and groups at the end.
std::size_t place_for_wiring(const BoardFile& file) {
  if (!file.wiring.empty()) return file.document.span(file.wiring.back()).end;
  Element last;
  for (const Element item : file.document.root().lists()) {
    if (!item.is_any({"zone", "group", "generated", "embedded_fonts", "embedded_files"})) last = item;
  }
  return file.document.span(last).end;
}

}  // namespace

std::string write_board(const Board& board) {
  const BoardFile& file = *file_of(board);
  const auto validate_item = [&](const Field& at, const auto& item) {
    at["net"].require(item.net < std::ssize(file.net_words), "is a net that the board's file lacks");
  };
  Field().each("tracks", board.tracks, validate_item);
  Field().each("vias", board.vias, validate_item);
  const std::string_view source = file.document.source();
  const std::string wiring = WiringText(board, file).spell();
  const std::size_t place = place_for_wiring(file);
  std::string text;
  text.reserve(source.size() + wiring.size());
  std::size_t copied = 0;
  bool is_placed = false;
  const auto copy_up_to = [&](std::size_t end) {
    if (!is_placed && place <= end) {
      text.append(source.substr(copied, place - copied)).append(wiring);
      copied = place;
      is_placed = true;
    }
    text.append(source.substr(copied, end - copied));
  };
  for (const Span& span : spans_to_drop(board, file)) {
    copy_up_to(before_blanks(source, span.begin));
    copied = span.end;
  }
  copy_up_to(source.size());
  if (!wiring.empty()) seal(text);
  return text;
}

std::size_t count_stale_fills(const Board& board) { return zones_with_stale_fills(board, *file_of(board)).size(); }

}  // namespace gridroute::kicad
