#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "gallium/pipe/context.h"

namespace lp::pipe {

/// The driver. Any thread may call it. What does not fit in memory throws std::bad_alloc.
class Screen {
 public:
  virtual ~Screen() = default;

  /// As in "lanepipe (software, AVX-512)".
  virtual std::string_view name() const = 0;
  /// The clock of timestamp queries, in nanoseconds.
  virtual uint64_t timestamp() const = 0;
  /// Within the pixel, from its lower left corner.
  virtual std::array<float, 2> sample_position(unsigned samples, unsigned index) const = 0;

  virtual std::unique_ptr<Context> create_context() = 0;
  virtual std::shared_ptr<Buffer> create_buffer(size_t size) = 0;
  /// Memory that is never written costs nothing.
  virtual std::shared_ptr<Texture> create_texture(const TextureShape& shape) = 0;
  /// Cheap: code is generated when a draw needs it.
  virtual std::shared_ptr<Shader> create_shader(tgsi::Shader shader) = 0;
};

}  // namespace lp::pipe
