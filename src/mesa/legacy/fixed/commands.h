#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "mesa/api/values.h"
#include "mesa/context/substitution.h"
#include "mesa/legacy/fixed/state.h"

/// What the rows of fixed.api call.
namespace lp::gl {

constexpr int program_stack_depth = 4;

template <typename T>
Matrix to_matrix(const T* values) {
  Matrix matrix;
  for (pipe::Vec4& column : matrix.columns) {
    for (float& element : column) element = static_cast<float>(*values++);
  }
  return matrix;
}

// These two are empty after an error.
std::optional<Substitution<unsigned>> select_unit(Context& ctx, GLenum texture);
std::optional<std::pair<Substitution<GLenum>, Substitution<unsigned>>> select_matrix(Context& ctx, GLenum mode);

void push_matrix(Context& ctx);
void pop_matrix(Context& ctx);
void load_matrix(Context& ctx, const Matrix& matrix);
void multiply_matrix(Context& ctx, const Matrix& factor);
void translate_matrix(Context& ctx, float x, float y, float z);
void scale_matrix(Context& ctx, float x, float y, float z);
void multiply_perspective(Context& ctx, const ViewVolume& volume);
void multiply_parallel(Context& ctx, const ViewVolume& volume);
// These two are empty after an error.
std::vector<pipe::Vec4> queried_matrix(Context& ctx, GLenum mode, bool transpose);
std::vector<int> queried_stack_depth(Context& ctx, GLenum mode);
void set_clip_plane(Context& ctx, GLenum name, const Params& equation);
void get_clip_plane(Context& ctx, GLenum name, Results& out);

void set_light(Context& ctx, GLenum name, GLenum pname, const Params& params);
void get_light(Context& ctx, GLenum name, GLenum pname, Results& out);
void set_light_model(Context& ctx, GLenum pname, const Params& params);
void set_material(Context& ctx, GLenum face, GLenum pname, const Params& params);
void get_material(Context& ctx, GLenum face, GLenum pname, Results& out);
void enable_color_material(Context& ctx, bool on);

/// The active texture unit. Nothing, with an error, if that has no texture coordinates.
std::optional<unsigned> active_coordinate_unit(Context& ctx);
void set_texgen(Context& ctx, GLenum coordinate, GLenum pname, const Params& params);
void get_texgen(Context& ctx, GLenum coordinate, GLenum pname, Results& out);
void enable_texgen(Context& ctx, GLenum coordinate, bool on);
bool is_texgen_enabled(Context& ctx, GLenum coordinate);
void set_texture_env(Context& ctx, GLenum target, GLenum pname, const Params& params);
void get_texture_env(Context& ctx, GLenum target, GLenum pname, Results& out);

void set_fog(Context& ctx, GLenum pname, const Params& params);

/// Whether a parameter of several values came through a pointer. If not, raises an error.
inline bool check_vector(Context& ctx, GLenum pname, const Params& params) {
  return params.vector || ctx.fail_enum("parameter with one value", pname);
}

}  // namespace lp::gl
