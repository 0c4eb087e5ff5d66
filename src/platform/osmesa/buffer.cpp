#include "platform/osmesa/buffer.h"

#include <algorithm>
#include <utility>

namespace lp::platform::osmesa {
namespace {

using format::Format;

constexpr PixelLayout layouts[] = {
    {OSMESA_RGBA, GL_UNSIGNED_BYTE, Format::r8g8b8a8_unorm, Format::r8g8b8a8_unorm},
    {OSMESA_RGBA, GL_UNSIGNED_SHORT, Format::r16g16b16a16_unorm, Format::r16g16b16a16_unorm},
    {OSMESA_RGBA, GL_FLOAT, Format::r32g32b32a32_float, Format::r32g32b32a32_float},
    {OSMESA_BGRA, GL_UNSIGNED_BYTE, Format::b8g8r8a8_unorm, Format::b8g8r8a8_unorm},
    {OSMESA_ARGB, GL_UNSIGNED_BYTE, Format::a8r8g8b8_unorm, Format::r8g8b8a8_unorm},
    {OSMESA_RGB, GL_UNSIGNED_BYTE, Format::r8g8b8_unorm, Format::r8g8b8x8_unorm},
    {OSMESA_RGB, GL_UNSIGNED_SHORT, Format::r16g16b16_unorm, Format::r16g16b16a16_unorm},
    {OSMESA_RGB, GL_FLOAT, Format::r32g32b32_float, Format::r32g32b32a32_float},
    {OSMESA_BGR, GL_UNSIGNED_BYTE, Format::b8g8r8_unorm, Format::b8g8r8x8_unorm},
    {OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, Format::b5g6r5_unorm, Format::b5g6r5_unorm},
};

class MemoryOutput final : public Output {
 public:
  explicit MemoryOutput(std::shared_ptr<Buffer> buffer) : buffer_(std::move(buffer)) {}

  std::optional<Size> size() override { return buffer_->size; }

  std::optional<Size> present(pipe::Context& pipe, const Frame& frame) override {
    Buffer& buffer = *buffer_;
    const size_t length = buffer.row_length != 0 ? buffer.row_length : buffer.size.width;
    const pipe::Rect area =
        bounds(frame.image) & bounds(buffer.size) & rectangle(0, 0, static_cast<int>(length), INT32_MAX);
    if (buffer.pixels == nullptr || area.empty()) return size();
    const Format format = buffer.layout->memory;
    const size_t stride = length * format::describe(format).bytes;
    auto* first = static_cast<std::byte*>(buffer.pixels);
    pipe.read(frame.image, area,
              buffer.y_up ? pipe::HostRows<std::byte>{format, first, static_cast<ptrdiff_t>(stride)}
                          : top_row_first(format, first, stride, area.height()));
    if (buffer.depth) copy_depth(pipe, *drawable, buffer);
    return size();
  }

  Drawable* drawable = nullptr;  ///< It owns this.

 private:
  std::shared_ptr<Buffer> buffer_;
};

}  // namespace

const PixelLayout* find_layout(GLenum format, GLenum type) {
  const auto* found =
      std::ranges::find_if(layouts, [&](const PixelLayout& row) { return row.format == format && row.type == type; });
  return found == std::end(layouts) ? nullptr : found;
}

bool is_format(GLenum format) { return std::ranges::count(layouts, format, &PixelLayout::format) != 0; }

std::shared_ptr<Drawable> create_drawable(Config config, const std::shared_ptr<Buffer>& buffer) {
  config.color = buffer->layout->color;
  config.double_buffered = false;
  auto output = std::make_unique<MemoryOutput>(buffer);
  MemoryOutput& owned = *output;
  auto drawable = std::make_shared<Drawable>(config, DrawableKind::memory, std::move(output));
  owned.drawable = drawable.get();
  return drawable;
}

unsigned copy_depth(pipe::Context& pipe, Drawable& drawable, Buffer& buffer) {
  const pipe::Surface depth = drawable.surface(pipe, gl::WindowBuffer::depth_stencil);
  const unsigned bytes = format::describe(depth.format).bytes;
  const size_t stride = size_t{bytes} * size_of(depth).width;
  std::vector<std::byte>& values = buffer.depth ? *buffer.depth : buffer.depth.emplace();
  values.resize(stride * size_of(depth).height);
  pipe.read(depth, bounds(depth), {depth.format, values.data(), static_cast<ptrdiff_t>(stride)});
  return bytes;
}

}  // namespace lp::platform::osmesa
