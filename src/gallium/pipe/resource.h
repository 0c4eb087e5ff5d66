#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "gallium/format/format.h"
#include "gallium/tgsi/shader.h"

/// The objects that a Screen makes. Any context may use them, and queued work keeps what it needs of them alive.
namespace lp::pipe {

using format::Format;
using tgsi::Stage;
using tgsi::TextureTarget;

/// Linear memory, zero at first.
class Buffer {
 public:
  virtual ~Buffer() = default;
  size_t size() const { return size_; }

 protected:
  explicit Buffer(size_t size) : size_(size) {}

 private:
  size_t size_;
};

struct TextureShape {
  Format format = Format::none;  ///< Not compressed, and of 1, 2, 4, 8 or 16 bytes.
  uint32_t width = 1;
  uint32_t height = 1;  ///< 1 for one-dimensional textures and their arrays.
  uint32_t layers = 1;  ///< Array elements, cube faces, or the slices of a volume.
  uint8_t levels = 1;
  uint8_t samples = 1;
  bool volume = false;  ///< The layers halve from level to level.

  bool operator==(const TextureShape&) const = default;

  uint32_t level_width(unsigned level) const { return std::max(width >> level, 1U); }
  uint32_t level_height(unsigned level) const { return std::max(height >> level, 1U); }
  uint32_t level_layers(unsigned level) const { return volume ? std::max(layers >> level, 1U) : layers; }
};

/// Images in a layout that only the driver knows, zero at first. Row 0 is the bottom row.
class Texture {
 public:
  virtual ~Texture() = default;
  const TextureShape& shape() const { return shape_; }

 protected:
  explicit Texture(const TextureShape& shape) : shape_(shape) {}

 private:
  TextureShape shape_;
};

/// Some layers of one level of a texture.
struct Surface {
  std::shared_ptr<Texture> texture;
  Format format = Format::none;  ///< The texture's, or another of the same size. An sRGB one encodes what is drawn.
  uint8_t level = 0;
  uint32_t layer = 0;
  uint32_t layer_count = 1;

  explicit operator bool() const { return texture != nullptr; }
  bool operator==(const Surface&) const = default;
};

/// A shader, and the code that was generated from it.
class Shader {
 public:
  virtual ~Shader() = default;
  virtual const tgsi::Shader& source() const = 0;
};

/// The end of some work that has been submitted. Any thread may ask about it.
class Fence {
 public:
  virtual ~Fence() = default;
  virtual bool is_done() = 0;
  /// Helps with the work until it is done.
  virtual void wait() = 0;
};

enum class QueryKind : uint8_t {
  samples_passed,
  time_elapsed,
  timestamp,
  fragment_invocations,
  compute_invocations,
  // These three are of one stream.
  primitives_generated,
  primitives_written,
  primitives_dropped,  ///< For want of room in a stream target.
  any_primitives_dropped,
  // The statistics of the stages before the rasteriser.
  vertices_submitted,
  primitives_submitted,
  vertex_invocations,
  control_patches,
  evaluation_invocations,
  geometry_invocations,
  geometry_primitives,
  clipper_inputs,
  clipper_outputs,
};
constexpr unsigned query_kind_count = static_cast<unsigned>(QueryKind::clipper_outputs) + 1;

/// A counter. It belongs to the context that made it.
class Query {
 public:
  virtual ~Query() = default;
};

}  // namespace lp::pipe
