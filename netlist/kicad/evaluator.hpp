#pragma once

// Evaluates the conditions of custom rules on a board's items, and on wiring that is yet to be laid.

#include <map>
#include <optional>
#include <vector>

#include "netlist/geometry/box_index.hpp"
#include "netlist/kicad/expression.hpp"
#include "netlist/kicad/project.hpp"

namespace gridroute::kicad {

enum class Truth : std::uint8_t { no, maybe, yes };
constexpr Truth truth_of(bool fact) { return fact ? Truth::yes : Truth::no; }
constexpr Truth opposite(Truth truth) { return truth == Truth::maybe ? truth : truth_of(truth == Truth::no); }

/// What A or B stands for. Whatever it leaves out may be anything.
struct Subject {
  ItemList list = ItemList::new_tracks;
  int index = 0;
  std::optional<NetId> net;
  LayerMask layers = 0;
  int part = -1;
  const Pad* pad = nullptr;
  const Hole* hole = nullptr;
  const Track* track = nullptr;
  const Via* via = nullptr;
  const ViaType* via_type = nullptr;
  const Zone* zone = nullptr;
  /// What is no copper, and in no list: the footprint `part` itself, or any drawing on the silkscreen, mask or paste.
  enum class Outsider : std::uint8_t { none, footprint, artwork };
  Outsider outsider = Outsider::none;

  static Subject footprint(int part) { return {.list = ItemList::pads, .part = part, .outsider = Outsider::footprint}; }
  static Subject artwork() { return {.list = ItemList::pads, .outsider = Outsider::artwork}; }

  [[nodiscard]] bool is_track() const { return list == ItemList::new_tracks || list == ItemList::given_tracks; }
  [[nodiscard]] bool is_via() const { return list == ItemList::new_vias || list == ItemList::given_vias; }
  [[nodiscard]] bool is_new() const { return list == ItemList::new_tracks || list == ItemList::new_vias; }
};

/// Each item of the board, a new track for each layer, a new via for each type, and the edge.
std::vector<Subject> list_subjects(const Board& board);

/// A rule area, a zone's outline or a courtyard.
struct Area {
  const Polygons* outline = nullptr;
  LayerMask layers = 0;
  PolygonIndex index;
};

/// What a call such as intersectsArea('x') asks.
struct AreaTest {
  bool encloses = false;
  std::vector<Area> areas;
};

/// The copper layers that a name with wildcards stands for, whether fixed or the author's.
LayerMask layers_named(const Board& board, const RuleContext& context, std::string_view pattern);

/// The names of the layers that Subject::artwork() may be on.
std::vector<std::string> artwork_layers();

/// Whether a property or a function asks only about an item's net.
bool is_about_net(const Expression& reference);

class Evaluator {
 public:
  /// A null item is none at all, as B is for a rule about one item.
  struct Case {
    const Subject* a = nullptr;
    const Subject* b = nullptr;
    std::optional<int> layer;
  };

  /// The first three must outlive it. `file` is for messages.
  Evaluator(const Board& board, const RuleContext& context, const Project& project, std::string file)
      : board_(board), context_(context), project_(project), file_(std::move(file)) {}

  /// Counts work, in evaluations of one operator on one item. Past a limit, this and holds() throw InputError.
  void spend(std::size_t work) const;

  [[nodiscard]] Truth holds(const Expression& condition, const Case& items) const;
  /// With A and B either way round.
  [[nodiscard]] Truth holds_between(const Expression& condition, const Subject& one, const Subject& other,
                                    std::optional<int> layer) const;
  /// Null unless the expression is a call about areas that can be found.
  [[nodiscard]] const AreaTest* area_test(const Expression& call) const;

 private:
  struct Value;

  [[nodiscard]] Value value_of(const Expression& expression, const Case& items) const;
  [[nodiscard]] Value property(const std::string& name, const Subject& item) const;
  [[nodiscard]] Value outsider_property(const std::string& name, const Subject& item) const;
  [[nodiscard]] Truth outsider_call(const Expression& function, const Subject& item) const;
  [[nodiscard]] Value net_property(const std::string& name, NetId net) const;
  [[nodiscard]] Value layer_value(int layer) const;
  [[nodiscard]] Value via_property(const std::string& name, const Subject& via) const;
  [[nodiscard]] static Value pad_property(const std::string& name, const Subject& pad);
  [[nodiscard]] Truth call(const Expression& function, const Subject& item) const;
  [[nodiscard]] Truth net_call(const std::string& name, const std::string& argument, NetId net) const;
  [[nodiscard]] Truth lies_between(const std::vector<Expression>& ends, NetId net) const;
  [[nodiscard]] Truth lies_in(const AreaTest& test, const Subject& item) const;
  [[nodiscard]] bool is_part(int part, const std::string& pattern) const;

  const Board& board_;
  const RuleContext& context_;
  const Project& project_;
  std::string file_;
  mutable std::size_t work_ = 0;
  mutable std::map<std::pair<std::string, std::string>, AreaTest> area_tests_;  ///< by function and argument
};

}  // namespace gridroute::kicad
