#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "gallium/jit/x86/machine.h"

namespace lp::jit::x86 {

/// The constants of a routine, each stored once.
class Pool {
 public:
  /// `bytes` has a power of two as its size, up to a cache line, and is aligned to it.
  Address add(std::span<const std::byte> bytes);
  std::vector<std::byte> take() && { return std::move(bytes_); }

 private:
  static constexpr uint32_t line_bytes = 64;

  std::vector<std::byte> bytes_;
  std::unordered_map<size_t, uint32_t> offset_by_hash_;
  /// For each size, the next free place in the line that holds such constants.
  std::array<uint32_t, 7> next_{};
};

}  // namespace lp::jit::x86
