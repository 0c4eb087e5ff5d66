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
  using Locations = std::map<std::string, uint32_t, std::less<>>;

  Locations attributes;
  uint32_t reserved_attributes = 0;  ///< A bit for each location that the linker must not choose by itself.
  Locations uniforms;                ///< By Resource::name.
  std::map<std::string, Output, std::less<>> outputs;
  std::vector<std::string> feedback_varyings;
  bool separate_feedback = false;  ///< A buffer for each varying, and not one for all.
  bool partial = false;            ///< The stages are part of a pipeline, and keep the varyings at its open ends.
  bool separable = false;          ///< GL_PROGRAM_SEPARABLE: it is `partial`, and has further rules to keep.
};

/// The limits that shaders cannot see, and so are not in Limits.
struct LinkLimits {
  uint32_t stage_uniform_blocks = 15;
  uint32_t combined_uniform_blocks = 90;
  uint32_t uniform_block_bytes = 65536;
  uint32_t stage_storage_blocks = 16;
  uint32_t combined_storage_blocks = 96;
  uint32_t storage_block_bytes = 1U << 30;
  uint32_t shared_bytes = 65536;
  uint32_t feedback_buffers = 4;
  uint32_t feedback_interleaved_components = 128;
  uint32_t feedback_separate_components = 128;

  bool operator==(const LinkLimits&) const = default;
};
inline constexpr LinkLimits link_limits;
inline constexpr uint32_t max_uniform_locations = Limits{}.max_uniform_locations;

struct LinkResult {
  std::unique_ptr<Program> program;  ///< Null if there was an error. It does not refer to the shaders.
  std::string log;                   ///< A line for each message.
};

/// Links any number of shaders of any stages. It only reads them, so any number of threads may do so at once.
LinkResult link(std::span<const Shader* const> shaders, const Bindings& bindings, const Support& support,
                bool from_spirv = false);

/// Gives each uniform the location that its shader chose, or else that in `bound`, or else the lowest that is free.
/// Returns why it cannot, or nothing.
std::string locate_uniforms(Program& program, const Bindings::Locations& bound);

/// Whether the outputs of one separable program are exactly the inputs of the next: OpenGL ES 3.2, 7.4.1.
bool match_exactly(const Program& producer, const Program& consumer);

}  // namespace lp::glsl
