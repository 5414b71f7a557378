#pragma once

#include <string>
#include <vector>

#include "api/reports.hpp"

namespace gridroute {

/// Rows of text, for a terminal, a spreadsheet or a document. Names in it stay text in all three.
struct Table {
  struct Column {
    std::string title;
    bool numeric = false;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;  ///< each as long as `columns`

  [[nodiscard]] std::string aligned() const;
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] std::string markdown() const;
  /// CSV, or else Markdown.
  [[nodiscard]] std::string as(ReportFormat format) const { return format == ReportFormat::csv ? csv() : markdown(); }

 private:
  [[nodiscard]] std::vector<std::vector<std::string>> with_titles() const;
};

/// The text with whatever Markdown would act on escaped.
std::string markdown_text(const std::string& text);

}  // namespace gridroute
