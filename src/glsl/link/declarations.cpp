#include "glsl/link/declarations.h"

#include <algorithm>

namespace lp::glsl {
namespace {

std::string_view display_name(const Variable& variable) {
  return is_instance(variable) ? variable.block->name : variable.name;
}

/// A block's own type is compared elsewhere, so of an instance only the arrays around it count.
const Type* outline(const Variable& variable) {
  return is_instance(variable) ? with_arrays_of(variable.type, float_type()) : variable.type;
}

/// Programs often read in one stage what they write in another, and other compilers let them say so.
bool have_same_access(const Linker& linker, const Qualifiers& a, const Qualifiers& b) {
  return a.memory == b.memory || !linker.support.strict;
}

bool have_same_layout(const Linker& linker, const Field& a, const Field& b) {
  const Qualifiers& first = a.qualifiers;
  const Qualifiers& second = b.qualifiers;
  const Type* inner = a.type->without_arrays();
  // Desktop GLSL lets one shader size an array for another, and heeds an order only where there may be matrices.
  const bool is_exact = linker.language.es && !linker.support.from_binary;
  const bool order_matters = is_exact || inner->is_matrix() || inner->is_struct();
  return (!is_exact || a.type->length == b.type->length) && interpolation_of(first) == interpolation_of(second) &&
         first.sampling == second.sampling && first.patch == second.patch && first.packing == second.packing &&
         first.location == second.location && component_of(first) == component_of(second) &&
         first.offset == second.offset && have_same_access(linker, first, second) && first.stream == second.stream &&
         first.xfb_offset == second.xfb_offset && (first.xfb_offset < 0 || first.xfb_buffer == second.xfb_buffer) &&
         (!order_matters || first.row_major == second.row_major);
}

const Type* with_size(const Type* type, int32_t max_index) {
  return type->is_unsized() ? array_type(type->element, static_cast<uint32_t>(std::max(max_index, 0)) + 1) : type;
}

/// Of two compatible blocks, each member as the one that gives it a size has it.
const Type* combine_blocks(const Type* a, const Type* b) {
  if (a == b) return a;
  std::vector<Field> fields(a->fields.begin(), a->fields.end());
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].type->is_unsized()) fields[i].type = b->fields[i].type;
  }
  return block_type(a->name, fields);
}

}  // namespace

bool are_compatible(const Type* a, const Type* b) {
  if (a->is_array() && b->is_array() && (a->is_unsized() || b->is_unsized())) return same_shape(a->element, b->element);
  return same_shape(a, b);
}

bool have_same_members(const Type* a, const Type* b, bool (*are_same)(const Type*, const Type*)) {
  if (a->is_array() && b->is_array())
    return a->length == b->length && have_same_members(a->element, b->element, are_same);
  if (!a->is_struct() || !b->is_struct()) return are_same(a, b);
  return std::ranges::equal(a->fields, b->fields, [&](const Field& first, const Field& second) {
    return first.name == second.name && are_same(first.type, second.type);
  });
}

bool have_same_precisions(const Type* a, const Type* b) {
  return std::ranges::equal(a->without_arrays()->fields, b->without_arrays()->fields,
                            [](const Field& first, const Field& second) {
                              return first.qualifiers.precision == second.qualifiers.precision &&
                                     have_same_precisions(first.type, second.type);
                            });
}

std::string block_difference(const Type* a, const Type* b, FunctionRef<bool(const Field&, const Field&)> are_alike) {
  if (a == b) return {};
  if (a->fields.size() != b->fields.size()) return "the number of members";
  for (size_t i = 0; i < a->fields.size(); ++i) {
    const Field& first = a->fields[i];
    const Field& second = b->fields[i];
    if (first.name != second.name) return fmt::format("a name: '{}' or '{}'", first.name, second.name);
    if (!are_compatible(first.type, second.type)) return fmt::format("the type of '{}'", first.name);
    if (!are_alike(first, second)) return fmt::format("the size or qualifiers of '{}'", first.name);
  }
  return {};
}

Declarations::Key Declarations::key_of(const Variable& variable) {
  return is_instance(variable) ? Key{variable.block->name, variable.mode} : Key{variable.name, Mode::global};
}

void Declarations::add(const Variable& variable) {
  if (linker_.failed) return;
  if (variable.block) check_block(variable);
  const auto [entry, is_new] = variables_.try_emplace(key_of(variable), variable);
  Variable& known = entry->second;
  if (is_new) {
    known.member_max_index = arena_.copy(variable.member_max_index);
    return;
  }
  if (linker_.failed) return;
  const auto block_name = [](const Variable& of) { return of.block ? of.block->name : std::string_view(); };
  if (known.mode != variable.mode || (known.builtin == Builtin::none && block_name(known) != block_name(variable))) {
    return linker_.error("'{}' is declared with different storage in two shaders", variable.name);
  }
  merge_types(known, variable);
  merge_qualifiers(known, variable);
  merge_initializers(known, variable);
  known.read |= variable.read;
  known.written |= variable.written;
}

void Declarations::check_block(const Variable& variable) {
  const Variable& first = *blocks_.try_emplace({variable.block->name, variable.mode}, &variable).first->second;
  const std::string_view name = variable.block->name;
  if (const std::string difference = block_difference(
          first.block, variable.block, [&](const Field& a, const Field& b) { return have_same_layout(linker_, a, b); });
      !difference.empty()) {
    linker_.error("two declarations of block '{}' differ in {}", name, difference);
  } else if (is_instance(first) != is_instance(variable)) {
    linker_.error("block '{}' has an instance name in only some of its declarations", name);
  } else if (is_instance(first) && variable.mode != Mode::uniform && variable.mode != Mode::buffer &&
             first.name != variable.name) {
    linker_.error("block '{}' has the instance names '{}' and '{}' in one stage", name, first.name, variable.name);
  }
}

void Declarations::merge_types(Variable& known, const Variable& other) {
  if (known.subroutine_type != other.subroutine_type) {
    return linker_.error("two declarations of '{}' differ in their subroutine type", known.name);
  }
  if (!are_compatible(outline(known), outline(other))) {
    return linker_.error("'{}' is declared as both '{}' and '{}'", display_name(known), known.type->name,
                         other.type->name);
  }
  const auto check_index = [&](std::string_view name, const Type* type, int32_t index) {
    if (type->is_array() && !type->is_unsized() && index >= static_cast<int32_t>(type->length)) {
      linker_.error("'{}' has {} elements in one shader, but another uses element {}", name, type->length, index);
    }
  };
  if (known.type->is_unsized()) known.type = other.type;
  known.max_index = std::max(known.max_index, other.max_index);
  check_index(display_name(known), known.type, known.max_index);
  if (!is_instance(known)) return;

  known.block = combine_blocks(known.block, other.block);
  known.type = with_arrays_of(known.type, known.block);
  for (size_t i = 0; i < known.member_max_index.size(); ++i) {
    known.member_max_index[i] = std::max(known.member_max_index[i], other.member_max_index[i]);
    check_index(known.block->fields[i].name, known.block->fields[i].type, known.member_max_index[i]);
  }
}

void Declarations::merge_qualifiers(Variable& known, const Variable& other) {
  const auto require = [&](bool agree, std::string_view what) {
    if (!agree) linker_.error("two declarations of '{}' differ in {}", display_name(known), what);
  };
  // A number that only one of the shaders gives holds for all.
  const auto merge_number = [&](int32_t& first, int32_t second, std::string_view what) {
    require(first < 0 || second < 0 || first == second, what);
    first = std::max(first, second);
  };
  Qualifiers& a = known.qualifiers;
  const Qualifiers& b = other.qualifiers;
  require(a.location < 0 || b.location < 0 || component_of(a) == component_of(b), "component");
  require(a.xfb_offset < 0 || b.xfb_offset < 0 || a.xfb_buffer == b.xfb_buffer, "xfb_buffer");
  if (b.xfb_offset >= 0) a.xfb_buffer = b.xfb_buffer;
  a.component = std::max(a.component, b.component);
  merge_number(a.location, b.location, "location");
  merge_number(a.offset, b.offset, "offset");
  merge_number(a.xfb_offset, b.xfb_offset, "xfb_offset");
  merge_number(a.index, b.index, "index");
  merge_number(a.binding, b.binding, "binding");
  if (known.builtin != Builtin::none && !(known.redeclared && other.redeclared)) {
    if (other.redeclared) a = b;
    known.redeclared |= other.redeclared;
    return;
  }
  require(a.invariant == b.invariant, "invariance");
  require(a.sampling == b.sampling, "'centroid' or 'sample'");
  require(interpolation_of(a) == interpolation_of(b), "interpolation");
  require(a.patch == b.patch, "'patch'");
  require(a.stream == b.stream, "stream");
  require(a.format == b.format, "image format");
  require(have_same_access(linker_, a, b) || !linker_.language.es, "memory qualifiers");
  // GLSL ES 1.00 shaders in the wild disagree about uniforms that one of them does not use.
  const bool precision_matters = linker_.language.version >= 300 || (known.read && other.read);
  if (linker_.language.es && precision_matters && !known.block) {
    require(a.precision == b.precision, "precision");
    require(linker_.support.from_binary || have_same_precisions(known.type, other.type), "the precision of a member");
  }
}

void Declarations::merge_initializers(Variable& known, const Variable& other) {
  if (!other.has_initializer) return;
  if (!known.has_initializer) {
    known.has_initializer = true;
    known.initializer = other.initializer;
  } else if (!known.initializer || !other.initializer) {
    linker_.error("'{}' has several initialisers, and not all are constant", known.name);
  } else if (!std::ranges::equal(known.initializer->values, other.initializer->values, {}, &Scalar::bits,
                                 &Scalar::bits)) {
    linker_.error("'{}' has different initialisers in two shaders", known.name);
  }
}

const Variable& Declarations::merged(const Variable& variable) const { return variables_.at(key_of(variable)); }

const Type* Declarations::sized_type(const Variable& variable) const {
  const Variable& known = merged(variable);
  if (is_open_ended(known)) return known.type;
  const Type* type = with_size(known.type, known.max_index);
  return is_instance(known) ? with_arrays_of(type, sized_block(variable)) : type;
}

const Type* Declarations::sized_block(const Variable& variable) const {
  const Type*& sized = sized_blocks_[blocks_.at({variable.block->name, variable.mode})];
  if (sized) return sized;
  const Variable& known = merged(variable);
  const Type* block = is_instance(known) ? known.block : variable.block;
  std::vector<Field> fields(block->fields.begin(), block->fields.end());
  for (size_t i = 0; i < fields.size(); ++i) {
    int32_t max_index = i < known.member_max_index.size() ? known.member_max_index[i] : -1;
    const auto member = is_instance(known) ? variables_.end() : variables_.find({fields[i].name, Mode::global});
    if (member != variables_.end()) {
      fields[i].type = member->second.type;
      max_index = member->second.max_index;
    }
    if (known.mode == Mode::buffer && fields[i].type->is_unsized()) {
      if (i + 1 == fields.size()) break;
      if (max_index < 0) linker_.error("'{}' has no size, and is not the last member of its block", fields[i].name);
    }
    fields[i].type = with_size(fields[i].type, max_index);
  }
  return sized = block_type(block->name, fields);
}

}  // namespace lp::glsl
