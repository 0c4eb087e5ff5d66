#include "mesa/program/uniforms.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace lp::gl {
namespace {

using glsl::BaseType;

bool accepts(const Context& ctx, const UniformLocation& target, UniformShape shape) {
  if (target.rows != shape.rows || target.columns != shape.columns) return false;
  if (target.base == shape.base) return true;
  if (target.base == BaseType::boolean) return shape.base != BaseType::float64;
  return shape.base == BaseType::int32 &&
         (target.base == BaseType::sampler || (target.base == BaseType::image && !ctx.is_es()));
}

/// Where a call writes. Null if it is in error, or has nothing to do.
const UniformLocation* find_target(Context& ctx, const LinkedProgram& program, GLint location, GLsizei count,
                                   UniformShape shape) {
  if (count < 0) return ctx.fail(GL_INVALID_VALUE, "count is negative");
  if (location == -1) return nullptr;
  if (static_cast<GLuint>(location) >= program.locations.size()) {
    return ctx.fail(GL_INVALID_OPERATION, "the program has no uniform at location {}", location);
  }
  const UniformLocation& target = program.locations[static_cast<GLuint>(location)];
  if (!accepts(ctx, target, shape)) {
    if (target.is_idle) return nullptr;
    return ctx.fail(GL_INVALID_OPERATION, "the uniform at location {} has another type", location);
  }
  if (count > 1 && !target.is_array)
    return ctx.fail(GL_INVALID_OPERATION, "the uniform at location {} is not an array", location);
  return &target;
}

size_t vector_count(const UniformLocation& target, GLsizei count) {
  return size_t{std::min(static_cast<uint32_t>(count), target.elements)} * target.columns;
}

/// Writes `value(vector, row)` to each component of `vectors` slots. Returns whether any has changed.
template <typename Value>
bool store(pipe::Bits4* slots, size_t vectors, unsigned rows, Value value) {
  uint32_t difference = 0;
  for (size_t vector = 0; vector < vectors; ++vector) {
    for (unsigned row = 0; row < rows; ++row) {
      const uint32_t bits = value(vector, row);
      difference |= std::exchange(slots[vector][row], bits) ^ bits;
    }
  }
  return difference != 0;
}

bool copy(pipe::Bits4* slots, size_t vectors, unsigned rows, const uint32_t* words) {
  // With its length known, the commonest kind of vector is copied and compared whole.
  if (rows == 4) return store(slots, vectors, 4, [=](size_t vector, unsigned row) { return words[vector * 4 + row]; });
  return store(slots, vectors, rows, [=](size_t vector, unsigned row) { return words[vector * rows + row]; });
}

/// Where the application has a component.
size_t source_index(UniformShape shape, bool transpose, size_t vector, unsigned row) {
  if (!transpose) return vector * shape.rows + row;
  return (vector / shape.columns * shape.rows + row) * shape.columns + vector % shape.columns;
}

uint64_t load_64bit(const void* values, size_t index) {
  uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const std::byte*>(values) + index * sizeof bits, sizeof bits);
  return bits;
}

/// A slot holds two components, and a vector starts a new one.
size_t slot_of_64bit(unsigned rows, size_t vector, unsigned row) { return vector * (rows > 2 ? 2 : 1) + row / 2; }

bool copy_64bit(pipe::Bits4* slots, size_t vectors, UniformShape shape, bool transpose, const void* values) {
  bool changed = false;
  for (size_t vector = 0; vector < vectors; ++vector) {
    for (unsigned row = 0; row < shape.rows; ++row) {
      const uint64_t bits = load_64bit(values, source_index(shape, transpose, vector, row));
      pipe::Bits4& slot = slots[slot_of_64bit(shape.rows, vector, row)];
      changed |= load_64bit(slot.data(), row % 2) != bits;
      std::memcpy(&slot[size_t{2} * (row % 2)], &bits, sizeof bits);
    }
  }
  return changed;
}

bool set_booleans(pipe::Bits4* slots, size_t vectors, UniformShape shape, const void* values) {
  const uint32_t significant = shape.base == BaseType::float32 ? 0x7fffffff : ~0U;  // Negative zero is false.
  return store(slots, vectors, shape.rows, [&](size_t vector, unsigned row) {
    const size_t index = vector * shape.rows + row;
    const uint64_t bits =
        is_64bit(shape.base) ? load_64bit(values, index) : static_cast<const uint32_t*>(values)[index] & significant;
    return bits != 0 ? ~0U : 0;
  });
}

void set_units(Context& ctx, LinkedProgram& program, const UniformLocation& target, std::span<const uint32_t> units) {
  const bool is_image = target.base == BaseType::image;
  const uint32_t unit_count = is_image ? limits::image_units : limits::combined_texture_units;
  for (const uint32_t unit : units) {
    if (unit >= unit_count) {
      return ctx.invalid_value("there is no {} unit {}", is_image ? "image" : "texture", static_cast<GLint>(unit));
    }
  }
  if (!copy(&program.storage[target.slot], units.size(), 1, units.data())) return;
  is_image ? program.update_bindings() : program.update_samplers();
  mark_written(ctx, program, is_image ? Dirty::images : Dirty::textures);
}

void mark_changed(Context& ctx, LinkedProgram& program, const UniformLocation& target) {
  ctx.programs.stale_constants |= target.stages;
  mark_written(ctx, program, Dirty::constants);
}

void put_64bit(Results& out, BaseType base, uint64_t bits) {
  if (base == BaseType::float64) return out.put(std::bit_cast<double>(bits));
  // Results takes integers as signed, so a query of another type gets the largest through a double.
  const bool is_large = base == BaseType::uint64 && bits > INT64_MAX && out.type != ValueType::uint64;
  is_large ? out.put(static_cast<double>(bits)) : out.put(static_cast<int64_t>(bits));
}

void put_32bit(Results& out, BaseType base, uint32_t bits) {
  switch (base) {
    case BaseType::float32: return out.put(std::bit_cast<float>(bits));
    case BaseType::uint32: return out.put(int64_t{bits});
    case BaseType::boolean: return out.put(bits != 0);
    default: return out.put(static_cast<int32_t>(bits));
  }
}

}  // namespace

LinkedProgram* active_pipeline_program(Context& ctx) {
  const ProgramObject* object = ctx.programs.pipeline ? ctx.programs.pipeline->active.get() : nullptr;
  if (!object) return ctx.fail(GL_INVALID_OPERATION, "no program is in use");
  return object->executable.get();
}

void set_uniform(Context& ctx, LinkedProgram& program, GLint location, GLsizei count, UniformShape shape,
                 const void* values) {
  const UniformLocation* target = find_target(ctx, program, location, count, shape);
  if (!target) return;
  const size_t vectors = vector_count(*target, count);
  const auto* words = static_cast<const uint32_t*>(values);
  if (target->base > BaseType::boolean) return set_units(ctx, program, *target, {words, vectors});
  pipe::Bits4* slots = &program.storage[target->slot];
  const bool changed = target->base == BaseType::boolean ? set_booleans(slots, vectors, shape, values)
                       : is_64bit(shape.base)            ? copy_64bit(slots, vectors, shape, false, values)
                                                         : copy(slots, vectors, shape.rows, words);
  if (changed) mark_changed(ctx, program, *target);
}

void set_uniform_matrix(Context& ctx, LinkedProgram& program, GLint location, GLsizei count, UniformShape shape,
                        bool transpose, const void* values) {
  if (!transpose) return set_uniform(ctx, program, location, count, shape, values);
  const UniformLocation* target = find_target(ctx, program, location, count, shape);
  if (!target) return;
  const size_t vectors = vector_count(*target, count);
  pipe::Bits4* slots = &program.storage[target->slot];
  const auto word = [=](size_t vector, unsigned row) {
    return std::bit_cast<uint32_t>(static_cast<const float*>(values)[source_index(shape, true, vector, row)]);
  };
  if (is_64bit(shape.base) ? copy_64bit(slots, vectors, shape, true, values)
                           : store(slots, vectors, shape.rows, word)) {
    mark_changed(ctx, program, *target);
  }
}

void get_uniform(Context& ctx, const LinkedProgram& program, GLint location, Results& out, Capacity capacity) {
  if (capacity && *capacity < 0 && !ctx.is_es()) return ctx.invalid_value("bufSize is negative");
  if (static_cast<GLuint>(location) >= program.locations.size() ||
      program.locations[static_cast<GLuint>(location)].elements == 0) {
    return ctx.invalid_operation("the program has no active uniform at location {}", location);
  }
  const UniformLocation& source = program.locations[static_cast<GLuint>(location)];
  if (!check_capacity(ctx, out, size_t{source.columns} * source.rows, capacity)) return;
  const pipe::Bits4* slots = &program.storage[source.slot];
  for (unsigned column = 0; column < source.columns; ++column) {
    for (unsigned row = 0; row < source.rows; ++row) {
      if (is_64bit(source.base)) {
        put_64bit(out, source.base, load_64bit(slots[slot_of_64bit(source.rows, column, row)].data(), row % 2));
      } else {
        put_32bit(out, source.base, slots[column][row]);
      }
    }
  }
}

}  // namespace lp::gl
