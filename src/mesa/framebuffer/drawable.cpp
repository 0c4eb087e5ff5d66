#include "mesa/framebuffer/drawable.h"

#include <algorithm>

namespace lp::gl {
namespace {

using format::Format;

pipe::Surface whole(const std::shared_ptr<pipe::Texture>& texture) {
  return {.texture = texture, .format = texture->shape().format};
}

void copy_overlap(pipe::Context& pipe, const std::shared_ptr<pipe::Texture>& to,
                  const std::shared_ptr<pipe::Texture>& from) {
  const auto width = static_cast<int32_t>(std::min(to->shape().width, from->shape().width));
  const auto height = static_cast<int32_t>(std::min(to->shape().height, from->shape().height));
  pipe.copy(whole(to), 0, 0, whole(from), {0, 0, width, height}, pipe::Aspects::all);
}

}  // namespace

Drawable::Drawable(pipe::Screen& screen, const Visual& visual, uint32_t width, uint32_t height)
    : screen_(screen), visual_(visual), width_(0), height_(0) {
  resize(width, height);
}

void Drawable::resize(uint32_t width, uint32_t height) {
  width = std::min(width, pipe::max_target_size);
  height = std::min(height, pipe::max_target_size);
  const std::scoped_lock lock(mutex_);
  size_is_in_doubt_ = false;
  if (width == width_ && height == height_) return;
  width_ = width;
  height_ = height;
  ++generation_;
}

bool Drawable::notice_viewport(float right, float top) {
  const bool differs = right != static_cast<float>(width()) || top != static_cast<float>(height());
  size_is_in_doubt_.store(differs, std::memory_order_relaxed);
  return differs;
}

pipe::TextureShape Drawable::shape_of(WindowBuffer buffer) const {
  pipe::TextureShape shape{
      .width = std::max(width(), 1U), .height = std::max(height(), 1U), .samples = visual_.samples};
  switch (buffer) {
    case WindowBuffer::front: shape.format = visual_.color; break;
    case WindowBuffer::back: shape.format = visual_.double_buffered ? visual_.color : Format::none; break;
    case WindowBuffer::depth_stencil: shape.format = visual_.depth_stencil; break;
    case WindowBuffer::accum:
      shape.format = visual_.accum_bits != 0 ? Format::r32g32b32a32_float : Format::none;
      shape.samples = 1;
      break;
  }
  return shape;
}

pipe::Surface Drawable::surface(pipe::Context& pipe, WindowBuffer buffer) {
  const std::scoped_lock lock(mutex_);
  const pipe::TextureShape shape = shape_of(buffer);
  if (shape.format == Format::none) return {};
  std::shared_ptr<pipe::Texture>& texture = buffers_[static_cast<size_t>(buffer)];
  if (!texture || texture->shape() != shape) {
    // Few programs touch the front buffer of a double-buffered window, so swaps skip it until one does.
    const bool is_new_front = !texture && buffer == WindowBuffer::front;
    const auto source = is_new_front ? buffers_[static_cast<size_t>(WindowBuffer::back)] : texture;
    texture = screen_.create_texture(shape);
    if (source) copy_overlap(pipe, texture, source);
  }
  return whole(texture);
}

void Drawable::copy_back_to_front(pipe::Context& pipe) {
  {
    const std::scoped_lock lock(mutex_);
    if (!visual_.double_buffered || !buffers_[static_cast<size_t>(WindowBuffer::front)]) return;
  }
  copy_overlap(pipe, surface(pipe, WindowBuffer::front).texture, surface(pipe, WindowBuffer::back).texture);
}

}  // namespace lp::gl
