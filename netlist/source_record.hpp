#pragma once

#include <memory>
#include <utility>

#include "netlist/source.hpp"

namespace gridroute {

/// What lies behind a FileSource: what a reader leaves for its writer. Each format derives its own.
struct SourceRecord {
  virtual ~SourceRecord() = default;

  static FileSource keep(std::shared_ptr<const SourceRecord> record) {
    FileSource source;
    source.record_ = std::move(record);
    return source;
  }

  /// Null if the design came from another format, or from none.
  template <class Record>
  static const Record* of(const FileSource& source) {
    return dynamic_cast<const Record*>(source.record_.get());
  }

  /// A file's tracks and vias are numbered together, from 0.
  static ItemSource item(std::size_t number) {
    ItemSource source;
    source.number_ = static_cast<int>(number);
    return source;
  }
  static int number_of(ItemSource source) { return source.number_; }
};

}  // namespace gridroute
