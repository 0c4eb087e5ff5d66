// The instructions that are built-in functions of GLSL under another name.

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "glsl/builtins/availability.h"
#include "glsl/builtins/functions.h"
#include "glsl/spirv/memory.h"

namespace lp::glsl::spirv {
namespace {

struct Row {
  uint32_t code;
  std::string_view name;
  BaseType sign = BaseType::none;  ///< What the first operand is read as, if that is not its own type.
};

constexpr BaseType s = BaseType::int32;
constexpr BaseType u = BaseType::uint32;

constexpr Row core_rows[] = {
#define LP_SPIRV_CORE(code, ...) {static_cast<uint32_t>(Code::Op##code), __VA_ARGS__},
#define LP_SPIRV_EXTENDED(code, ...)
#include "glsl/spirv/library.def"
#undef LP_SPIRV_CORE
#undef LP_SPIRV_EXTENDED
};

constexpr Row extended_rows[] = {
#define LP_SPIRV_CORE(code, ...)
#define LP_SPIRV_EXTENDED(code, ...) {GLSLstd450##code, __VA_ARGS__},
#include "glsl/spirv/library.def"
#undef LP_SPIRV_CORE
#undef LP_SPIRV_EXTENDED
};

const Row* find_row(std::span<const Row> rows, uint32_t code) {
  const auto found = std::ranges::find(rows, code, &Row::code);
  return found == rows.end() ? nullptr : &*found;
}

/// Only the first argument must have the right sign.
bool takes(const BuiltinOverload& overload, std::span<Expr* const> arguments) {
  size_t next = 0;
  for (const Parameter& parameter : overload.parameters) {
    if (parameter.mode != Mode::parameter_in) continue;
    if (next == arguments.size()) return false;
    const Type* given = arguments[next++]->type;
    const Type* wanted = parameter.type;
    const bool differs_in_sign = next > 1 && given->is_integer() && wanted->is_integer() &&
                                 given->rows == wanted->rows && given->is_64bit() == wanted->is_64bit();
    if (given != wanted && !differs_in_sign) return false;
  }
  return next == arguments.size();
}

/// Gives the function's result, if it has one, and then its `out` parameters from the last to the first.
std::vector<Expr*> call(Reader& reader, const Row& row, std::vector<Expr*> arguments) {
  if (row.sign != BaseType::none && !arguments.empty()) arguments[0] = reader.with_sign(arguments[0], row.sign == s);
  const std::span<const BuiltinOverload> overloads = builtin_overloads(row.name);
  const auto overload =
      std::ranges::find_if(overloads, [&](const BuiltinOverload& one) { return takes(one, arguments); });
  require(overload != overloads.end(), "the types of the operands do not fit");
  require(includes_stage(overload->availability, reader.shader.stage), "this stage has no such instruction");
  std::vector<Expr*> results;
  for (size_t i = 0; i < overload->parameters.size(); ++i) {
    const Type* type = overload->parameters[i].type;
    if (i < arguments.size()) {
      arguments[i] = reader.fit(arguments[i], type);
    } else {
      results.insert(results.begin(), arguments.emplace_back(reader.emit.temporary(type)));
    }
  }
  if (Expr* result = overload->expand({reader.environment, reader.emit, reader.builtins, {}, arguments}).expr)
    results.insert(results.begin(), result);
  require(!reader.environment.failed(), "an operand is not allowed here");
  return results;
}

std::vector<Expr*> values_of(Reader& reader, std::span<const uint32_t> ids) {
  std::vector<Expr*> values;
  for (const Id id : ids) values.push_back(reader.value(id));
  return values;
}

/// Several results make a structure.
void set_results(Reader& reader, const Instruction& in, std::vector<Expr*> results) {
  if (results.size() == 1) return reader.set_result(in, results[0]);
  const Type* type = reader.type(in[0]);
  require(type->fields.size() == results.size(), "the result has the wrong type");
  for (size_t i = 0; i < results.size(); ++i) results[i] = reader.fit(results[i], type->fields[i].type);
  reader.set_result(in, reader.construct(type, results));
}

void read_extended(Reader& reader, const Instruction& in) {
  if (reader.get<Library>(in[2]) == Library::ignored) return;
  const uint32_t code = in[3];
  const Row* row = find_row(extended_rows, code);
  require(row, "GLSL.std.450 has no such instruction");
  if (code == GLSLstd450Modf || code == GLSLstd450Frexp) {
    const std::vector<Expr*> results = call(reader, *row, {reader.value(in[4])});
    reader.set_result(in, results[0]);
    store(reader, in[5], results[1]);
  } else if (code >= GLSLstd450InterpolateAtCentroid && code <= GLSLstd450InterpolateAtOffset) {
    std::vector<Expr*> arguments = values_of(reader, in.from(5));
    arguments.insert(arguments.begin(), place_of(reader, in[4]));
    set_results(reader, in, call(reader, *row, arguments));
  } else {
    std::vector<Expr*> arguments = values_of(reader, in.from(4));
    // Its eta is a float also among doubles.
    if (code == GLSLstd450Refract && arguments.size() == 3 && arguments[0]->type->is_floating() &&
        arguments[2]->type->is_scalar())
      arguments[2] = reader.emit.convert(arguments[2], arguments[0]->type->base);
    set_results(reader, in, call(reader, *row, arguments));
  }
}

void read_core(Reader& reader, const Instruction& in, const Row& row) {
  switch (in.code) {
    case Code::OpControlBarrier:
    case Code::OpMemoryBarrier: call(reader, row, {}); break;
    case Code::OpEmitVertex:
    case Code::OpEndPrimitive:
    case Code::OpEmitStreamVertex:
    case Code::OpEndStreamPrimitive: call(reader, row, values_of(reader, in.operands)); break;
    case Code::OpSubgroupBallotKHR: {
      Expr* bits = reader.emit.convert(call(reader, row, {reader.value(in[2])})[0], BaseType::uint32);
      Expr* words[] = {bits, reader.zero(uint_type(3))};
      reader.set_result(in, reader.construct(uint_type(4), words));
      break;
    }
    default: set_results(reader, in, call(reader, row, values_of(reader, in.from(2))));
  }
}

}  // namespace

bool read_library_call(Reader& reader, const Instruction& in) {
  const Row* row = find_row(core_rows, static_cast<uint32_t>(in.code));
  if (row) read_core(reader, in, *row);
  if (in.code == Code::OpExtInst) read_extended(reader, in);
  return row || in.code == Code::OpExtInst;
}

}  // namespace lp::glsl::spirv
