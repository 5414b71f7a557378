#include "api/reports/table.hpp"

#include <algorithm>

#include "netlist/words.hpp"

namespace gridroute {
namespace {

std::size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

/// A spreadsheet would run text that starts like a formula, so an apostrophe goes before it.
std::string csv_field(std::string text, bool numeric) {
  if (!numeric && text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::vector<std::vector<std::string>> Table::with_titles() const {
  std::vector<std::vector<std::string>> all(1);
  for (const Column& column : columns) all.front().push_back(column.title);
  all.insert(all.end(), rows.begin(), rows.end());
  return all;
}

std::string Table::aligned() const {
  const auto all = with_titles();
  std::vector<std::size_t> widths(columns.size());
  for (const auto& row : all) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters_in(row[i]));
  }
  std::string text;
  for (const auto& row : all) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - characters_in(row[i]), ' ');
      line += (columns[i].numeric ? padding + printable(row[i]) : printable(row[i]) + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string Table::csv() const {
  std::string text;
  for (const auto& row : with_titles()) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text += csv_field(row[i], columns[i].numeric) + (i + 1 < row.size() ? ',' : '\n');
  }
  return text;
}

std::string Table::markdown() const {
  std::string text;
  for (const auto& row : with_titles()) {
    const bool is_first = text.empty();
    for (const std::string& field : row) text += "| " + markdown_text(field) + ' ';
    text += "|\n";
    if (!is_first) continue;
    for (const Column& column : columns) text += column.numeric ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace gridroute
