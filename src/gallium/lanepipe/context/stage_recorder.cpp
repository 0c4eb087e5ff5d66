#include "gallium/lanepipe/context/stage_recorder.h"

#include <algorithm>
#include <bit>

#include "gallium/lanepipe/texel/binding.h"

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

void StageRecorder::record_samplers(const StageBindings& bound, Queue& queue) {
  const uint32_t units = bound.shader->info().samplers;
  const std::span descriptors = queue.scene().arena().raw_array<SamplerDescriptor>(std::bit_width(units));
  for (const unsigned unit : SetBits(units)) {
    const auto& [view, state] = bound.samplers[unit];
    if (view.texture) {
      Texture& texture = driver_texture(*view.texture);
      queue.use(texture, Use::sample);
      descriptors[unit] = make_texture_descriptor(view, state, texture.data(), texture.layout());
      if (Backlog* backlog = texture.backlog()) {
        descriptors[unit].supply = {backlog->debts(), Backlog::catch_up_tiles, backlog, backlog->tiles_across()};
      }
    } else if (view.buffer) {
      Buffer& buffer = driver_buffer(*view.buffer);
      queue.use(buffer, Use::sample);
      descriptors[unit] = make_buffer_descriptor(view, buffer.data(), buffer.size());
    }
  }
  data_.samplers = descriptors.data();
}

bool StageRecorder::record_buffers(const StageBindings& bound, Arena& arena) {
  const uint32_t slots = bound.shader->info().constant_buffers & ~1U;
  bool changed = false;
  for (const unsigned slot : SetBits(slots)) {
    const BufferBinding& binding = bound.buffers[slot];
    const Buffer* buffer = binding.buffer ? &driver_buffer(*binding.buffer) : nullptr;
    std::span<const std::byte> range;
    if (buffer && binding.offset < buffer->size()) {
      range = {buffer->data() + binding.offset, std::min(binding.size, buffer->size() - binding.offset)};
    }
    const Copy wanted{buffer ? buffer->version() : ~uint64_t{0}, binding.offset, range.size(),
                      bound.shader->source().buffer_sizes[slot] + slot_bytes};
    const Copy& kept = copies_[slot];
    if (kept.version == wanted.version && kept.offset == wanted.offset && kept.available == wanted.available &&
        kept.size >= wanted.size) {
      continue;
    }
    buffers_[slot] = padded_copy(range, wanted.size, arena);
    copies_[slot] = wanted;
    changed = true;
  }
  // The whole table, since the next shader may read other slots that have not changed.
  if (changed) data_.buffers = arena.copy(std::span<const std::byte* const>(buffers_)).data();
  return changed;
}

}  // namespace lp::driver
