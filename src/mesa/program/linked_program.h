#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/name_map.h"
#include "glsl/store/build.h"
#include "mesa/context/context.h"
#include "mesa/state_tracker/pipeline.h"

namespace lp::gl {

/// All that glUniform needs to know about a location. One that no active uniform has is of no rows.
struct UniformLocation {
  uint32_t slot = 0;
  uint32_t elements = 0;  ///< From this one to the end of its array.
  glsl::BaseType base = glsl::BaseType::float32;
  uint8_t rows = 0;
  uint8_t columns = 0;
  bool is_array = false;
  uint8_t stages = 0;    ///< A bit for each that reads it.
  bool is_idle = false;  ///< An inactive uniform has it.
};

/// Finds the samplers of different types that share a texture unit, which is an error.
class SamplerUsers {
 public:
  void add(const ExecutableStage& stage);

  const char* error = nullptr;

 private:
  std::array<const SamplerUse*, limits::combined_texture_units> users_{};
};

/// The result of one successful link, with the values of its uniforms. It stays in use after a later link has failed.
class LinkedProgram {
 public:
  /// Null if a stage is too large for the driver; `log` then says so.
  static std::shared_ptr<LinkedProgram> create(Context& ctx, glsl::Build build, std::string& log);

  explicit LinkedProgram(glsl::Build build);

  /// Null unless `name` is exactly that of a uniform, without the subscript of its own array.
  const glsl::Uniform* find_uniform(std::string_view name) const { return uniforms_by_name_.get(name); }
  /// To be called when the value of a sampler has changed.
  void update_samplers();
  /// Likewise for that of an image, or the binding of a block.
  void update_bindings();
  std::string binary() const;

  const std::unique_ptr<const glsl::Program> program;
  const glsl::Recipe recipe;
  std::vector<pipe::Bits4> storage;  ///< Of the default block. The stages borrow their constants from it.
  std::vector<UniformLocation> locations;
  std::vector<uint32_t> block_bindings;
  std::vector<uint32_t> storage_block_bindings;
  std::array<std::shared_ptr<ExecutableStage>, tgsi::stage_count> stages;
  std::shared_ptr<const FeedbackLayout> feedback;  ///< Null if it records nothing.
  const char* error = nullptr;                     ///< Why it cannot run with the present values of its samplers.
  const Context* last_writer = nullptr;            ///< The one context that is known to have seen every change to it.

 private:
  glsl::NameMap<const glsl::Uniform*> uniforms_by_name_;
};

}  // namespace lp::gl
