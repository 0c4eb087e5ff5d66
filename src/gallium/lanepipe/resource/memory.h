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

}  // namespace lp::driver
