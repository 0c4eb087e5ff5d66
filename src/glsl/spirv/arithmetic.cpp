// The instructions that compute a value from values alone, without a built-in function of GLSL.

#include <algorithm>

#include "glsl/builtins/formulas.h"
#include "glsl/spirv/memory.h"

namespace lp::glsl::spirv {
namespace {

/// How an instruction reads integers. SPIR-V puts the sign in the instruction, and the IR in the type.
enum class Sign : uint8_t { none, is_signed, is_unsigned };

struct Row {
  Code code;
  Op op;
  Sign sign = Sign::none;
  bool swaps = false;
  bool negates = false;  ///< The result of a comparison.
};

constexpr Sign s = Sign::is_signed;
constexpr Sign u = Sign::is_unsigned;
constexpr Sign f = Sign::none;

constexpr Row rows[] = {
    {Code::OpFNegate, Op::negate},
    {Code::OpSNegate, Op::negate, s},
    {Code::OpFAdd, Op::add},
    {Code::OpIAdd, Op::add, u},
    {Code::OpFSub, Op::subtract},
    {Code::OpISub, Op::subtract, u},
    {Code::OpFMul, Op::multiply},
    {Code::OpIMul, Op::multiply, u},
    {Code::OpVectorTimesScalar, Op::multiply},
    {Code::OpMatrixTimesScalar, Op::multiply},
    {Code::OpFDiv, Op::divide},
    {Code::OpSDiv, Op::divide, s},
    {Code::OpUDiv, Op::divide, u},
    {Code::OpSRem, Op::remainder, s},
    {Code::OpUMod, Op::remainder, u},
    {Code::OpVectorTimesMatrix, Op::matrix_multiply},
    {Code::OpMatrixTimesVector, Op::matrix_multiply},
    {Code::OpMatrixTimesMatrix, Op::matrix_multiply},
    {Code::OpDot, Op::dot},
    {Code::OpNot, Op::bit_not, u},
    {Code::OpBitwiseAnd, Op::bit_and, u},
    {Code::OpBitwiseOr, Op::bit_or, u},
    {Code::OpBitwiseXor, Op::bit_xor, u},
    {Code::OpShiftLeftLogical, Op::shift_left, u},
    {Code::OpShiftRightLogical, Op::shift_right, u},
    {Code::OpShiftRightArithmetic, Op::shift_right, s},
    {Code::OpLogicalNot, Op::bit_not},
    {Code::OpLogicalAnd, Op::bit_and},
    {Code::OpLogicalOr, Op::bit_or},
    {Code::OpLogicalEqual, Op::equal},
    {Code::OpLogicalNotEqual, Op::not_equal},
    {Code::OpAny, Op::any},
    {Code::OpAll, Op::all},
    {Code::OpIEqual, Op::equal, u},
    {Code::OpINotEqual, Op::not_equal, u},
    {Code::OpSLessThan, Op::less, s},
    {Code::OpULessThan, Op::less, u},
    {Code::OpSGreaterThan, Op::less, s, true},
    {Code::OpUGreaterThan, Op::less, u, true},
    {Code::OpSLessThanEqual, Op::greater_equal, s, true},
    {Code::OpULessThanEqual, Op::greater_equal, u, true},
    {Code::OpSGreaterThanEqual, Op::greater_equal, s},
    {Code::OpUGreaterThanEqual, Op::greater_equal, u},
    {Code::OpFOrdEqual, Op::equal},
    {Code::OpFUnordNotEqual, Op::not_equal},
    {Code::OpFOrdLessThan, Op::less},
    {Code::OpFOrdGreaterThan, Op::less, f, true},
    {Code::OpFOrdLessThanEqual, Op::greater_equal, f, true},
    {Code::OpFOrdGreaterThanEqual, Op::greater_equal},
    {Code::OpFUnordLessThan, Op::greater_equal, f, false, true},
    {Code::OpFUnordGreaterThan, Op::greater_equal, f, true, true},
    {Code::OpFUnordLessThanEqual, Op::less, f, true, true},
    {Code::OpFUnordGreaterThanEqual, Op::less, f, false, true},
};

Expr* operand(Reader& reader, Id id, Sign sign) {
  Expr* value = reader.value(id);
  return sign == Sign::none ? value : reader.with_sign(value, sign == Sign::is_signed);
}

Expr* apply_row(Reader& reader, const Instruction& in, const Row& row) {
  Expr* a = operand(reader, in[2], row.sign);
  const OpShape shape = info(row.op).shape;
  const Type* type = shape == OpShape::componentwise || shape == OpShape::shift ? a->type : reader.type(in[0]);
  if (info(row.op).operands == 1) return reader.operation(row.op, type, {a});
  Expr* b = operand(reader, in[3], row.sign);
  if (shape == OpShape::shift) b = reader.emit.convert(b, BaseType::uint32);
  if (row.swaps) std::swap(a, b);
  Expr* result = reader.operation(row.op, type, {a, b});
  return row.negates ? reader.emit.logical_not(result) : result;
}

/// The instructions that take more than one operation. Both operands have one numeric type.
Term combine(Code code, Term a, Term b) {
  switch (code) {
    case Code::OpFOrdNotEqual: return (a < b) | (b < a);
    case Code::OpFUnordEqual: return ~((a < b) | (b < a));
    case Code::OpFRem: return a - b * apply(Op::trunc, a / b);
    default: {
      // It has the sign of the divisor.
      const Term rest = apply(Op::remainder, a, b);
      return select(((rest ^ b) < 0) & ~is_zero(rest), rest + b, rest);
    }
  }
}

Expr* combine(Reader& reader, const Instruction& in) {
  const Sign sign = in.code == Code::OpSMod ? Sign::is_signed : Sign::none;
  Expr* a = operand(reader, in[2], sign);
  Expr* b = operand(reader, in[3], sign);
  require(a->type == b->type && a->type->is_column() && (sign != Sign::none || a->type->is_floating()),
          "the types of the operands do not fit");
  return combine(in.code, {&reader.emit, a}, {&reader.emit, b}).expr;
}

/// `to` is the sign of the result, as far as it matters.
Expr* convert(Reader& reader, const Instruction& in, Sign from, Sign to) {
  Expr* value = operand(reader, in[2], from);
  const Type* type = reader.type(in[0]);
  require(value->type->is_numeric() && type->is_column(), "the types of the operands do not fit");
  if (to != Sign::none) type = reader.with_sign(reader.zero(type), to == Sign::is_signed)->type;
  return value->type == type ? value : reader.operation(Op::convert, type, {value});
}

Expr* bitcast(Reader& reader, Expr* value, const Type* type) {
  const Type* given = value->type;
  const auto words = [](const Type* of) { return of->rows * (of->is_64bit() ? 2 : 1); };
  require(given->is_column() && type->is_column() && given->is_numeric() && type->is_numeric() &&
              words(given) == words(type),
          "the types of the operands do not fit");
  const Term whole{&reader.emit, value};
  if (given->rows == type->rows) return glsl::bitcast(whole, type->base).expr;
  if (!type->is_64bit()) {
    const auto word = [&](unsigned i) { return unpack_64(whole[i / 2], BaseType::uint32)[i % 2]; };
    return glsl::bitcast(gather(type->rows, word), type->base).expr;
  }
  const Term bits = glsl::bitcast(whole, BaseType::uint32);
  const auto pair = [&](unsigned i) {
    return pack_64({&reader.emit, reader.emit.slice(bits.expr, 2 * i, 2)}, type->base);
  };
  return gather(type->rows, pair).expr;
}

Expr* quantize(Reader& reader, Expr* value) {
  require(value->type->base == BaseType::float32 && value->type->is_column(), "the types of the operands do not fit");
  const Term x{&reader.emit, value};
  const Term rounded = retype(Op::unpack_half, retype(Op::pack_half, x, BaseType::uint32), BaseType::float32);
  return select(abs(x) < 0x1p-14, signed_zero(x), rounded).expr;
}

Expr* choose(Reader& reader, const Instruction& in) {
  Emitter& emit = reader.emit;
  const Type* type = reader.type(in[0]);
  Expr* condition = reader.value(in[2]);
  Expr* yes = reader.fit(reader.value(in[3]), type);
  Expr* no = reader.fit(reader.value(in[4]), type);
  if (type->is_column()) return reader.operation(Op::select, type, {condition, yes, no});
  require(is_storable(type) && condition->type == bool_type(), "the types of the operands do not fit");
  if (const Constant* known = condition->as<Constant>()) return known->values[0].u ? yes : no;
  Expr* result = emit.copy(no);
  emit.emit_if(condition, emit.capture([&] { emit.store(result, yes); }));
  return result;
}

Expr* construct(Reader& reader, const Instruction& in) {
  std::vector<Expr*> parts;
  for (const Id id : in.from(2)) parts.push_back(reader.value(id));
  return reader.construct(reader.type(in[0]), parts);
}

Expr* shuffle(Reader& reader, const Instruction& in) {
  Expr* a = reader.value(in[2]);
  Expr* b = reader.value(in[3]);
  require(a->type->is_vector() && b->type->is_vector(), "the types of the operands do not fit");
  std::vector<Expr*> parts;
  for (const uint32_t given : in.from(4)) {
    const uint32_t position = given == UINT32_MAX ? 0 : given;  // The component is undefined.
    parts.push_back(position < a->type->rows ? reader.part(a, position) : reader.part(b, position - a->type->rows));
  }
  return reader.construct(reader.type(in[0]), parts);
}

Expr* extract(Reader& reader, Expr* whole, std::span<const uint32_t> path) {
  for (const uint32_t position : path) whole = reader.part(whole, position);
  return whole;
}

/// A specialisation constant needs the result to be a constant too.
Expr* insert_constant(Reader& reader, const Constant& whole, const Constant& part, std::span<const uint32_t> path) {
  size_t start = 0;
  const Type* type = whole.type;
  for (const uint32_t position : path) {
    for (const Field& earlier : type->fields.first(type->element ? 0 : position)) start += earlier.type->components;
    if (type->element) start += size_t{position} * type->element->components;
    type = type->part(position);
  }
  reader.spend(whole.values.size());
  const std::span<Scalar> values = reader.shader.arena.copy(whole.values);
  std::ranges::copy(part.values, values.subspan(start).begin());
  return reader.emit.constant(whole.type, values);
}

Expr* insert(Reader& reader, const Instruction& in) {
  Expr* whole = reader.value(in[3]);
  require(is_storable(whole->type), "the types of the operands do not fit");
  Expr* part = reader.fit(reader.value(in[2]), extract(reader, whole, in.from(4))->type);
  if (whole->as<Constant>() && part->as<Constant>())
    return insert_constant(reader, whole->to<Constant>(), part->to<Constant>(), in.from(4));
  Expr* result = reader.emit.copy(whole);
  reader.emit.store(extract(reader, result, in.from(4)), part);
  return result;
}

Expr* insert_dynamically(Reader& reader, const Instruction& in) {
  require(reader.value(in[2])->type->is_vector(), "the types of the operands do not fit");
  Expr* result = reader.emit.copy(reader.value(in[2]));
  Expr* place = reader.part(result, reader.value(in[4]));
  reader.emit.store(place, reader.fit(reader.value(in[3]), place->type));
  return result;
}

/// Null for an instruction of another family.
Expr* compute(Reader& reader, const Instruction& in) {
  switch (in.code) {
    case Code::OpUndef:
    case Code::OpConstantNull: return reader.zero(reader.type(in[0]));
    case Code::OpFOrdNotEqual:
    case Code::OpFUnordEqual:
    case Code::OpFRem:
    case Code::OpSMod: return combine(reader, in);
    case Code::OpConvertFToS: return convert(reader, in, f, s);
    case Code::OpConvertFToU: return convert(reader, in, f, u);
    case Code::OpConvertSToF:
    case Code::OpSConvert: return convert(reader, in, s, f);
    case Code::OpConvertUToF:
    case Code::OpUConvert: return convert(reader, in, u, f);
    case Code::OpFConvert: return convert(reader, in, f, f);
    case Code::OpBitcast: return bitcast(reader, reader.value(in[2]), reader.type(in[0]));
    case Code::OpQuantizeToF16: return quantize(reader, reader.value(in[2]));
    case Code::OpSelect: return choose(reader, in);
    case Code::OpConstantComposite:
    case Code::OpSpecConstantComposite:
    case Code::OpCompositeConstruct: return construct(reader, in);
    case Code::OpVectorShuffle: return shuffle(reader, in);
    case Code::OpCompositeExtract: return extract(reader, reader.value(in[2]), in.from(3));
    case Code::OpCompositeInsert: return insert(reader, in);
    case Code::OpVectorExtractDynamic: return reader.part(reader.value(in[2]), reader.value(in[3]));
    case Code::OpVectorInsertDynamic: return insert_dynamically(reader, in);
    case Code::OpImage:
    case Code::OpCopyLogical:
    case Code::OpCopyObject: return reader.value(in[2]);
    default: {
      const Row* row = std::ranges::find(rows, in.code, &Row::code);
      return row == std::end(rows) ? nullptr : apply_row(reader, in, *row);
    }
  }
}

}  // namespace

bool read_arithmetic(Reader& reader, const Instruction& in) {
  if (in.code == Code::OpCopyObject && reader.find<PointerType>(in[0])) {
    reader.define(in[1], Pointer{place_of(reader, in[2])});
    return true;
  }
  Expr* result = compute(reader, in);
  if (result) reader.set_result(in, result);
  return result != nullptr;
}

}  // namespace lp::glsl::spirv
