#include "glsl/semantic/constructors.h"

#include <algorithm>
#include <array>
#include <vector>

#include "glsl/semantic/conversions.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

/// Deals out the components of the arguments in order, as vectors.
class ComponentReader {
 public:
  ComponentReader(Emitter& emit, std::span<Expr*> arguments) : emit_(emit), arguments_(arguments) {}

  Expr* read(const Type* type) {
    std::array<Expr*, 4> parts;
    size_t count = 0;
    for (unsigned missing = type->rows; missing > 0; missing -= parts[count++]->type->rows) {
      parts[count] = emit_.convert(read_piece(missing), type->base);
    }
    return emit_.construct(type, std::span(parts).first(count));
  }

 private:
  /// Up to `most` components, from one column of one argument.
  Expr* read_piece(unsigned most) {
    Expr*& argument = arguments_.front();
    const Type* type = argument->type;
    const unsigned row = used_ % type->rows;
    const unsigned count = std::min(most, type->rows - row);
    if (count < type->components) argument = emit_.share(argument);
    Expr* piece = emit_.slice(type->is_matrix() ? emit_.element(argument, used_ / type->rows) : argument, row, count);
    used_ = (used_ + count) % type->components;
    if (used_ == 0) arguments_ = arguments_.subspan(1);
    return piece;
  }

  Emitter& emit_;
  std::span<Expr*> arguments_;
  unsigned used_ = 0;  ///< Of the first argument.
};

Expr* by_columns(Emitter& emit, const Type* type, FunctionRef<Expr*(unsigned)> column) {
  std::array<Expr*, 4> columns;
  for (unsigned i = 0; i < type->columns; ++i) columns[i] = column(i);
  return emit.construct(type, std::span(columns).first(type->columns));
}

/// `corner`, if there is one, in the upper left; `diagonal` on the rest of the diagonal; and zeros.
Expr* pad_matrix(Emitter& emit, const Type* type, Expr* corner, Expr* diagonal) {
  return by_columns(emit, type, [&](unsigned column) {
    std::array<Expr*, 4> parts;
    size_t count = 0;
    unsigned row = 0;
    if (corner && column < corner->type->columns) {
      row = std::min(type->rows, corner->type->rows);
      parts[count++] = emit.convert(emit.slice(emit.element(corner, column), 0, row), type->base);
    }
    for (; row < type->rows; ++row) parts[count++] = row == column ? diagonal : emit.splat(diagonal->type, 0);
    return emit.construct(type->element, std::span(parts).first(count));
  });
}

Expr* construct_basic(Analyzer& an, Location location, const Type* type, std::span<Expr*> arguments) {
  Emitter& emit = an.emit;
  uint64_t components = 0;
  for (const Expr* argument : arguments) {
    if (!argument->type->is_basic())
      return an.error(location, "`{}` cannot be made from `{}`", type->name, argument->type->name);
    if (components >= type->components) return an.error(location, "too many arguments for `{}`", type->name);
    if (type->is_matrix() && argument->type->is_matrix() && arguments.size() > 1) {
      return an.error(location, "a matrix that is made from a matrix takes no other argument");
    }
    components += argument->type->components;
  }
  if (components == 1) {
    Expr* scalar = emit.convert(arguments[0], type->base);
    return type->is_matrix() ? pad_matrix(emit, type, nullptr, emit.share(scalar)) : emit.broadcast(scalar, type->rows);
  }
  if (components > 0 && type->is_matrix() && arguments[0]->type->is_matrix()) {
    an.env.require(location, "making a matrix from a matrix", "120 es100");
    if (arguments[0]->type == type) return arguments[0];
    return pad_matrix(emit, type, emit.share(arguments[0]), emit.splat(basic_type(type->base), 1));
  }
  if (components < type->components) {
    return an.error(location, "`{}` needs {} components, but the arguments have {}", type->name, type->components,
                    components);
  }
  ComponentReader reader(emit, arguments);
  if (!type->is_matrix()) return reader.read(type);
  return by_columns(emit, type, [&](unsigned) { return reader.read(type->element); });
}

Expr* construct_aggregate(Analyzer& an, Location location, const Type* type, std::span<Expr*> arguments) {
  const size_t count = type->part_count();
  if (arguments.size() != count || count == 0) {
    return an.error(location, "`{}` cannot be made from {} arguments", type->name, arguments.size());
  }
  for (size_t i = 0; i < count; ++i) {
    const Type* part = type->part(i);
    if (arguments[i]->type->is_unsized()) return an.error(location, "an array without a size can only be indexed");
    if (arguments[i]->type == part) continue;
    arguments[i] = coerce(an, location, arguments[i], part, fmt::format("argument {} of `{}`", i + 1, type->name));
    if (failed(arguments[i])) return an.mistake();
  }
  return an.emit.construct(type, arguments);
}

}  // namespace

Expr* construct(Analyzer& an, Location location, const Type* type, std::span<Expr*> arguments) {
  if (type->flat_length() == 0 && !arguments.empty()) {
    type = checked_array(an, location, sized_like(type->element, arguments[0]->type),
                         type->length ? type->length : static_cast<int64_t>(arguments.size()));
  }
  if (type->is_error()) return an.mistake();
  if (type->is_basic()) return construct_basic(an, location, type, arguments);
  if (type->has_opaque || type->is_void()) return an.error(location, "`{}` has no constructor", type->name);
  if (type->is_array()) an.env.require(location, "an array constructor", "120 es300");
  return construct_aggregate(an, location, type, arguments);
}

Expr* evaluate_list(Analyzer& an, const ast::Expr& list, const Type* type) {
  const Analyzer::Nesting nesting(an, list.location);
  if (type->is_error()) return an.mistake();
  if (type->has_opaque || (!type->element && !type->is_struct()))
    return an.error(list.location, "a `{}` cannot be made from a list", type->name);
  std::vector<Expr*> parts;
  std::vector<Emitter::Mark> marks;
  for (const ast::Expr* item = list.b; item; item = item->next) {
    if (type->is_struct() && parts.size() == type->fields.size())
      return an.error(item->location, "`{}` has only {} members", type->name, parts.size());
    const Type* part = type->part(parts.size());
    parts.push_back(item->kind == ast::Expr::Kind::list ? evaluate_list(an, *item, part) : evaluate_operand(an, *item));
    marks.push_back(an.emit.mark());
    if (failed(parts.back())) return an.mistake();
  }
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = an.emit.value_at(marks[i], parts[i]);
  // Unlike a constructor, a list gives a vector or matrix just its components or columns.
  return type->is_basic() ? construct_aggregate(an, list.location, type, parts)
                          : construct(an, list.location, type, parts);
}

}  // namespace lp::glsl
