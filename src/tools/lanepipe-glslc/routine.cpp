#include "tools/lanepipe-glslc/routine.h"

#include <vector>

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/texel/binding.h"
#include "gallium/lanepipe/texel/image_binding.h"
#include "gallium/tgsi/text.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::glslc {
namespace {

driver::SamplerKey typical_key(const tgsi::Sampler& declared) {
  using format::Format;
  const bool is_integer = declared.type != tgsi::ReturnType::real;
  const Format format = declared.shadow                           ? Format::z32_float
                        : declared.type == tgsi::ReturnType::sint ? Format::r8g8b8a8_sint
                        : is_integer                              ? Format::r8g8b8a8_uint
                                                                  : Format::r8g8b8a8_unorm;
  const pipe::Filter filter = is_integer ? pipe::Filter::nearest : pipe::Filter::linear;
  const bool has_levels = !is_integer && declared.target != tgsi::TextureTarget::rect;
  return {.format = format,
          .target = declared.target,
          .integer = is_integer,
          .swizzle = format::describe(format).swizzle,
          .min_filter = filter,
          .mag_filter = filter,
          .mip_filter = has_levels ? pipe::MipFilter::linear : pipe::MipFilter::none,
          .shadow = declared.shadow,
          .compare = declared.shadow ? pipe::Compare::less_equal : pipe::Compare::never,
          .shortcuts = true};
}

driver::ImageKey typical_key(const tgsi::Image& declared) {
  const format::Format plain = typical_key(tgsi::Sampler{.type = declared.type}).format;
  return {.format = declared.format == format::Format::none ? plain : declared.format, .target = declared.target};
}

/// The routine takes input vectors, output vectors, an array of constant buffers, and an array of descriptors.
class MemoryIo final : public driver::ShaderIo {
 public:
  MemoryIo(jit::Builder& b, const tgsi::Shader& shader)
      : b_(b),
        shader_(shader),
        inputs_(b.argument<jit::Ptr>(0)),
        outputs_(b.argument<jit::Ptr>(1)),
        buffers_(b.argument<jit::Ptr>(2)),
        descriptors_(b.argument<jit::Ptr>(3)) {
    for (const tgsi::Sampler& sampler : shader.samplers) keys_.push_back(typical_key(sampler));
    for (const tgsi::Image& image : shader.images) image_keys_.push_back(typical_key(image));
  }

  jit::F32 input(unsigned index, unsigned component, unsigned vertex) override {
    return load(system_registers + vertex * shader_.inputs.size() + index, component);
  }
  jit::F32 system_value(tgsi::SystemValue value, unsigned component) override {
    return load(static_cast<unsigned>(value), component);
  }
  jit::Bool front_facing() override { return system_value(tgsi::SystemValue::front_facing, 0) > 0.0F; }
  jit::Ptr constant_buffer(unsigned buffer) override {
    return b_.load_invariant<jit::Ptr>(buffers_ + int64_t{8} * buffer);
  }
  const driver::SamplerKey& sampler_key(unsigned unit) override { return keys_[unit]; }
  jit::Ptr sampler_descriptor(unsigned unit) override {
    return descriptors_ + unit * int64_t{sizeof(driver::SamplerDescriptor)};
  }
  jit::Ptr storage_descriptor(unsigned slot) override { return buffer_after(0, slot); }
  const driver::ImageKey* image_key(unsigned slot) override { return &image_keys_[slot]; }
  jit::Ptr image_descriptor(unsigned slot) override { return buffer_after(tgsi::max_storage_buffers, slot); }
  jit::Ptr shared_memory() override { return buffer_after(tgsi::max_storage_buffers, tgsi::max_images); }
  void barrier() override { b_.barrier(); }

  jit::F32 load_output(jit::U32 index, unsigned component, jit::U32 vertex) override {
    return b_.gather<jit::F32>(outputs_, output_offset(index, component, vertex));
  }
  void store_output(jit::U32 index, unsigned component, jit::U32 vertex, jit::F32 value) override {
    b_.scatter(outputs_, output_offset(index, component, vertex), value);
  }

  void emit_vertex(std::span<const driver::RegisterValue> outputs, unsigned /*stream*/) override {
    for (size_t i = 0; i < outputs.size(); ++i) {
      for (unsigned component = 0; component < 4; ++component) {
        b_.store_lanes(outputs_ + offset(i, component), outputs[i][component]);
      }
    }
  }

 private:
  static constexpr size_t system_registers = 32;

  int64_t offset(size_t index, unsigned component) const {
    return static_cast<int64_t>(4 * index + component) * 4 * b_.lanes();
  }
  /// Storage buffers, images and shared memory follow the constant buffers.
  jit::Ptr buffer_after(unsigned first, unsigned slot) {
    return constant_buffer(tgsi::max_constant_buffers + first + slot);
  }
  jit::I32 output_offset(jit::U32 index, unsigned component, jit::U32 vertex) const {
    return jit::as<jit::I32>((vertex * static_cast<uint32_t>(shader_.outputs.size()) + index) * 16U + 4 * component);
  }
  jit::F32 load(size_t index, unsigned component) {
    return b_.load_lanes<jit::F32>(inputs_ + offset(index, component));
  }

  jit::Builder& b_;
  const tgsi::Shader& shader_;
  jit::Ptr inputs_;
  jit::Ptr outputs_;
  jit::Ptr buffers_;
  jit::Ptr descriptors_;
  std::vector<driver::SamplerKey> keys_;
  std::vector<driver::ImageKey> image_keys_;
};

}  // namespace

std::string routine_listing(std::string_view tgsi_text, Dump level) {
  std::string error;
  const std::optional<tgsi::Shader> shader = tgsi::parse(tgsi_text, error);
  if (!shader) throw Failure{exit_errors, "the compiler library is of another release: " + error};
  const jit::Target target = jit::default_target();
  if (level == Dump::code && target.isa == jit::Isa::portable) {
    throw Failure{exit_errors, "the portable back end makes no machine code"};
  }

  options().debug = {level == Dump::code ? Debug::code : Debug::lanes};
  LogCapture capture;
  jit::Builder b("shader", target);
  MemoryIo io(b, *shader);
  const driver::ShaderResult result = driver::emit_shader(b, *shader, tgsi::scan(*shader), io);
  if (shader->stage != tgsi::Stage::geometry) io.emit_vertex(result.outputs, 0);
  b.finish(b.to_bits(result.live));
  return capture.text();
}

}  // namespace lp::glslc
