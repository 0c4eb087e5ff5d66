#include "gallium/lanepipe/context/stage_recorder.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gallium/lanepipe/texel/binding.h"

namespace lp::driver {
namespace {

constexpr size_t slot_bytes = 16;
constexpr std::array<std::byte, slot_bytes> no_constants{};

}  // namespace

void StageRecorder::record_constants(const StageBindings& bound, Arena& arena) {
  const size_t size = bound.shader->source().constant_count * slot_bytes;
  data_.constants = {no_constants.data(), static_cast<uint32_t>(size)};
  if (size == 0) return;
  const std::span copy = arena.raw_array<std::byte>(size, slot_bytes);
  const std::span given = bound.constants.first(std::min(size, bound.constants.size()));
  std::fill(std::copy(given.begin(), given.end(), copy.begin()), copy.end(), std::byte{0});
  data_.constants.data = copy.data();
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
    const size_t available = buffer ? buffer->size() - std::min(binding.offset, buffer->size()) : 0;
    const Copy wanted{buffer ? buffer->version() : ~uint64_t{0}, binding.offset,
                      std::min({binding.size, available, size_t{pipe::max_constant_buffer_size}})};
    if (copies_[slot] == wanted) continue;
    buffers_[slot] = {no_constants.data(), static_cast<uint32_t>(wanted.size)};
    if (wanted.size != 0) {
      void* const copy = arena.allocate(align_up(wanted.size, slot_bytes), slot_bytes);
      buffers_[slot].data = static_cast<std::byte*>(std::memcpy(copy, buffer->data() + wanted.offset, wanted.size));
    }
    copies_[slot] = wanted;
    changed = true;
  }
  // The whole table, since the next shader may read other slots that have not changed.
  if (changed) data_.buffers = arena.copy(std::span<const ConstantBuffer>(buffers_)).data();
  return changed;
}

}  // namespace lp::driver
