#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <utility>

#include "gallium/pipe/resource.h"
#include "gallium/tgsi/scan.h"

namespace lp::driver {

/// A number that has not been given out before. Keys name objects by these, since addresses come round again.
inline uint64_t unique_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

class Shader final : public pipe::Shader {
 public:
  explicit Shader(tgsi::Shader source) : source_(std::move(source)), info_(tgsi::scan(source_)) {}

  const tgsi::Shader& source() const override { return source_; }
  const tgsi::ShaderInfo& info() const { return info_; }
  uint64_t id() const { return id_; }

  /// The output of this meaning, if the shader writes it.
  std::optional<unsigned> output(tgsi::Semantic semantic, unsigned index = 0) const {
    for (unsigned output = 0; output < source_.outputs.size(); ++output) {
      const tgsi::Varying& varying = source_.outputs[output];
      if (varying.semantic == semantic && varying.index == index && info_.outputs_written[output] != 0) return output;
    }
    return std::nullopt;
  }

 private:
  tgsi::Shader source_;
  tgsi::ShaderInfo info_;
  uint64_t id_ = unique_id();
};

}  // namespace lp::driver
