#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "glsl/link/program.h"

namespace lp::glsl {

/// What the application decides about a program before it is linked.
struct Bindings {
  struct Output {
    uint32_t location = 0;
    uint32_t index = 0;
  };

  std::map<std::string, uint32_t, std::less<>> attributes;
  std::map<std::string, Output, std::less<>> outputs;
  std::vector<std::string> feedback_varyings;
  bool separate_feedback = false;  ///< A buffer for each varying, and not one for all.
};

/// The limits that shaders cannot see, and so are not in Limits.
struct LinkLimits {
  uint32_t stage_uniform_blocks = 15;
  uint32_t combined_uniform_blocks = 45;
  uint32_t uniform_block_bytes = 65536;
  uint32_t feedback_buffers = 4;
  uint32_t feedback_interleaved_components = 128;
  uint32_t feedback_separate_components = 128;
};

struct LinkResult {
  std::unique_ptr<Program> program;  ///< Null if there was an error. It does not refer to the shaders.
  std::string log;                   ///< A line for each message.
};

/// Links any number of shaders of any stages. It only reads them, so any number of threads may do so at once.
LinkResult link(std::span<const Shader* const> shaders, const Bindings& bindings, const Support& support,
                const LinkLimits& limits = {});

}  // namespace lp::glsl
