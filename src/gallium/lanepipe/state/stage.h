#pragma once

#include <cstddef>
#include <cstdint>

namespace lp::driver {

struct SamplerDescriptor;

struct ConstantBuffer {
  const std::byte* data = nullptr;
  uint32_t size = 0;
};

/// What one stage's routine reads of its bindings. It lives as long as its scene, and never changes.
struct StageData {
  ConstantBuffer constants;
  const ConstantBuffer* buffers = nullptr;      ///< By slot.
  const SamplerDescriptor* samplers = nullptr;  ///< By unit.
};

}  // namespace lp::driver
