#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace gridroute {

/// How much of an array will be used. A dense one gets huge pages, which are far quicker to fault in and to address.
enum class Use : std::uint8_t { sparse, dense };

struct ZeroedBytesDeleter {
  std::size_t size = 0;
  void operator()(void* data) const;
};
using ZeroedBytes = std::unique_ptr<void, ZeroedBytesDeleter>;

ZeroedBytes allocate_zeroed(std::size_t size, Use use);

/// An array of all-zero values whose pages take neither time nor memory until they are written.
template <class T>
requires std::is_trivially_copyable_v<T>
class ZeroedArray {
 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t size, Use use = Use::sparse)
      : data_(allocate_zeroed((size + 1) * sizeof(T), use)), size_(size) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return static_cast<T*>(data_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(data_.get()); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

 private:
  ZeroedBytes data_;
  std::size_t size_ = 0;
};

}  // namespace gridroute
