#pragma once

#include <cstddef>

namespace lp::driver {

struct ImageDescriptor;
struct SamplerDescriptor;
struct StorageDescriptor;

/// What one stage's routine reads of its bindings. It lives as long as its scene, and never changes.
struct StageData {
  const std::byte* constants = nullptr;
  const std::byte* const* buffers = nullptr;    ///< By slot.
  const SamplerDescriptor* samplers = nullptr;  ///< By unit.
  const ImageDescriptor* images = nullptr;      ///< By slot, like the next.
  const StorageDescriptor* storage = nullptr;
};

}  // namespace lp::driver
