#include "glsl/spirv/memory.h"

#include <array>

#include "glsl/shapes.h"
#include "glsl/spirv/variables.h"
#include "glsl/visit.h"

namespace lp::glsl::spirv {
namespace {

/// Writes a block member by member, since a block is no value.
void store_at(Reader& reader, Expr* place, Expr* value) {
  const Type* type = place->type;
  Variable* variable = root_variable(place);
  require(is_storable(type) && variable->mode != Mode::uniform && variable->mode != Mode::shader_in &&
              variable->mode != Mode::system_value,
          "this cannot be written");
  variable->written = true;
  if (!type->contains(BaseType::block)) return reader.emit.store(place, reader.fit(value, type));
  const size_t count = type->part_count();
  reader.spend(count);
  for (uint32_t i = 0; i < count; ++i) store_at(reader, reader.part(place, i), reader.part(value, i));
}

Expr* load(Reader& reader, Id pointer) {
  make_global(reader, pointer);
  const auto* block = reader.find<BuiltinBlock>(pointer);
  if (!block) return place_of(reader, pointer);
  std::vector<Expr*> members;
  for (const Field& field : block->type.type->fields) {
    Expr* member = builtin_member(reader, *block, static_cast<uint32_t>(members.size()));
    root_variable(member)->read = true;
    members.push_back(reader.fit(member, field.type));
  }
  return reader.construct(block->type.type, members);
}

void read_access_chain(Reader& reader, const Instruction& in) {
  make_global(reader, in[2]);
  const auto* block = reader.find<BuiltinBlock>(in[2]);
  Expr* place = block ? builtin_member(reader, *block, reader.literal(in[3])) : place_of(reader, in[2]);
  for (const Id index : in.from(block ? 4 : 3)) place = reader.part(place, reader.value(index));
  reader.define(in[1], Pointer{place});
}

void read_local(Reader& reader, const Instruction& in) {
  const Type* type = reader.get<PointerType>(in[0]).pointee.type;
  require(is_storable(type), "a variable has an impossible type");
  Expr* place = reader.emit.temporary(type);
  reader.define(in[1], Pointer{place});
  if (in.size() > 3) store_at(reader, place, reader.value(in[3]));
}

void read_texel_pointer(Reader& reader, const Instruction& in) {
  Expr* image = place_of(reader, in[2]);
  require(image->type->is_image(), "an operand must be an image");
  const SamplerShape shape = image->type->sampler;
  reader.define(in[1], Texel{image, reader.leading(in[3], image_coordinate_count(shape)),
                             is_multisampled(shape) ? reader.leading(in[4], 1) : nullptr});
}

/// One atomic instruction.
class Atomic {
 public:
  Atomic(Reader& reader, Id pointer) : reader_(reader) {
    if (const Texel* texel = reader.find<Texel>(pointer)) {
      operands_ = {texel->image, texel->coordinate, texel->sample};
      data_ = basic_type(texel->image->type->sampler.result);
      return;
    }
    Expr* place = operands_[Intrinsic::target] = place_of(reader, pointer);
    data_ = place->type->is_counter() ? uint_type() : place->type;
    require(data_->is_scalar() && data_->is_numeric(), "an atomic operation needs a number");
    if (!place->type->is_counter()) root_variable(place)->written = true;
  }

  Term operand(Id id) const { return {&reader_.emit, reader_.fit(reader_.value(id), data_)}; }
  Term number(double value) const { return {&reader_.emit, reader_.emit.splat(data_, value)}; }

  Expr* run(IntrinsicOp op, Term value, Term comparand = {}) {
    operands_[Intrinsic::value] = value.expr;
    operands_[Intrinsic::other] = comparand.expr;
    return reader_.emit.emit_intrinsic(op, data_, operands_);
  }

  Expr* bound(IntrinsicOp op, bool is_signed, Id id) {
    require(data_->is_integer(), "an operand must be an integer");
    if (is_signed != data_->is_unsigned()) return run(op, operand(id));

    // The IR takes the sign from the target, so the other sign needs a loop that tries until nothing has come between.
    Emitter& emit = reader_.emit;
    const Term known{&emit, emit.copy(number(0).expr)};
    emit.emit_loop(emit.capture([&] {
      const auto as_ordered = [&](Term value) { return Term{&emit, reader_.with_sign(value.expr, is_signed)}; };
      const Term bound =
          apply(op == IntrinsicOp::atomic_min ? Op::min : Op::max, as_ordered(known), as_ordered(operand(id)));
      const Term seen{&emit, run(IntrinsicOp::atomic_compare_exchange, convert(bound, data_->base), known)};
      emit.emit_if(apply(Op::equal, seen, known).expr, emit.capture([&] { emit.emit_jump(JumpKind::break_loop); }));
      emit.store(known.expr, seen.expr);
    }));
    return known.expr;
  }

 private:
  Reader& reader_;
  std::array<Expr*, Intrinsic::operand_count> operands_ = {};
  const Type* data_;
};

/// After the pointer come a scope and semantics, which change nothing here.
Expr* atomic_result(Reader& reader, const Instruction& in) {
  using enum IntrinsicOp;
  Atomic atomic(reader, in[2]);
  switch (in.code) {
    case Code::OpAtomicLoad: return atomic.run(atomic_compare_exchange, atomic.number(0), atomic.number(0));
    case Code::OpAtomicExchange: return atomic.run(atomic_exchange, atomic.operand(in[5]));
    case Code::OpAtomicIIncrement: return atomic.run(atomic_add, atomic.number(1));
    case Code::OpAtomicIDecrement: return atomic.run(atomic_add, -atomic.number(1));
    case Code::OpAtomicIAdd: return atomic.run(atomic_add, atomic.operand(in[5]));
    case Code::OpAtomicISub: return atomic.run(atomic_add, -atomic.operand(in[5]));
    case Code::OpAtomicSMin: return atomic.bound(atomic_min, true, in[5]);
    case Code::OpAtomicUMin: return atomic.bound(atomic_min, false, in[5]);
    case Code::OpAtomicSMax: return atomic.bound(atomic_max, true, in[5]);
    case Code::OpAtomicUMax: return atomic.bound(atomic_max, false, in[5]);
    case Code::OpAtomicAnd: return atomic.run(atomic_and, atomic.operand(in[5]));
    case Code::OpAtomicOr: return atomic.run(atomic_or, atomic.operand(in[5]));
    case Code::OpAtomicXor: return atomic.run(atomic_xor, atomic.operand(in[5]));
    default: return atomic.run(atomic_compare_exchange, atomic.operand(in[6]), atomic.operand(in[7]));
  }
}

}  // namespace

Expr* place_of(Reader& reader, Id pointer) {
  make_global(reader, pointer);
  Expr* place = reader.get<Pointer>(pointer).place;
  root_variable(place)->read = true;
  return place;
}

void store(Reader& reader, Id pointer, Expr* value) {
  make_global(reader, pointer);
  const auto* block = reader.find<BuiltinBlock>(pointer);
  if (!block) return store_at(reader, place_of(reader, pointer), value);
  for (uint32_t i = 0; i < block->type.type->fields.size(); ++i)
    store_at(reader, builtin_member(reader, *block, i), reader.part(value, i));
}

bool read_memory_access(Reader& reader, const Instruction& in) {
  switch (in.code) {
    case Code::OpVariable: read_local(reader, in); break;
    case Code::OpLoad: {
      Expr* value = load(reader, in[2]);
      require(value->type->has_opaque || is_storable(value->type), "this cannot be read");
      reader.set_result(in, value);
      break;
    }
    case Code::OpStore: store(reader, in[0], reader.value(in[1])); break;
    case Code::OpCopyMemory: store(reader, in[0], load(reader, in[1])); break;
    case Code::OpAccessChain:
    case Code::OpInBoundsAccessChain: read_access_chain(reader, in); break;
    case Code::OpImageTexelPointer: read_texel_pointer(reader, in); break;
    case Code::OpArrayLength: {
      Expr* array = reader.part(place_of(reader, in[2]), in[3]);
      require(array->type->is_unsized(), "the array must be open-ended");
      reader.set_result(in, reader.operation(Op::array_length, int_type(), {array}));
      break;
    }
    case Code::OpAtomicStore: {
      Atomic atomic(reader, in[0]);
      atomic.run(IntrinsicOp::atomic_exchange, atomic.operand(in[3]));
      break;
    }
    default:
      if (in.code < Code::OpAtomicLoad || in.code > Code::OpAtomicXor) return false;
      reader.set_result(in, atomic_result(reader, in));
  }
  return true;
}

}  // namespace lp::glsl::spirv
