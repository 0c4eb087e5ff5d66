#pragma once

#include "mesa/state_tracker/lower/place.h"

/// The variables through which a shader meets the pipeline, where glsl/link/program.h says that they are.
namespace lp::gl::lower {

tgsi::Properties properties_of(const glsl::Shader& shader);

Place uniform_place(tgsi::Builder& b, const glsl::Variable& uniform);

/// An input that is not simply part of one register is copied into temporaries here.
Place input_place(tgsi::Builder& b, Places& places, const glsl::Variable& input);

/// Copies an output from the temporaries that stand in for it.
void write_output(tgsi::Builder& b, Places& places, const glsl::Variable& output, const Place& place);

void pass_edge_flag(tgsi::Builder& b);

/// Declares every register that write_output could write.
void declare_output(tgsi::Builder& b, const glsl::Variable& output);

}  // namespace lp::gl::lower
