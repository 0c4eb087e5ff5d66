#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "gallium/pipe/resource.h"
#include "gallium/tgsi/scan.h"
#include "util/unique_id.h"

namespace lp::driver {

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
