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
  jit::Ptr constant_buffer(unsigned buffer) final { return field<jit::Ptr>(binding(buffer), offsetof(ConstantBuffer, data)); }
  jit::U32 constant_buffer_size(unsigned buffer) final {
    return field<jit::U32>(binding(buffer), offsetof(ConstantBuffer, size));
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
  jit::Ptr binding(unsigned buffer) {
    if (buffer == 0) return data_ + offsetof(StageData, constants);
    return field<jit::Ptr>(data_, offsetof(StageData, buffers)).at(buffer, sizeof(ConstantBuffer));
  }

  jit::Ptr data_;
  std::span<const SamplerKey> samplers_;
};

}  // namespace lp::driver
