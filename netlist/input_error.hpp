#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gridroute {

/// A file or a request that cannot be used. The message is complete and meant for the user.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// "file:line:column: cause". Lines and columns count from 1.
  InputError(std::string_view file, std::size_t line, std::size_t column, std::string_view cause);

  /// The same, for the byte at `offset` in the file's `text`.
  static InputError at_offset(std::string_view file, std::string_view text, std::size_t offset, std::string_view cause);
};

}  // namespace gridroute
