#pragma once

// Loads, stores and atomic operations on storage buffers and shared memory, in lane IR.

#include <array>
#include <cstddef>
#include <cstdint>

#include "gallium/jit/builder.h"

namespace lp::driver {

/// A range of a buffer. The default is an empty one.
struct StorageDescriptor {
  StorageDescriptor() = default;
  /// `start` is aligned to four bytes. What lies past `max_bytes` is out of range.
  StorageDescriptor(std::byte* start, size_t bytes);

  static constexpr uint32_t max_bytes = 0x7fff'fff0;

  std::byte* memory = nullptr;
  uint32_t size = 0;  ///< In bytes.
};

/// Memory that a shader addresses by unsigned byte offsets, which are multiples of four. A word that does not lie
/// wholly within it reads as zero and is never written.
class Storage {
 public:
  using Words = std::array<jit::U32, 4>;

  /// `descriptor` points to a StorageDescriptor that does not change while the routine runs.
  /// If the memory is `unchanging` too, uniform loads from it merge, and move out of loops.
  static Storage buffer(jit::Builder& b, jit::Ptr descriptor, bool unchanging = false);
  /// Memory that only the running thread touches. Like a buffer's, it needs `memory_slack` readable bytes on each side.
  static Storage shared(jit::Builder& b, jit::Ptr memory, uint32_t bytes);

  jit::U32 size() const { return size_; }

  /// Word i, if bit i of `components` is set, is that at `offset + 4 * i`. It is uniform if the offset is. Lanes that
  /// are not active get anything.
  Words load(jit::U32 offset, unsigned components) const;
  /// These two act for the lanes that are active and `live`. Where stores collide, the highest lane wins.
  void store(jit::U32 offset, const Words& words, unsigned components, jit::Bool live = true) const;
  /// Returns the word as it was.
  jit::U32 atomic(jit::U32 offset, const jit::AtomicOperation& operation, jit::Bool live = true) const;

 private:
  Storage(jit::Builder& b, jit::Ptr memory, jit::U32 size, jit::Sharing sharing, bool unchanging = false)
      : b_(b), memory_(memory), size_(size), sharing_(sharing), unchanging_(unchanging) {}

  jit::Bool holds(jit::U32 offset, unsigned word) const;
  Words gather(jit::U32 offset, unsigned components) const;
  Words load_quads(jit::U32 offset) const;
  Words load_nearby(jit::U32 offset, unsigned components) const;

  jit::Builder& b_;
  jit::Ptr memory_;
  jit::U32 size_;
  jit::Sharing sharing_;
  bool unchanging_;
};

}  // namespace lp::driver
