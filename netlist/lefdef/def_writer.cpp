#include <fmt/compile.h>
#include <fmt/format.h>

#include <iterator>
#include <set>

#include "netlist/chip/def_source.hpp"
#include "netlist/input_error.hpp"
#include "netlist/lefdef/lefdef.hpp"
#include "netlist/own_files.hpp"

namespace gridroute::chip {
namespace {

/// Copies the DEF that was read, stopping to insert wiring. The router puts all of that on whole DEF units.
class DefWriter {
 public:
  explicit DefWriter(const Chip& chip)
      : chip_(chip), source_(*def_of(chip)), text_(source_.text), unit_(chip.def_unit) {
    const std::size_t line_end = text_.find('\n');
    if (line_end != std::string_view::npos && line_end > 0 && text_[line_end - 1] == '\r') newline_ = "\r\n";
  }

  std::string write() {
    if (!has_own_mark(text_)) out_.append(kCommentMark).append(newline_);
    raise_version();
    define_rule_vias();
    // A net may have several entries, so the places to edit are not in the order of the nets.
    std::vector<std::pair<TextSpan, const Net*>> edits;
    for (std::size_t id = 0; id < source_.nets.size(); ++id) {
      const Net& net = chip_.nets[id];
      const DefSource::NetText& text = source_.nets[id];
      if (net.given.empty()) {
        for (const TextSpan span : text.given) edits.emplace_back(span, nullptr);
      }
      if (!net.added.empty()) edits.emplace_back(TextSpan{text.end, text.end}, &net);
    }
    std::ranges::sort(edits, {}, [](const auto& edit) { return edit.first.begin; });
    for (const auto& [span, net] : edits) {
      if (net == nullptr) {
        drop(span);
        continue;
      }
      copy_to(std::max(copied_, text_.find_last_not_of(" \t", span.begin - 1) + 1));
      write_wiring(*net);
      out_ += text_[copied_] == ';' ? " " : "";
    }
    copy_to(text_.size());
    return std::move(out_);
  }

 private:
  void copy_to(std::size_t end) {
    out_ += text_.substr(copied_, end - copied_);
    copied_ = end;
  }

  void drop(TextSpan span) {
    copy_to(span.begin);
    copied_ = span.end;
  }

  void raise_version() {
    const auto has_patches = [](const Net& net) { return !net.added.patches.empty(); };
    if (source_.old_version.end == 0 || std::ranges::none_of(chip_.nets, has_patches)) return;
    if (source_.old_version.begin > source_.vias_heading.begin) return;  // out of its place, where no reader heeds it
    drop(source_.old_version);
    out_ += "5.8";
  }

  void define_rule_vias() {
    std::set<int> used;
    for (const Net& net : chip_.nets) {
      for (const Via& via : net.added.vias) {
        if (chip_.via_types[via.type].origin == ViaOrigin::rule) used.insert(via.type);
      }
    }
    if (used.empty()) return;
    drop(source_.vias_heading);
    const std::size_t known = std::ranges::count(chip_.via_types, ViaOrigin::def, &ViaType::origin);
    out_ += fmt::format("VIAS {} ;", known + used.size());
    for (const int type : used) {
      out_ += fmt::format("{}- {}", newline_, chip_.via_types[type].name);
      for (const auto& [layer, box] : chip_.via_types[type].shapes) {
        out_ += " + RECT " + chip_.layers[layer].name;
        write_point({box.x0, box.y0});
        write_point({box.x1, box.y1});
      }
      out_ += " ;";
    }
    if (source_.vias_heading.begin == source_.vias_heading.end) out_ += fmt::format("{0}END VIAS{0}{0}", newline_);
  }

  void write_point(Point at) {
    fmt::format_to(std::back_inserter(out_), FMT_COMPILE(" ( {} {} )"), at.x / unit_, at.y / unit_);
  }

  /// An extension is stated unless every reader would take it for granted. One that is finer than the DEF's unit
  /// can only be the layer's WIREEXTENSION, which holds without being stated.
  void write_end(const Segment& segment, Point at, Coord extension) {
    if (extension == segment.width / 2 || extension % unit_ != 0) return write_point(at);
    fmt::format_to(std::back_inserter(out_), " ( {} {} {} )", at.x / unit_, at.y / unit_, extension / unit_);
  }

  void write_wiring(const Net& net) {
    const Wiring& wiring = net.added;
    const Coord grid = chip_.manufacturing_grid % unit_ == 0 ? chip_.manufacturing_grid : unit_;
    bool first = true;
    const auto start_path = [&](int layer) {
      if (out_.back() != '\n') out_ += newline_;
      out_ += first ? "      + ROUTED " : "      NEW ";
      out_ += chip_.layers[layer].name;
      first = false;
    };
    for (const Segment& segment : wiring.segments) {
      start_path(segment.layer);
      if (segment.width != wire_width(chip_, net.rule, segment.layer)) out_ += " TAPER";
      write_end(segment, segment.from, segment.from_extension);
      write_end(segment, segment.to, segment.to_extension);
    }
    for (const Via& via : wiring.vias) {
      start_path(chip_.via_types[via.type].below);
      write_point(via.at);
      out_ += ' ';
      out_ += chip_.via_types[via.type].name;
    }
    for (const auto& [layer, box] : wiring.patches) {
      const Point anchor{box.centre().x / grid * grid, box.centre().y / grid * grid};
      const Box offsets = box + (Point{} - anchor);
      start_path(layer);
      write_point(anchor);
      out_ += fmt::format(" RECT ( {} {} {} {} )", offsets.x0 / unit_, offsets.y0 / unit_, offsets.x1 / unit_,
                          offsets.y1 / unit_);
    }
  }

  const Chip& chip_;
  const DefSource& source_;
  std::string_view text_;
  Coord unit_;
  std::string_view newline_ = "\n";
  std::string out_;
  std::size_t copied_ = 0;
};

}  // namespace
}  // namespace gridroute::chip

namespace gridroute {

std::string write_def(const Chip& chip) {
  const chip::DefSource* const def = chip::def_of(chip);
  if (def == nullptr) throw InputError("only a chip that was read from a DEF can be written as one");
  const std::vector<chip::DefSource::NetText>& listed = def->nets;
  bool fits = chip.nets.size() >= listed.size();
  for (std::size_t id = 0; fits && id < chip.nets.size(); ++id) {
    const chip::Net& net = chip.nets[id];
    fits = id < listed.size() && listed[id].end > 0 ? net.name == listed[id].name : net.added.empty();
  }
  if (!fits) throw InputError(def->file, "the chip no longer has this file's nets, so it cannot be written");
  return chip::DefWriter(chip).write();
}

}  // namespace gridroute
