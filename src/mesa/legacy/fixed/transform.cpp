// Matrix stacks and clip planes: GL 2.1 sections 2.11 and 2.12.
#include "mesa/fixed_api.h"
#include "mesa/hooks.h"
#include "mesa/legacy/assembly/state.h"
#include "mesa/legacy/fixed/commands.h"
#include "mesa/texture/state.h"

namespace lp::gl {
namespace {

bool check_mode(Context& ctx, GLenum mode) {
  if (mode == GL_MODELVIEW || mode == GL_PROJECTION || mode == GL_TEXTURE) return true;
  return (mode - GL_MATRIX0_ARB < assembly::max_program_matrices && ctx.is_compat()) ||
         ctx.fail_enum("matrix mode", mode);
}

size_t greatest_depth(GLenum mode) {
  if (mode == GL_MODELVIEW) return limits::modelview_stack_depth;
  if (mode == GL_PROJECTION) return limits::projection_stack_depth;
  return mode == GL_TEXTURE ? limits::texture_stack_depth : program_stack_depth;
}

/// Null after an error.
MatrixStack* find_stack(Context& ctx, GLenum mode) {
  FixedState& fixed = ctx.fixed;
  if (mode == GL_MODELVIEW) return &fixed.modelview;
  if (mode == GL_PROJECTION) return &fixed.projection;
  if (mode != GL_TEXTURE) return &fixed.program_matrices[mode - GL_MATRIX0_ARB];
  const std::optional<unsigned> unit = active_coordinate_unit(ctx);
  return unit ? &fixed.texture_matrices[*unit] : nullptr;
}

MatrixStack* current_stack(Context& ctx) { return find_stack(ctx, ctx.fixed.transform.matrix_mode); }

void mark_current_matrix(Context& ctx) {
  FixedState& fixed = ctx.fixed;
  const GLenum mode = fixed.transform.matrix_mode;
  if (mode == GL_MODELVIEW) return mark_shader_state(ctx, {StateGroup::modelview});
  if (mode == GL_PROJECTION) {
    if (ctx.assembly.vertex.enabled) ctx.dirty.set(Dirty::clip_planes);
    return mark_shader_state(ctx, {StateGroup::projection});
  }
  mark_shader_state(ctx, {StateGroup::other_matrices});
  if (mode != GL_TEXTURE) return;
  const unsigned unit = ctx.textures.active_unit;
  const unsigned others = fixed.transformed_units & ~(1U << unit);
  const bool is_identity = fixed.texture_matrices[unit].top == Matrix{};
  ctx.set(fixed.transformed_units, is_identity ? others : others | 1U << unit, {Dirty::legacy_program});
}

template <typename Change>
void change_matrix(Context& ctx, const Change& change) {
  if (MatrixStack* stack = current_stack(ctx)) {
    change(stack->top);
    mark_current_matrix(ctx);
  }
}

bool is_flat(const ViewVolume& volume) {
  return volume.left == volume.right || volume.bottom == volume.top || volume.near == volume.far;
}

pipe::Vec4* find_clip_plane(Context& ctx, GLenum name) {
  const GLenum index = name - GL_CLIP_PLANE0;
  if (index >= limits::clip_planes) return ctx.fail_enum("clip plane", name);
  return &ctx.fixed.transform.clip_planes[index];
}

}  // namespace

FixedState::FixedState(const Context& ctx) {
  if (!ctx.is_es1()) return;
  for (FixedUnit& unit : units) {
    for (TexGen& texgen : unit.texgen) texgen.mode = GL_REFLECTION_MAP;
  }
}

void api::matrix_mode(Context& ctx, GLenum mode) {
  if (check_mode(ctx, mode)) ctx.fixed.transform.matrix_mode = mode;
}

std::optional<std::pair<Substitution<GLenum>, Substitution<unsigned>>> select_matrix(Context& ctx, GLenum mode) {
  const bool names_unit = mode - GL_TEXTURE0 < limits::texture_coords;
  if (!names_unit && !check_mode(ctx, mode)) return std::nullopt;
  unsigned& unit = ctx.textures.active_unit;
  return std::pair(Substitution(ctx.fixed.transform.matrix_mode, names_unit ? GL_TEXTURE : mode),
                   Substitution(unit, names_unit ? mode - GL_TEXTURE0 : unit));
}

void push_matrix(Context& ctx) {
  MatrixStack* stack = current_stack(ctx);
  if (!stack) return;
  const GLenum mode = ctx.fixed.transform.matrix_mode;
  if (stack->below.size() + 1 == greatest_depth(mode)) {
    return ctx.error(GL_STACK_OVERFLOW, "the {} stack is full", Enum{mode});
  }
  stack->below.push_back(stack->top);
}

void pop_matrix(Context& ctx) {
  MatrixStack* stack = current_stack(ctx);
  if (!stack) return;
  if (stack->below.empty()) {
    return ctx.error(GL_STACK_UNDERFLOW, "the {} stack has only one matrix", Enum{ctx.fixed.transform.matrix_mode});
  }
  stack->top = stack->below.back();
  stack->below.pop_back();
  mark_current_matrix(ctx);
}

void load_matrix(Context& ctx, const Matrix& matrix) {
  change_matrix(ctx, [&](Matrix& top) { top = matrix; });
}

void multiply_matrix(Context& ctx, const Matrix& factor) {
  change_matrix(ctx, [&](Matrix& top) { top = top * factor; });
}

void translate_matrix(Context& ctx, float x, float y, float z) {
  change_matrix(ctx, [&](Matrix& top) { top.columns[3] = top * pipe::Vec4{x, y, z, 1}; });
}

void scale_matrix(Context& ctx, float x, float y, float z) {
  change_matrix(ctx, [&](Matrix& top) {
    for (float& element : top.columns[0]) element *= x;
    for (float& element : top.columns[1]) element *= y;
    for (float& element : top.columns[2]) element *= z;
  });
}

void multiply_perspective(Context& ctx, const ViewVolume& volume) {
  if (volume.near <= 0 || volume.far <= 0) return ctx.invalid_value("the near or far distance is not positive");
  if (is_flat(volume)) return ctx.invalid_value("two opposite planes are the same");
  multiply_matrix(ctx, perspective_projection(volume));
}

void multiply_parallel(Context& ctx, const ViewVolume& volume) {
  if (is_flat(volume)) return ctx.invalid_value("two opposite planes are the same");
  multiply_matrix(ctx, parallel_projection(volume));
}

std::vector<pipe::Vec4> queried_matrix(Context& ctx, GLenum mode, bool transpose) {
  const MatrixStack* stack = find_stack(ctx, mode);
  if (!stack) return {};
  const Matrix matrix = transpose ? transposed(stack->top) : stack->top;
  return {matrix.columns.begin(), matrix.columns.end()};
}

std::vector<int> queried_stack_depth(Context& ctx, GLenum mode) {
  const MatrixStack* stack = find_stack(ctx, mode);
  if (!stack) return {};
  return {static_cast<int>(stack->below.size()) + 1};
}

void set_clip_plane(Context& ctx, GLenum name, const Params& equation) {
  pipe::Vec4* plane = find_clip_plane(ctx, name);
  if (!plane) return;
  *plane = transform_plane(ctx.fixed.modelview.top, equation.as_vec4());
  ctx.dirty.set(Dirty::clip_planes);
  mark_shader_state(ctx, {StateGroup::clip_planes});
}

void get_clip_plane(Context& ctx, GLenum name, Results& out) {
  if (const pipe::Vec4* plane = find_clip_plane(ctx, name)) out.put(*plane);
}

void bind_clip_planes(Context& ctx, const Pipeline& pipeline) {
  auto planes = ctx.fixed.transform.clip_planes;
  // An assembly program has no eye coordinates, so the planes go to meet its position.
  const ExecutableStage* vertex = pipeline.stage(pipe::Stage::vertex);
  if (vertex && vertex == ctx.assembly.vertex.bound->stage.get()) {
    for (pipe::Vec4& plane : planes) plane = transform_plane(ctx.fixed.projection.top, plane);
  }
  ctx.pipe->set_clip_planes(planes);
}

}  // namespace lp::gl
