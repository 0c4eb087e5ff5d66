#include "mesa/program/uniforms.h"

#include <algorithm>
#include <bit>

#include "mesa/program/state.h"

namespace lp::gl {
namespace {

using glsl::BaseType;

bool accepts(const UniformLocation& target, UniformShape shape) {
  if (target.rows != shape.rows || target.columns != shape.columns) return false;
  return target.base == shape.base || target.base == BaseType::boolean ||
         (target.base == BaseType::sampler && shape.base == BaseType::int32);
}

/// Where a call writes. Null if it is in error, or has nothing to do.
const UniformLocation* find_target(Context& ctx, GLint location, GLsizei count, UniformShape shape) {
  const LinkedProgram* program = ctx.programs.running.get();
  if (!program) return ctx.fail(GL_INVALID_OPERATION, "no program is in use");
  if (count < 0) return ctx.fail(GL_INVALID_VALUE, "count is negative");
  if (location == -1) return nullptr;
  if (static_cast<GLuint>(location) >= program->locations.size()) {
    return ctx.fail(GL_INVALID_OPERATION, "the program has no uniform at location {}", location);
  }
  const UniformLocation& target = program->locations[static_cast<GLuint>(location)];
  if (!accepts(target, shape))
    return ctx.fail(GL_INVALID_OPERATION, "the uniform at location {} has another type", location);
  if (count > 1 && !target.is_array)
    return ctx.fail(GL_INVALID_OPERATION, "the uniform at location {} is not an array", location);
  return &target;
}

/// Writes `value(vector, row)` to each component of `vectors` slots. Returns whether any has changed.
template <typename Value>
bool store(Context& ctx, const UniformLocation& target, size_t vectors, unsigned rows, Value value) {
  pipe::Bits4* slots = ctx.programs.running->storage.data() + target.slot;
  uint32_t difference = 0;
  for (size_t vector = 0; vector < vectors; ++vector) {
    for (unsigned row = 0; row < rows; ++row) {
      const uint32_t bits = value(vector, row);
      difference |= std::exchange(slots[vector][row], bits) ^ bits;
    }
  }
  return difference != 0;
}

bool copy(Context& ctx, const UniformLocation& target, size_t vectors, const uint32_t* words) {
  // With its length known, the commonest kind of vector is copied and compared whole.
  if (target.rows == 4)
    return store(ctx, target, vectors, 4, [=](size_t vector, unsigned row) { return words[vector * 4 + row]; });
  const unsigned rows = target.rows;
  return store(ctx, target, vectors, rows, [=](size_t vector, unsigned row) { return words[vector * rows + row]; });
}

void mark_changed(Context& ctx, const UniformLocation& target) {
  ctx.programs.stale_constants |= target.stages;
  mark_written(ctx, *ctx.programs.running, Dirty::constants);
}

void set_samplers(Context& ctx, const UniformLocation& target, std::span<const uint32_t> units) {
  for (const uint32_t unit : units) {
    if (unit >= limits::combined_texture_units)
      return ctx.invalid_value("there is no texture unit {}", static_cast<GLint>(unit));
  }
  if (!copy(ctx, target, units.size(), units.data())) return;
  ctx.programs.running->update_samplers();
  mark_written(ctx, *ctx.programs.running, Dirty::textures);
}

bool set_booleans(Context& ctx, const UniformLocation& target, size_t vectors, BaseType from, const uint32_t* words) {
  const uint32_t significant = from == BaseType::float32 ? 0x7fffffff : ~0U;  // Negative zero is false.
  return store(ctx, target, vectors, target.rows, [&](size_t vector, unsigned row) {
    return (words[vector * target.rows + row] & significant) != 0 ? ~0U : 0;
  });
}

}  // namespace

void set_uniform(Context& ctx, GLint location, GLsizei count, UniformShape shape, const void* values) {
  const UniformLocation* target = find_target(ctx, location, count, shape);
  if (!target) return;
  const size_t vectors = size_t{std::min(static_cast<uint32_t>(count), target->elements)} * shape.columns;
  const auto* words = static_cast<const uint32_t*>(values);
  if (target->base == BaseType::sampler) return set_samplers(ctx, *target, {words, vectors});
  const bool changed = target->base == BaseType::boolean ? set_booleans(ctx, *target, vectors, shape.base, words)
                                                         : copy(ctx, *target, vectors, words);
  if (changed) mark_changed(ctx, *target);
}

void set_uniform_matrix(Context& ctx, GLint location, GLsizei count, UniformShape shape, bool transpose,
                        const GLfloat* values) {
  if (!transpose) return set_uniform(ctx, location, count, shape, values);
  const UniformLocation* target = find_target(ctx, location, count, shape);
  if (!target) return;
  const size_t vectors = size_t{std::min(static_cast<uint32_t>(count), target->elements)} * shape.columns;
  const bool changed = store(ctx, *target, vectors, shape.rows, [=](size_t vector, unsigned row) {
    const size_t matrix = vector / shape.columns;
    return std::bit_cast<uint32_t>(values[(matrix * shape.rows + row) * shape.columns + vector % shape.columns]);
  });
  if (changed) mark_changed(ctx, *target);
}

void get_uniform(Context& ctx, GLuint program, GLint location, Results& out, Capacity capacity) {
  const auto linked = lookup_linked(ctx, program);
  if (!linked) return;
  if (static_cast<GLuint>(location) >= linked->locations.size() ||
      linked->locations[static_cast<GLuint>(location)].elements == 0) {
    return ctx.invalid_operation("program {} has no uniform at location {}", program, location);
  }
  const UniformLocation& source = linked->locations[static_cast<GLuint>(location)];
  if (!check_capacity(ctx, out, size_t{source.columns} * source.rows, capacity)) return;
  for (const pipe::Bits4& column : std::span(linked->storage).subspan(source.slot, source.columns)) {
    for (const uint32_t bits : std::span(column).first(source.rows)) {
      switch (source.base) {
        case BaseType::float32: out.put(std::bit_cast<float>(bits)); break;
        case BaseType::uint32: out.put(int64_t{bits}); break;
        case BaseType::boolean: out.put(bits != 0); break;
        default: out.put(static_cast<int32_t>(bits));
      }
    }
  }
}

}  // namespace lp::gl
