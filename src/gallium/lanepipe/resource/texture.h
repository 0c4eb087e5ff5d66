#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "gallium/lanepipe/resource/backlog.h"
#include "gallium/lanepipe/resource/layout.h"
#include "gallium/lanepipe/resource/resource.h"

namespace lp::driver {

class Texture final : public pipe::Texture, public Resource {
 public:
  explicit Texture(const pipe::TextureShape& shape) : Texture(shape, TextureLayout(shape)) {}

  const TextureLayout& layout() const { return layout_; }
  Image image(unsigned level, unsigned layer, pipe::Format format);
  /// That of level 0, or null.
  Backlog* backlog() const { return backlog_.get(); }

  /// Whether it was last sampled through its backlog, so that it is worth putting its draws off.
  bool is_sampled_sparsely() const { return is_sampled_sparsely_; }
  void note_sampling(bool sparse) { is_sampled_sparsely_.store(sparse, std::memory_order_relaxed); }

  // What will be true once the work that has been recorded so far is done.

  /// Notes a level whose tiles may be clear by their flags alone, which a sampler would not see.
  void note_clear(unsigned level) {
    unsettled_levels_ |= 1U << level;
    flagged_levels_ |= 1U << level;
  }
  /// A bit for each of those. For a store, also those whose flags would go on claiming that a tile is clear.
  uint32_t unsettled_levels(Use use) const { return use == Use::store ? flagged_levels_ : unsettled_levels_; }
  void note_settled(uint32_t levels, Use use) {
    unsettled_levels_ &= ~levels;
    if (use == Use::store) flagged_levels_ &= ~levels;
  }
  std::mutex settling;  ///< Held by the context that is queueing the work for that.

 private:
  Texture(const pipe::TextureShape& shape, const TextureLayout& layout)
      : pipe::Texture(shape),
        Resource(layout.bytes),
        layout_(layout),
        flagged_levels_(~(~0U << shape.levels)),
        clear_values_(size_t{shape.levels} * shape.layers),
        tile_flags_(layout.tiles * sizeof(TileFlags), Memory::Filling::sparse) {
    if (Backlog::suits(shape)) backlog_ = std::make_unique<Backlog>(image(0, 0, shape.format));
  }

  TextureLayout layout_;
  std::atomic<uint32_t> unsettled_levels_ = 0;
  std::atomic<uint32_t> flagged_levels_;
  std::atomic<bool> is_sampled_sparsely_ = false;
  std::vector<Texel> clear_values_;
  Memory tile_flags_;
  std::unique_ptr<Backlog> backlog_;
};

inline Texture& driver_texture(pipe::Texture& texture) { return static_cast<Texture&>(texture); }

inline Image Texture::image(unsigned level, unsigned layer, pipe::Format format) {
  const LevelLayout& place = layout_.levels[level];
  const Image first{.data = data() + place.offset,
                    .sample_pitch = place.sample_pitch,
                    .row_pitch = place.row_pitch,
                    .width = place.width,
                    .height = place.height,
                    .texel_bytes = static_cast<uint8_t>(layout_.texel_bytes),
                    .samples = static_cast<uint8_t>(layout_.samples),
                    .format = format,
                    .stored_format = shape().format,
                    .cleared_to = &clear_values_[size_t{level} * shape().layers],
                    .tile_flags = reinterpret_cast<TileFlags*>(tile_flags_.data()) + place.first_tile,
                    .backlog = level == 0 ? backlog_.get() : nullptr};
  return first.layer(layer);
}

/// One of a surface's layers.
inline Image image_of(const pipe::Surface& surface, unsigned layer = 0) {
  return driver_texture(*surface.texture).image(surface.level, surface.layer + layer, surface.format);
}

}  // namespace lp::driver
