#pragma once

// Opaque links from a design to the file that it was read from, by which `save` answers in that file's own words.

#include <memory>
#include <stdexcept>

namespace gridroute {

struct SourceRecord;

/// Empty for a design that was built in memory. Copies of a design share it.
class FileSource {
  friend SourceRecord;
  std::shared_ptr<const SourceRecord> record_;
};

/// Which of its file's tracks and vias an item is. Assign -1 to make it none of them.
class ItemSource {
 public:
  ItemSource() = default;
  constexpr ItemSource(int none) {
    if (none != kNone) throw std::invalid_argument("only -1 can be assigned to an item's source");
  }

  explicit operator bool() const { return number_ != kNone; }
  friend bool operator==(ItemSource, ItemSource) = default;

 private:
  friend SourceRecord;
  static constexpr int kNone = -1;
  int number_ = kNone;
};

}  // namespace gridroute
