#include "gallium/lanepipe/context/stage_recorder.h"

#include <algorithm>

namespace lp::driver {
namespace {

constexpr size_t slot_bytes = 16;

const std::byte* padded_copy(std::span<const std::byte> bytes, size_t size, Arena& arena) {
  const std::span copy = arena.raw_array<std::byte>(size, slot_bytes);
  std::fill(std::copy_n(bytes.begin(), std::min(size, bytes.size()), copy.begin()), copy.end(), std::byte{0});
  return copy.data();
}

}  // namespace

void StageRecorder::record_constants(const StageBindings& bound, Arena& arena) {
  const size_t size = bound.shader->source().constant_count * slot_bytes;
  data_.constants = size == 0 ? nullptr : padded_copy(bound.constants, size, arena);
}

bool StageRecorder::record_buffers(const StageBindings& bound, Queue& queue) {
  const uint32_t slots = bound.shader->info().constant_buffers & ~1U;
  bool changed = false;
  for (const unsigned slot : SetBits(slots)) {
    const BufferBinding& binding = bound.buffers[slot];
    Buffer* const buffer = binding.buffer ? &driver_buffer(*binding.buffer) : nullptr;
    std::span<const std::byte> range;
    if (buffer && binding.offset < buffer->size()) {
      range = {buffer->data() + binding.offset, std::min(binding.size, buffer->size() - binding.offset)};
    }
    const Copy wanted{buffer ? buffer->version() : ~uint64_t{0}, binding.offset, range.size(),
                      bound.shader->source().buffer_sizes[slot] + slot_bytes};
    const Copy& kept = copies_[slot];
    // The version of a persistent buffer says nothing, and the application keeps it from changing too soon.
    const bool is_persistent = buffer && buffer->is_persistent();
    const bool in_place =
        is_persistent && !range.empty() && binding.offset + wanted.size <= buffer->size() + slot_bytes;
    if (in_place == is_persistent && kept.version == wanted.version && kept.offset == wanted.offset &&
        kept.available == wanted.available && kept.size >= wanted.size) {
      continue;
    }
    if (in_place) queue.use(*buffer, Use::sample);
    buffers_[slot] = in_place ? range.data() : padded_copy(range, wanted.size, queue.scene().arena());
    copies_[slot] = wanted;
    changed = true;
  }
  // The whole table, since the next shader may read other slots that have not changed.
  if (changed) data_.buffers = queue.scene().arena().copy(std::span<const std::byte* const>(buffers_)).data();
  return changed;
}

}  // namespace lp::driver
