#pragma once

#include <string>

#include "mesa/program/objects.h"

namespace lp::gl {

/// What a program's last link found active: nothing, if it failed.
const glsl::Program& reflection_of(const ProgramObject& program);

/// The name that queries give a uniform, in which an array ends with "[0]".
std::string reported_name(const glsl::Resource& resource);

/// As in GL_FLOAT_VEC3, for a basic or opaque type.
GLenum type_enum(const glsl::Type* type);

}  // namespace lp::gl
