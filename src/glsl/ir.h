#pragma once

// The GLSL IR: a typed tree that lives in an arena.
//
// Expressions have no side effects: calls, assignments and short circuits are statements. Every conversion is explicit,
// constant expressions are folded, built-in functions are expanded in place, and `switch` has become a loop of `if`s.

#include <cassert>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/language.h"
#include "glsl/type.h"
#include "util/arena.h"

namespace lp::glsl {

/// A place in the source, as `#line` has renumbered it.
struct Location {
  uint32_t line = 0;
  uint16_t string = 0;
  uint16_t column = 0;
};

/// Checked casts for the families of Expr and Statement.
template <typename Base>
struct Node {
  /// Null if the node is of another kind.
  template <typename T>
  T* as() {
    return static_cast<Base*>(this)->kind == T::node_kind ? static_cast<T*>(this) : nullptr;
  }
  template <typename T>
  const T* as() const {
    return const_cast<Node*>(this)->template as<T>();
  }
  template <typename T>
  T& to() {
    assert(as<T>());
    return *static_cast<T*>(this);
  }
  template <typename T>
  const T& to() const {
    return const_cast<Node*>(this)->template to<T>();
  }
};

// Variables

enum class Mode : uint8_t {
  local,   ///< Of a function; also the compiler's temporaries.
  global,  ///< Private to one invocation.
  uniform,
  buffer,
  shared,
  shader_in,
  shader_out,
  system_value,  ///< gl_VertexID, gl_InstanceID, gl_PrimitiveIDIn, gl_FragCoord, gl_FrontFacing, gl_PointCoord.
  parameter_in,
  parameter_out,
  parameter_inout,
};

struct BufferLayout;
struct Constant;

struct Variable {
  std::string_view name;  ///< Empty for a temporary.
  const Type* type = nullptr;
  Mode mode = Mode::local;
  Builtin builtin = Builtin::none;
  bool is_const = false;
  bool read = false;             ///< Statically, anywhere in its shader.
  bool written = false;          ///< Likewise.
  bool redeclared = false;       ///< A built-in that the shader declared again.
  bool has_initializer = false;  ///< Constant or not.
  Qualifiers qualifiers;
  Location location;

  /// The initial value of a uniform, or of a global whose initialiser is constant.
  const Constant* initializer = nullptr;

  /// A block with an instance name is one variable, whose type is `block` or an array of it. Each member of a block
  /// without one is a variable, and `block_member` is its index.
  const Type* block = nullptr;
  int32_t block_member = -1;

  /// The highest constant index used, from which the linker sizes an array that has no size.
  int32_t max_index = -1;
  /// The same for each member of a block instance.
  std::span<int32_t> member_max_index;

  /// Where the linker put it, as link/program.h explains. The compiler leaves these alone.
  int32_t slot = -1;
  uint8_t component = 0;
  int32_t first_sampler = -1;
  const BufferLayout* layout = nullptr;
};

// Expressions

enum class ExprKind : uint8_t { constant, variable, index, member, swizzle, construct, operation, texture };

/// A node of a compiled shader may have several parents; cloning gives a true tree.
struct Expr : Node<Expr> {
  ExprKind kind;
  uint8_t height = 1;  ///< At most max_expression_height.
  const Type* type = nullptr;
  std::span<Expr*> operands;  ///< Only a texture has null ones.
};

/// Taller expressions are split through temporaries, so passes may recurse.
inline constexpr unsigned max_expression_height = 96;

/// One component of a constant. Unused bits are zero, and a boolean is 0 or 1 in `u`.
union Scalar {
  uint64_t bits = 0;
  float f;
  double d;
  int32_t i;
  uint32_t u;
};

struct Constant : Expr {
  static constexpr ExprKind node_kind = ExprKind::constant;
  std::span<const Scalar> values;  ///< `type->components` of them: fields, elements and columns in order.
};

struct VariableRef : Expr {
  static constexpr ExprKind node_kind = ExprKind::variable;
  Variable* variable = nullptr;
};

/// An element of an array, a column of a matrix or a component of a vector. The base may be any expression. A vector's
/// index is never constant: that is a swizzle.
struct Index : Expr {
  static constexpr ExprKind node_kind = ExprKind::index;
  Expr* base() const { return operands[0]; }
  Expr* index() const { return operands[1]; }
};

struct Member : Expr {
  static constexpr ExprKind node_kind = ExprKind::member;
  uint32_t field = 0;
  Expr* base() const { return operands[0]; }
};

/// Picks `type->rows` components of a vector or scalar.
struct Swizzle : Expr {
  static constexpr ExprKind node_kind = ExprKind::swizzle;
  uint8_t components[4] = {};
  Expr* base() const { return operands[0]; }
};

/// A vector from scalars and vectors of its base that fill it exactly, a matrix from its columns, an array from its
/// elements, or a structure from its fields.
struct Construct : Expr {
  static constexpr ExprKind node_kind = ExprKind::construct;
};

enum class Op : uint8_t {
#define LP_GLSL_OP(name, operands, shape, bases) name,
#include "glsl/operations.def"
#undef LP_GLSL_OP
};

enum class OpShape : uint8_t {
  componentwise,  ///< Each operand has the result's type, which may be a matrix, or is one scalar of its base.
  retype,         ///< The operand's shape, over another base.
  shift,          ///< Like componentwise, but b may be signed or unsigned.
  compare,        ///< Two scalars or vectors of one type give as many booleans.
  whole_compare,  ///< Two values of any one type, aggregates included, give one boolean.
  reduce,         ///< Vectors of one type give a scalar.
  select,         ///< One boolean, or one for each component, chooses between scalars or vectors of the result's type.
  product,        ///< Matrix times matrix, matrix times vector, or vector times matrix.
};

struct OpInfo {
  std::string_view name;
  unsigned operands;
  OpShape shape;
  std::string_view bases;

  bool takes(BaseType base) const;
};
const OpInfo& info(Op op);

struct Operation : Expr {
  static constexpr ExprKind node_kind = ExprKind::operation;
  Op op = Op::add;
};

enum class TextureOp : uint8_t {
  sample,    ///< Outside fragment shaders, at level 0.
  bias,      ///< `level` is the bias.
  lod,       ///< `level` is the level of detail.
  gradient,  ///< With `ddx` and `ddy`.
  fetch,     ///< `level` is the level or sample; rectangles and buffers have none.
  size,      ///< Of `level`, where the sampler has levels.
};

/// Every operation but `size` gives four components, also when it has a reference.
struct Texture : Expr {
  static constexpr ExprKind node_kind = ExprKind::texture;
  enum Operand : uint8_t {
    sampler,
    coordinate,  ///< The sampler's dimensions and then its layer; nothing else.
    reference,   ///< Of a shadow sampler.
    projector,   ///< Divides coordinate and reference.
    offset,
    level,
    ddx,
    ddy,
    operand_count
  };
  TextureOp op = TextureOp::sample;
};

// Statements

enum class StatementKind : uint8_t { assign, call, branch, loop, jump };

struct Statement : Node<Statement> {
  StatementKind kind;
  Location location;
  Statement* next = nullptr;
};

/// A list of statements: `for (Statement& statement : block)`.
struct Block {
  struct Iterator {
    Statement* at;
    Statement& operator*() const { return *at; }
    void operator++() { at = at->next; }
    bool operator==(const Iterator&) const = default;
  };

  Statement* first = nullptr;
  Statement* last = nullptr;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }
  bool empty() const { return first == nullptr; }
  void append(Statement* statement) { append(Block{statement, statement}); }
  /// Takes over the statements of `other`.
  void append(Block other) {
    if (other.empty()) return;
    (last ? last->next : first) = other.first;
    last = other.last;
  }
};

/// `target` is a variable under any number of Index and Member nodes, never a swizzle. `value` has the same type and
/// may read the target. Of a scalar or vector, only the components in `write_mask` are stored, each from the same
/// component of `value`. Other types are stored whole.
struct Assign : Statement {
  static constexpr StatementKind node_kind = StatementKind::assign;
  Expr* target = nullptr;
  Expr* value = nullptr;
  uint8_t write_mask = 0;
};

struct Function;

/// Each argument has its parameter's type. The argument of an `out` or `inout` parameter is a whole temporary that
/// nothing else names during the call, and so is `result`.
struct Call : Statement {
  static constexpr StatementKind node_kind = StatementKind::call;
  Function* callee = nullptr;
  std::span<Expr*> arguments;
  Variable* result = nullptr;  ///< Null for a void function.
};

struct If : Statement {
  static constexpr StatementKind node_kind = StatementKind::branch;
  Expr* condition = nullptr;
  Block then_block;
  Block else_block;
};

/// Runs `body` and then `step` until a break. `continue` goes to `step`, which may break but never continues.
/// A `for` or `while` loop's body tests its condition first, as `if (!condition) break`.
struct Loop : Statement {
  static constexpr StatementKind node_kind = StatementKind::loop;
  Block body;
  Block step;
};

enum class JumpKind : uint8_t { break_loop, continue_loop, return_from, discard, emit_vertex, end_primitive };

/// Leaves a loop, function or invocation, or hands a vertex or primitive on.
struct Jump : Statement {
  static constexpr StatementKind node_kind = StatementKind::jump;
  JumpKind jump = JumpKind::return_from;
  Expr* value = nullptr;  ///< What is returned.
};

/// One signature. Overloads are separate functions of one name.
struct Function {
  std::string_view name;
  const Type* return_type = nullptr;
  std::span<Variable*> parameters;
  std::span<Variable*> locals;  ///< Of every scope in the body.
  Block body;
  bool defined = false;  ///< False for a prototype, which the linker resolves.
  Location location;
};

// Shaders

enum class Primitive : uint8_t {
  none,
  points,
  lines,
  lines_adjacency,
  triangles,
  triangles_adjacency,
  line_strip,
  triangle_strip,
};

/// The vertices of one input primitive.
unsigned vertex_count(Primitive primitive);

/// What a shader says about its whole stage.
struct StageLayout {
  Primitive input_primitive = Primitive::none;
  Primitive output_primitive = Primitive::none;
  int32_t max_vertices = -1;
  bool origin_upper_left = false;     ///< From a redeclared gl_FragCoord.
  bool pixel_center_integer = false;  ///< Likewise.
  bool all_invariant = false;         ///< `#pragma STDGL invariant(all)`.
};

/// A compiled shader or a linked stage. It owns its nodes.
struct Shader {
  Arena arena;
  Stage stage = Stage::vertex;
  Language language;
  ExtensionSet extensions;  ///< Those that it enabled.
  StageLayout layout;
  /// In order of declaration. A built-in is here only if the shader names it.
  std::vector<Variable*> globals;
  std::vector<Function*> functions;
  /// Assigns the globals whose initialisers are not constant; to be run before `main`. Its temporaries are globals.
  Block global_initializers;

  /// The definition of `main`, or null.
  Function* main() const;
};

}  // namespace lp::glsl
