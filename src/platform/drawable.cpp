#include "platform/drawable.h"

#include <algorithm>
#include <utility>

#include "gallium/lanepipe/screen.h"

namespace lp::platform {
namespace {

using format::Format;

/// Drawables that are shown keep their bytes in the window systems' usual order, and the others in glReadPixels's.
Format color_of(const Config& config, DrawableKind kind) {
  const bool is_shown = kind == DrawableKind::window || kind == DrawableKind::pixmap;
  if (!is_shown || !config.has_8_bit_color()) return config.color;
  return config.alpha_bits() != 0 ? Format::b8g8r8a8_unorm : Format::b8g8r8x8_unorm;
}

gl::Visual visual_of(const Config& config, DrawableKind kind) {
  const Format color = color_of(config, kind);
  return {.color = config.srgb ? format::to_srgb(color) : color,
          .depth_stencil = config.depth_stencil_format(),
          .samples = std::max<uint8_t>(config.samples, 1),
          .accum_bits = static_cast<uint8_t>(config.accum ? accum_bits : 0),
          .double_buffered = config.double_buffered};
}

}  // namespace

pipe::Surface create_image(Format format, Size size) {
  return {driver::screen().create_texture({.format = format, .width = size.width, .height = size.height}), format};
}

Drawable::Drawable(const Config& config, Size size)
    : gl::Drawable(driver::screen(), visual_of(config, DrawableKind::pbuffer), size.width, size.height),
      config_(config),
      kind_(DrawableKind::pbuffer) {}

Drawable::Drawable(const Config& config, DrawableKind kind, std::unique_ptr<Output> output)
    : gl::Drawable(driver::screen(), visual_of(config, kind), 0, 0),
      config_(config),
      kind_(kind),
      output_(std::move(output)) {
  synchronize();
  output_->on_resize([this](Size size) { resize(size.width, size.height); });
}

bool Drawable::swap(pipe::Context& pipe, const Damage& damage) {
  if (kind_ == DrawableKind::pixmap || !config_.double_buffered) return true;
  copy_back_to_front(pipe);
  const Damage changed = buffer_age() != 0 ? damage : Damage(pipe::everywhere);
  swapped_generation_ = generation();
  const bool shown = present(pipe, gl::WindowBuffer::back, changed, hints.swap_interval != 0);
  pipe.end_frame();
  return shown;
}

void Drawable::present_part(pipe::Context& pipe, const pipe::Rect& area) {
  if (!config_.double_buffered) return;
  const pipe::Surface front = surface(pipe, gl::WindowBuffer::front);
  const pipe::Surface back = surface(pipe, gl::WindowBuffer::back);
  const pipe::Rect part = area & bounds(front) & bounds(back);
  if (part.empty()) return;
  // A new front buffer is a copy of the back buffer, which has changed since the last swap. The window has not.
  if (kind_ == DrawableKind::window && !std::exchange(has_presented_part_, true)) fetch(pipe);
  pipe.copy(front, part.x0, part.y0, back, part, pipe::Aspects::all);
  present(pipe, gl::WindowBuffer::front, Damage(part));
}

void Drawable::present_front(pipe::Context& pipe) { present(pipe, gl::WindowBuffer::front, Damage(pipe::everywhere)); }

void Drawable::fetch_native(pipe::Context& pipe) {
  if (kind_ == DrawableKind::pixmap) fetch(pipe);
}

void Drawable::fetch(pipe::Context& pipe) {
  const std::scoped_lock lock(output_mutex_);
  output_->fetch(pipe, image(pipe, gl::WindowBuffer::front));
}

bool Drawable::synchronize() {
  const std::scoped_lock lock(output_mutex_);
  return !output_ || follow(output_->size());
}

void Drawable::copy_to(pipe::Context& pipe, Output& output) {
  const pipe::Surface source = image(pipe, main_buffer());
  output.present(pipe, {source, Damage(bounds(source))});
}

/// Window systems take the bytes as they are, with no sRGB decoding.
pipe::Surface Drawable::image(pipe::Context& pipe, gl::WindowBuffer buffer) {
  pipe::Surface view = surface(pipe, buffer);
  view.format = format::to_linear(view.format);
  return view;
}

bool Drawable::present(pipe::Context& pipe, gl::WindowBuffer buffer, const Damage& damage, bool paced) {
  if (!output_) return true;
  const std::scoped_lock lock(output_mutex_);
  const pipe::Surface source = image(pipe, buffer);
  return follow(output_->present(pipe, {source, damage.within(bounds(source)), paced}));
}

bool Drawable::follow(const std::optional<Size>& size) {
  if (size) resize(size->width, size->height);
  return size.has_value();
}

}  // namespace lp::platform
