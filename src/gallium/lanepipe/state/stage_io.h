#pragma once

#include <cstddef>
#include <span>

#include "gallium/lanepipe/shader/translate.h"
#include "gallium/lanepipe/state/stage.h"
#include "gallium/lanepipe/texel/binding.h"

namespace lp::driver {

/// The part of a shader's surroundings that every stage shares.
class StageIo : public ShaderIo {
 public:
  jit::Ptr constant_buffer(unsigned buffer) final {
    if (buffer == 0) return field<jit::Ptr>(data_, offsetof(StageData, constants));
    return field<jit::Ptr>(field<jit::Ptr>(data_, offsetof(StageData, buffers)), buffer * sizeof(std::byte*));
  }
  const SamplerKey& sampler_key(unsigned unit) final { return samplers_[unit]; }
  jit::Ptr sampler_descriptor(unsigned unit) final {
    return field<jit::Ptr>(data_, offsetof(StageData, samplers)).at(unit, sizeof(SamplerDescriptor));
  }

 protected:
  /// `data` points to a StageData.
  StageIo(jit::Builder& builder, jit::Ptr data, std::span<const SamplerKey> samplers)
      : b(builder), data_(data), samplers_(samplers) {}
  ~StageIo() = default;

  template <typename T>
  T field(jit::Ptr object, size_t offset) {
    return b.load_invariant<T>(object + static_cast<int64_t>(offset));
  }

  jit::Builder& b;

 private:
  jit::Ptr data_;
  std::span<const SamplerKey> samplers_;
};

}  // namespace lp::driver
