// EGL's side of GBM: a swap copies the picture into a dumb buffer of the gbm_surface.

#include "platform/gbm/window_system.h"

#include <new>

#include "platform/drm/formats.h"
#include "platform/gbm/objects.h"

namespace lp::platform::gbm {
namespace {

using format::Format;

class SurfaceOutput final : public Output {
 public:
  explicit SurfaceOutput(const gbm_surface& surface)
      : chain_(surface.chain),
        size_{surface.width, surface.height},
        layout_(drm::find_format(drm::rgb_formats, surface.fourcc)->layout) {}

  std::optional<Size> size() override { return chain_->is_destroyed() ? std::nullopt : std::optional(size_); }

  std::optional<Size> present(pipe::Context& pipe, const Frame& frame) override {
    Copy copy{pipe, frame.image, cheapest_equivalent(layout_, frame.image)};
    if (chain_->post(Copy::paint, &copy) == Swapchain::Result::no_buffer || copy.failed) throw std::bad_alloc();
    return size();
  }

 private:
  struct Copy {
    static void paint(void* self, const Swapchain::Pixels& pixels) noexcept {
      Copy& copy = *static_cast<Copy*>(self);
      const pipe::Rect area = bounds(copy.image);
      try {
        copy.pipe.read(copy.image, area, top_row_first(copy.format, pixels.top_row, pixels.stride, area.height()));
      } catch (const std::bad_alloc&) {
        copy.failed = true;
      }
    }

    pipe::Context& pipe;
    const pipe::Surface& image;
    Format format;
    bool failed = false;
  };

  std::shared_ptr<Swapchain> chain_;
  Size size_;
  Format layout_;
};

class Device final : public WindowSystem {
 public:
  /// The first format that has the config's bits.
  std::optional<uint32_t> visual_for(const Config& config) const override {
    if (config.translucent) return std::nullopt;
    for (const drm::RgbFormat& format : drm::rgb_formats) {
      if (has_colors_of(config, format) && Config{.color = format.layout}.alpha_bits() == config.alpha_bits()) {
        return format.fourcc;
      }
    }
    return std::nullopt;
  }

  /// Alpha is not compared: programs often pair a config that has it with a surface that has none.
  Opened open_window(uintptr_t window, const Config& config) override {
    const auto* surface = reinterpret_cast<const gbm_surface*>(window);
    if (surface == nullptr || surface->signature != signature) return {};
    if (!has_colors_of(config, *drm::find_format(drm::rgb_formats, surface->fourcc))) return {.is_mismatch = true};
    return {std::make_unique<SurfaceOutput>(*surface)};
  }

 private:
  static bool has_colors_of(const Config& config, const drm::RgbFormat& format) {
    const format::Description& wanted = format::describe(config.color);
    const format::Description& layout = format::describe(format.layout);
    return layout.type() == wanted.type() && layout.component(1).bits == wanted.component(1).bits &&
           layout.component(2).bits == wanted.component(2).bits;
  }
};

}  // namespace

std::shared_ptr<WindowSystem> open(const gbm_device* device) {
  if (device == nullptr) return nullptr;
  return device->signature == signature ? std::make_shared<Device>() : std::make_shared<WindowSystem>();
}

}  // namespace lp::platform::gbm
