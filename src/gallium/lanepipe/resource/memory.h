#pragma once

#include <cstddef>

namespace lp::driver {

/// Zeroed bytes, aligned to 64 and with memory_slack around them. Pages that are never touched cost nothing.
class Memory {
 public:
  /// Whether most of the bytes will be touched.
  enum class Filling : bool { dense, sparse };

  explicit Memory(size_t size, Filling filling = Filling::dense);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  std::byte* data() const { return data_; }

 private:
  bool is_mapped() const;

  size_t allocated_;
  void* allocation_;
  std::byte* data_;
};

/// Asks for `count` rows of `bytes`. Rows as short as a tile's are too short for the CPU to fetch ahead by itself, and
/// stores fetch their lines only a few at a time. Inlined by force, since GCC drops a call that does nothing else.
[[gnu::always_inline]] inline void prefetch_rows(const std::byte* first, size_t bytes, size_t count, ptrdiff_t pitch) {
  constexpr size_t line = 64;
  for (size_t row = 0; row < count; ++row, first += pitch) {
    for (size_t offset = 0; offset < bytes; offset += line) __builtin_prefetch(first + offset, 0, 2);
    __builtin_prefetch(first + bytes - 1, 0, 2);
  }
}

}  // namespace lp::driver
