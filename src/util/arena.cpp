#include "util/arena.h"

#include <algorithm>

namespace lp {

void Arena::reset() {
  for (; cleanups_; cleanups_ = cleanups_->next) cleanups_->destroy(cleanups_->object);
  next_ = end_ = chunks_used_ = bytes_used_ = 0;
}

void* Arena::allocate_in_next_chunk(size_t size, size_t alignment) {
  // Chunks grow with the arena, so that a small job touches few pages and a large one makes few calls.
  constexpr size_t smallest = 16 << 10, largest = 1 << 20;
  const size_t needed = size + alignment;
  if (chunks_used_ == chunks_.size()) chunks_.emplace_back();
  Chunk& chunk = chunks_[chunks_used_];
  if (chunk.size < needed) {
    const size_t chunk_size = std::max(needed, std::clamp(bytes_used_, smallest, largest));
    chunk = {std::make_unique_for_overwrite<std::byte[]>(chunk_size), chunk_size};
  }
  ++chunks_used_;
  bytes_used_ += chunk.size;
  next_ = reinterpret_cast<uintptr_t>(chunk.data.get());
  end_ = next_ + chunk.size;
  return allocate(size, alignment);
}

}  // namespace lp
