#include "netlist/own_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

#include "netlist/files.hpp"
#include "netlist/input_error.hpp"
#include "netlist/system.hpp"

namespace gridroute {
namespace {

namespace fs = std::filesystem;

/// Every mark lies within so many bytes. A session's comes after its name, twice, and that may be a whole path.
constexpr std::size_t kMarkedBytes = 16'384;
/// After the signature, the header chunk, and the next chunk's length and type.
constexpr std::size_t kPngMarkOffset = 8 + 25 + 8;

/// Empty if the file cannot be read.
std::string start_of(const fs::path& path) {
  std::string bytes(kMarkedBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

constexpr std::size_t kSealDigits = kBlankSeal.size() - kSealPrefix.size();

/// Where the seal's digits are, and what they should be.
std::optional<std::pair<std::size_t, std::string>> due_seal(std::string_view text) {
  for (std::size_t start = text.size(); (start = text.substr(0, start).rfind(kSealPrefix)) != std::string_view::npos;) {
    const std::size_t at = start + kSealPrefix.size();
    const std::string_view digits = text.substr(at, kSealDigits);
    if (digits.size() < kSealDigits || digits.find_first_not_of("0123456789abcdef") != std::string_view::npos) continue;
    const std::uint64_t sum = checksum(text.substr(at + kSealDigits), checksum(text.substr(0, at)));
    return std::pair(at, fmt::format("{:016x}", sum).substr(0, kSealDigits));
  }
  return std::nullopt;
}

/// A board that needed no new wiring has no seal, and is a copy of its input.
bool is_own_kicad_board(const fs::path& path, std::span<const fs::path> inputs) {
  try {
    const std::string text = read_file(path);
    return is_sealed(text) || (!inputs.empty() && fs::is_regular_file(inputs[0]) && text == read_file(inputs[0]));
  } catch (const InputError&) {
    return false;
  }
}

bool is_taken(const fs::path& path, std::span<const fs::path> inputs) {
  std::error_code unknown;  // then writing fails too, and says why
  const fs::file_status status = fs::status(path, unknown);
  if (!fs::exists(status)) return false;
  const auto is_it = [&](const fs::path& input) { return fs::equivalent(path, input, unknown); };
  if (!fs::is_regular_file(status) || std::ranges::any_of(inputs, is_it)) return true;
  return extension_of(path) == ".kicad_pcb" ? !is_own_kicad_board(path, inputs) : !has_own_mark(start_of(path));
}

}  // namespace

std::uint64_t checksum(std::string_view bytes, std::uint64_t sum) {
  constexpr std::uint64_t kPrime = 0x100000001b3;
  for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * kPrime;
  return sum;
}

void seal(std::string& text) {
  if (const auto due = due_seal(text)) text.replace(due->first, kSealDigits, due->second);
}

bool is_sealed(std::string_view text) {
  const auto due = due_seal(text);
  return due && text.substr(due->first, kSealDigits) == due->second;
}

bool has_own_mark(std::string_view start) {
  if (start.starts_with("\x89PNG")) {
    return start.substr(std::min(kPngMarkOffset, start.size())).starts_with(kPngMark);
  }
  if (start.starts_with("(session")) return start.find(kSessionMark) != std::string_view::npos;
  return start.substr(0, start.find_first_of("\r\n")) == kCommentMark;
}

fs::path free_or_own_name(const fs::path& usual, std::span<const fs::path> inputs) {
  fs::path path = usual;
  for (int number = 2; is_taken(path, inputs); ++number) {
    path.replace_filename(
        os::path_from(fmt::format("{}.{}{}", usual.stem().string(), number, usual.extension().string())));
  }
  return path;
}

}  // namespace gridroute
