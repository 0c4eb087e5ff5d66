#include "gallium/lanepipe/context/units.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "gallium/lanepipe/memory/storage.h"
#include "gallium/lanepipe/raster/sketch.h"

namespace lp::driver {
namespace {

Use use_of(uint32_t written, unsigned slot) { return (written >> slot & 1) != 0 ? Use::store : Use::sample; }

const TextureLayout* layout_of(const std::shared_ptr<pipe::Texture>& texture) {
  return texture ? &driver_texture(*texture).layout() : nullptr;
}

template <typename Key, typename Make>
bool update_keys(std::vector<Key>& keys, uint32_t slots, const Make& make) {
  bool changed = keys.size() != std::bit_width(slots);
  keys.resize(std::bit_width(slots));
  for (unsigned slot = 0; slot < keys.size(); ++slot) {
    const Key key = (slots >> slot & 1) != 0 ? make(slot) : Key{};
    changed |= std::exchange(keys[slot], key) != key;
  }
  return changed;
}

template <typename Descriptor, typename Make>
const Descriptor* record_all(Queue& queue, uint32_t slots, const Make& make) {
  if (slots == 0) return nullptr;
  const std::span descriptors = queue.scene().arena().raw_array<Descriptor>(std::bit_width(slots));
  for (const unsigned slot : SetBits(slots)) descriptors[slot] = make(slot);
  return descriptors.data();
}

Buffer& use_buffer(Queue& queue, pipe::Buffer& bound, Use use) {
  Buffer& buffer = driver_buffer(bound);
  queue.use(buffer, use);
  if (use == Use::store) buffer.note_change();
  return buffer;
}

SamplerDescriptor record_sampler(const SamplerBinding& binding, Queue& queue) {
  const auto& [view, state] = binding;
  if (!view.texture) {
    if (!view.buffer) return {};
    const Buffer& buffer = use_buffer(queue, *view.buffer, Use::sample);
    return make_buffer_descriptor(view, buffer.data(), buffer.size());
  }
  Texture& texture = driver_texture(*view.texture);
  queue.use(texture, Use::sample);
  SamplerDescriptor descriptor = make_texture_descriptor(view, state, texture.data(), texture.layout());
  if (Backlog* backlog = texture.backlog()) descriptor.supply = {&backlog->ledger(), consult_backlog, backlog};
  return descriptor;
}

ImageDescriptor record_image(const pipe::ImageView& view, Use use, Queue& queue) {
  if (!view.texture) {
    if (!view.buffer) return {};
    const Buffer& buffer = use_buffer(queue, *view.buffer, use);
    return make_image_descriptor(view, buffer.data(), buffer.size());
  }
  Texture& texture = driver_texture(*view.texture);
  queue.use(texture, use);
  return make_image_descriptor(view, texture.data(), texture.layout());
}

StorageDescriptor record_storage(const BufferBinding& binding, Use use, Queue& queue) {
  if (!binding.buffer || binding.offset >= binding.buffer->size()) return {};
  const Buffer& buffer = use_buffer(queue, *binding.buffer, use);
  return {buffer.data() + binding.offset, std::min(binding.size, buffer.size() - binding.offset)};
}

}  // namespace

bool update_unit_keys(const Bindings& bound, Stage stage, UnitKeys& keys) {
  const StageBindings& units = bound.stage(stage);
  const Shader* shader = units.shader.get();
  const bool new_samplers = update_keys(keys.samplers, shader ? shader->info().samplers : 0, [&](unsigned unit) {
    const auto& [view, state] = units.samplers[unit];
    SamplerKey key = make_sampler_key(shader->source().samplers[unit], view, state, layout_of(view.texture));
    key.on_demand = bound.samples_sparsely(stage, view);
    return key;
  });
  const bool new_images = update_keys(keys.images, shader ? shader->info().images() : 0, [&](unsigned slot) {
    const pipe::ImageView& view = units.images[slot];
    return make_image_key(shader->source().images[slot].target, view, layout_of(view.texture));
  });
  return new_samplers || new_images;
}

void prepare_units(const Bindings& bound, Stage stage, Queue& queue) {
  const StageBindings& units = bound.stage(stage);
  const tgsi::ShaderInfo& info = units.shader->info();
  const bool early = stage < Stage::fragment;
  const auto prepare_buffer = [&](const std::shared_ptr<pipe::Buffer>& buffer, Use use) {
    if (buffer) queue.prepare_for_shader(driver_buffer(*buffer), use, early);
  };
  for (const unsigned unit : SetBits(info.samplers)) {
    const pipe::SamplerView& view = units.samplers[unit].view;
    prepare_buffer(view.buffer, Use::sample);
    if (!view.texture) continue;
    Texture& texture = driver_texture(*view.texture);
    const bool sparse = bound.samples_sparsely(stage, view);
    texture.note_sampling(sparse);
    if (!sparse) queue.settle(texture, Use::sample);
    queue.prepare_for_shader(texture, Use::sample, early);
  }
  for (const unsigned slot : SetBits(info.images())) {
    const pipe::ImageView& view = units.images[slot];
    const Use use = use_of(info.images_written, slot);
    prepare_buffer(view.buffer, use);
    if (!view.texture) continue;
    queue.settle(driver_texture(*view.texture), use);
    queue.prepare_for_shader(driver_texture(*view.texture), use, early);
  }
  for (const unsigned slot : SetBits(info.storage_buffers()))
    prepare_buffer(units.storage[slot].buffer, use_of(info.storage_written, slot));
}

void record_units(const StageBindings& bound, Queue& queue, StageData& data) {
  const tgsi::ShaderInfo& info = bound.shader->info();
  data.samplers = record_all<SamplerDescriptor>(
      queue, info.samplers, [&](unsigned unit) { return record_sampler(bound.samplers[unit], queue); });
  data.images = record_all<ImageDescriptor>(queue, info.images(), [&](unsigned slot) {
    return record_image(bound.images[slot], use_of(info.images_written, slot), queue);
  });
  data.storage = record_all<StorageDescriptor>(queue, info.storage_buffers(), [&](unsigned slot) {
    return record_storage(bound.storage[slot], use_of(info.storage_written, slot), queue);
  });
}

}  // namespace lp::driver
