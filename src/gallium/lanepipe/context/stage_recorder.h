#pragma once

#include <array>
#include <cstdint>

#include "gallium/lanepipe/context/units.h"

namespace lp::driver {

/// Copies one stage's constants and descriptors into the open scene.
class StageRecorder {
 public:
  const StageData& data() const { return data_; }

  void record_constants(const StageBindings& bound, Arena& arena);
  void record_units(const StageBindings& bound, Queue& queue) { driver::record_units(bound, queue, data_); }
  /// Constant buffers are copied too, so that writing to one never waits. Returns whether any had to be copied again.
  bool record_buffers(const StageBindings& bound, Queue& queue);
  /// The scene has ended, and the copies with it.
  void forget_buffers() { copies_ = {}; }

 private:
  struct Copy {
    uint64_t version = 0;
    size_t offset = 0;
    size_t available = 0;  ///< In the range that was bound.
    size_t size = 0;       ///< What has been copied, with zeros after `available`.
  };

  StageData data_;
  std::array<Copy, tgsi::max_constant_buffers> copies_{};
  std::array<const std::byte*, tgsi::max_constant_buffers> buffers_{};
};

}  // namespace lp::driver
