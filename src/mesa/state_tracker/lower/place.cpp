#include "mesa/state_tracker/lower/place.h"

#include <algorithm>

#include "glsl/link/program.h"

namespace lp::gl::lower {

using glsl::Type;
using tgsi::Op;
using tgsi::Src;

namespace {

constexpr size_t max_instructions = 1 << 18;
constexpr size_t max_temporaries = 1 << 19;
constexpr size_t max_arrays = 1 << 14;
constexpr uint32_t scalar_bytes = 4;

bool is_one_slot(const Type* type) { return type->columns == 1; }

void append_slot_types(std::vector<const Type*>& types, const Type* type) {
  if (is_one_slot(type)) return types.push_back(type);
  for (const glsl::Field& field : type->fields) append_slot_types(types, field.type);
  if (!type->fields.empty()) return;
  for (uint32_t i = 0; i < type->element_count(); ++i) append_slot_types(types, type->element);
}

tgsi::Immediate immediate_of(const Type* type, const glsl::Scalar* scalars) {
  tgsi::Immediate bits{};
  for (unsigned i = 0; i < type->rows; ++i) bits[i] = type->is_boolean() ? 0U - scalars[i].u : scalars[i].u;
  return bits;
}

/// How far apart the elements or columns of a place are, in the unit of its offset.
uint32_t element_stride(const Place& place) {
  switch (place.kind) {
    case Place::Kind::registers: return place.type->element->slots;
    case Place::Kind::constant: return place.type->element->components;
    default: return place.type->is_matrix() && place.layout->row_major ? scalar_bytes : place.layout->stride;
  }
}

bool is_block_array(const Place& place) { return place.type->without_arrays()->is_block(); }

}  // namespace

std::vector<const Type*> slot_types(const Type* type) {
  std::vector<const Type*> types;
  append_slot_types(types, type);
  return types;
}

void Places::check_size() const {
  const tgsi::Shader& shader = b_.shader();
  if (shader.instructions.size() > max_instructions) throw TooLarge{"more than 262144 instructions"};
  if (shader.arrays.size() > max_arrays) throw TooLarge{"more than 16384 arrays with variable indices"};
}

Place Places::temporary(const Type* type) {
  if (size_t{b_.shader().temp_count} + type->slots > max_temporaries) throw TooLarge{"more than 524288 registers"};
  return Place::in_registers(type, b_.temp(type->slots).src());
}

Place Places::member(Place place, uint32_t field) const {
  for (const glsl::Field& before : place.type->fields.first(field)) {
    if (place.kind == Place::Kind::registers) place.offset.fixed += before.type->slots;
    if (place.kind == Place::Kind::constant) place.offset.fixed += before.type->components;
    for (uint32_t& unit : place.units) unit += glsl::sampler_count(before.type);
  }
  if (place.kind == Place::Kind::buffer) {
    place.layout = &place.layout->parts[field];
    place.offset.fixed += place.layout->offset;
  }
  place.type = place.type->fields[field].type;
  return place;
}

Place Places::element(Place place, uint32_t index) const {
  index = std::min(index, place.type->element_count() - 1);
  if (is_block_array(place)) {
    place.buffer.fixed += index;
  } else {
    place.offset.fixed += index * element_stride(place);
    if (place.kind == Place::Kind::buffer && place.type->is_array()) place.layout = place.layout->parts.data();
  }
  place.type = place.type->element;
  for (uint32_t& unit : place.units) unit += index * glsl::sampler_count(place.type);
  return place;
}

Place Places::element(Place place, const Src& index) {
  if (place.kind == Place::Kind::constant) place = as_immediates(place);
  if (is_block_array(place)) {
    advance(place.buffer.moving, index, 1);
  } else {
    advance(place.offset.moving, index, element_stride(place));
  }
  if (place.type->has_opaque) {
    const uint32_t stride = glsl::sampler_count(place.type->element);
    advance(place.unit_shift, index, stride);
    for (const uint32_t unit : std::vector(place.units)) {
      for (uint32_t i = 1; i < place.type->length; ++i) place.units.push_back(unit + i * stride);
    }
  }
  return element(std::move(place), 0);
}

void Places::advance(Src& moving, const Src& index, uint32_t stride) {
  const Src distance = (stride == 1 ? b_.op(Op::mov, index) : b_.op(Op::imul, index, b_.imm_int(stride))).x();
  moving = moving ? b_.op(Op::iadd, moving, distance).x() : distance;
}

Place Places::as_immediates(const Place& constant) {
  const glsl::Scalar* scalars = constant.scalars + constant.offset.fixed;
  Src& first = tables_[{scalars, constant.type}];
  if (!first) {
    std::vector<tgsi::Immediate> table;
    for (const Type* type : slot_types(constant.type)) {
      table.push_back(immediate_of(type, scalars));
      scalars += type->rows;
    }
    first = b_.immediates(table);
  }
  return Place::in_registers(constant.type, first);
}

Src Places::operand(const Place& place, uint32_t slot) {
  Src source = place.first;
  source.reg.index += place.offset.fixed + slot;
  if (source.reg.file == tgsi::File::constant) b_.constant(source.reg.index);
  if (place.offset.moving) {
    source.reg = b_.indirect(source.reg, b_.array(place.first.reg, place.register_count), place.offset.moving);
  }
  return source;
}

Src Places::sum(const Offset& offset) {
  const Src fixed = b_.imm_int(offset.fixed);
  return offset.moving ? b_.op(Op::iadd, offset.moving, fixed).x() : fixed;
}

Src Places::load_from_buffer(const Place& place) {
  const Src buffer = sum(place.buffer);
  if (place.layout->row_major && place.layout->stride != 0) {
    const tgsi::Dst column = b_.temp();
    for (unsigned row = 0; row < place.type->rows; ++row) {
      const Src address = sum({place.offset.fixed + row * place.layout->stride, place.offset.moving});
      b_.mov(column.masked(1 << row), b_.op(Op::ldc, buffer, address).x());
    }
    return column.src();
  }
  const Src words = b_.op(Op::ldc, buffer, sum(place.offset));
  return place.type->is_boolean() ? b_.op(Op::usne, words, b_.imm_int(0)) : words;
}

void Places::load_into(Slots& slots, const Place& place) {
  const Type* type = place.type;
  if (type->is_opaque()) {
    slots.push_back(b_.imm_int(0));
  } else if (is_one_slot(type)) {
    switch (place.kind) {
      case Place::Kind::registers: slots.push_back(operand(place, 0)); break;
      case Place::Kind::buffer: slots.push_back(load_from_buffer(place)); break;
      default: slots.push_back(b_.immediate(immediate_of(type, place.scalars + place.offset.fixed))); break;
    }
    check_size();
  } else if (type->fields.empty()) {
    for (uint32_t i = 0; i < type->element_count(); ++i) load_into(slots, element(place, i));
  } else {
    for (uint32_t i = 0; i < type->fields.size(); ++i) load_into(slots, member(place, i));
  }
}

Slots Places::load(const Place& place) {
  Slots slots;
  load_into(slots, place);
  return slots;
}

void Places::store(const Place& place, std::span<const Src> value, tgsi::ComponentMask mask) {
  stored_.resize(b_.shader().temp_count);
  for (uint32_t slot = 0; const Type* type : slot_types(place.type)) {
    const tgsi::Register reg = operand(place, slot).reg;
    b_.mov({reg, tgsi::ComponentMask(mask & mask_of(type->rows))}, value[slot++]);
    stored_[reg.index] = true;
    check_size();
  }
  if (place.offset.moving) std::fill_n(stored_.begin() + place.first.reg.index, place.register_count, true);
}

}  // namespace lp::gl::lower
