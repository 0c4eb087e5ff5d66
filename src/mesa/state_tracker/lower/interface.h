#pragma once

#include <optional>

#include "glsl/link/program.h"
#include "mesa/state_tracker/lower/place.h"

namespace lp::gl::lower {

/// Whether other invocations must see a buffer or image change while the shader runs.
bool is_coherent(const glsl::Variable& variable);

/// The variables through which a shader meets the pipeline, where glsl/link/program.h says that they are.
class Interface {
 public:
  /// Declares the stage's properties.
  Interface(tgsi::Builder& b, Places& places, const glsl::LinkedStage& stage);

  /// Declares a global and gives its place; or nothing if temporaries stand in for it, as they do for most outputs.
  std::optional<Place> declare(const glsl::Variable& global);

  /// Declares every register that write_output could write.
  void declare_output(const glsl::Variable& output);
  /// Copies an output from the temporaries that stand in for it.
  void write_output(const glsl::Variable& output, const Place& stand_in);
  void pass_edge_flag();

 private:
  Place uniform(const glsl::Variable& variable);
  Place in_buffer(const glsl::Variable& variable, Place::Kind kind);
  void declare_images(const glsl::Type* type, glsl::ImageFormat format, uint32_t& slot);
  Place varying(const glsl::Variable& variable) const;
  std::optional<Place> supplied(const glsl::Variable& input);
  Place framebuffer_colors(const glsl::Variable& variable);
  void count_distances(const glsl::Variable& output);

  tgsi::Builder& b_;
  Places& places_;
  const glsl::LinkedStage& stage_;
};

}  // namespace lp::gl::lower
