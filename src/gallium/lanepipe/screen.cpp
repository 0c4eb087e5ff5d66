#include "gallium/lanepipe/screen.h"

#include <fmt/core.h>

#include <string>

#include "gallium/jit/routine.h"
#include "gallium/lanepipe/context/context.h"
#include "gallium/lanepipe/raster/samples.h"
#include "gallium/lanepipe/resource/texture.h"
#include "gallium/lanepipe/schedule/pool.h"
#include "gallium/lanepipe/schedule/watchdog.h"
#include "gallium/lanepipe/state/shader.h"
#include "gallium/lanepipe/statistics.h"
#include "gallium/tgsi/text.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::driver {
namespace {

class Screen final : public pipe::Screen {
 public:
  Screen() : name_(fmt::format("lanepipe (software, {})", jit::isa_name(jit::default_target().isa))) {
    start_counting();
    Watchdog::limit = options().timeout_ms * uint64_t{1'000'000};
  }

  std::string_view name() const override { return name_; }
  uint64_t timestamp() const override { return now(); }
  std::array<float, 2> sample_position(unsigned samples, unsigned index) const override {
    const SampleOffset offset = sample_pattern(samples)[index];
    return {0.5F + static_cast<float>(offset.x) * sample_offset_unit,
            0.5F + static_cast<float>(offset.y) * sample_offset_unit};
  }

  std::unique_ptr<pipe::Context> create_context() override { return make_context(); }
  std::shared_ptr<pipe::Buffer> create_buffer(size_t size) override { return std::make_shared<Buffer>(size); }
  std::shared_ptr<pipe::Texture> create_texture(const pipe::TextureShape& shape) override {
    return std::make_shared<Texture>(shape);
  }
  std::shared_ptr<pipe::Shader> create_shader(tgsi::Shader shader) override {
    if (debug(Debug::tgsi)) log(tgsi::print(shader));
    return std::make_shared<Shader>(std::move(shader));
  }

 private:
  std::string name_;
};

}  // namespace

pipe::Screen& screen() {
  static Screen& instance = *new Screen;
  return instance;
}

unsigned thread_count() { return pool().thread_count(); }

}  // namespace lp::driver
