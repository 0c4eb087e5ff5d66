#pragma once

#include <initializer_list>
#include <unordered_map>
#include <variant>
#include <vector>

#include "glsl/builtins/term.h"
#include "glsl/builtins/variables.h"
#include "glsl/spirv/module.h"

namespace lp::glsl::spirv {

// What an id can stand for.

/// A block is a structure here. Only a variable has a type with a block in it.
struct DataType {
  const Type* type;
  Id innermost;  ///< The id of the type without its arrays.
  ImageFormat format = ImageFormat::none;
};
struct PointerType {
  spv::StorageClass storage;
  DataType pointee;
};
/// A constant or a temporary; or where an opaque value is.
struct Value {
  Expr* expr;
};
struct Pointer {
  Expr* place;
};
/// A global that is not made until it is used, since it may belong to another entry point.
struct LaterVariable {
  const Instruction* instruction;
};
/// gl_PerVertex as an output, whose members are separate variables.
struct BuiltinBlock {
  Id variable;
  DataType type;
  Mode mode;
};
struct Texel {
  Expr* image;
  Expr* coordinate;
  Expr* sample;
};
struct FunctionCode {
  std::span<const Instruction> instructions;  ///< From OpFunction, and without OpFunctionEnd.
  Function* function = nullptr;               ///< Once something calls it.
};
enum class Library : uint8_t { glsl, ignored };

using Meaning =
    std::variant<DataType, PointerType, Value, Pointer, LaterVariable, BuiltinBlock, Texel, FunctionCode, Library>;

/// The state of reading one entry point. Its methods, and all that work with it, throw Malformed.
class Reader {
 public:
  Reader(const Module& module, Stage stage, Shader& shader);

  void define(Id id, const Meaning& meaning);
  /// Null if the id stands for something else.
  template <typename T>
  T* find(Id id) {
    return std::get_if<T>(&meaning_of(id));
  }
  template <typename T>
  T& get(Id id) {
    T* found = find<T>(id);
    require(found, "an id stands for the wrong kind of thing");
    return *found;
  }
  const Type* type(Id id) { return get<DataType>(id).type; }
  Expr* value(Id id) { return get<Value>(id).expr; }
  Term term(Id id) { return {&emit, value(id)}; }
  /// An integer constant.
  uint32_t literal(Id id);
  /// Gives the result of an instruction its value, which is computed here and not where it is used.
  void set_result(const Instruction& instruction, Expr* value);

  // Like those of the Builder, but they check the types.
  Expr* operation(Op op, const Type* type, std::initializer_list<Expr*> operands);
  Expr* construct(const Type* type, std::span<Expr*> parts);
  /// A member, element, column or component.
  Expr* part(Expr* whole, uint32_t position);
  Expr* part(Expr* whole, Expr* position);
  /// The first components of a scalar or vector, with integers as ints.
  Expr* leading(Id id, unsigned count);
  /// The value as a type that differs at most in signedness, layout, and being a block.
  Expr* fit(Expr* value, const Type* type);
  Expr* zero(const Type* type);
  /// A scalar or vector integer with the given sign.
  Expr* with_sign(Expr* value, bool is_signed);

  /// Counts work that the size of the module does not bound.
  void spend(size_t steps);

  const Module& module;
  Shader& shader;
  const Support support;
  Environment environment;
  BuiltinVariables builtins;
  Emitter emit;
  const Instruction* current = nullptr;  ///< For messages.
  std::vector<Id> unread_functions;

 private:
  Meaning& meaning_of(Id id);

  std::unordered_map<Id, Meaning> meanings_;
  size_t steps_ = 0;
};

/// Whether a temporary can hold it.
bool is_storable(const Type* type);

// Each of these reads one family of instructions, and returns false for one of another.
bool read_type(Reader& reader, const Instruction& in);
bool read_arithmetic(Reader& reader, const Instruction& in);
bool read_library_call(Reader& reader, const Instruction& in);
bool read_memory_access(Reader& reader, const Instruction& in);
bool read_image_access(Reader& reader, const Instruction& in);

}  // namespace lp::glsl::spirv
