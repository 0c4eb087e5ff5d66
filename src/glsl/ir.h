#pragma once

// The GLSL IR: a typed tree that lives in an arena.
//
// Expressions have no side effects: calls, assignments and short circuits are statements. Every conversion is explicit,
// constant expressions are folded, built-in functions are expanded in place, and `switch` has become a loop of `if`s.
// Buffer and shared variables are read and assigned like any others.
//
// What comes from SPIR-V has no names, but for its functions; and each of its blocks is an instance.

#include <array>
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
  local,    ///< Of a function; also the compiler's temporaries.
  global,   ///< Private to one invocation.
  uniform,  ///< Also samplers, images, atomic counters and subroutine uniforms.
  buffer,   ///< A storage block, or a member of one.
  shared,
  shader_in,     ///< An array over the vertices in geometry and tessellation shaders, unless it is `patch`.
  shader_out,    ///< Likewise in a tessellation control shader.
  system_value,  ///< Those that Builtin lists as supplied by the pipeline, and some uses of primitive_id.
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

  /// The subroutine type of a subroutine uniform. Its own type is uint, or arrays of it: the index of a function.
  std::string_view subroutine_type;

  /// The highest constant index used, from which the linker sizes an array that has no size.
  int32_t max_index = -1;
  /// The same for each member of a block instance.
  std::span<int32_t> member_max_index;

  /// Where the linker put it, as link/program.h explains. The compiler leaves these alone.
  int32_t slot = -1;
  uint8_t component = 0;
  int32_t first_sampler = -1;
  int32_t first_image = -1;
  const BufferLayout* layout = nullptr;
};

/// Whether such an input or output must be an array over the vertices of a primitive or patch.
bool has_vertices(Stage stage, Mode mode, const Qualifiers& qualifiers);
/// Makes a variable an instance of `block`, and leaves its type alone.
void attach_block(Variable& instance, const Type* block, Arena& arena);

// Expressions

enum class ExprKind : uint8_t { constant, variable, index, member, swizzle, construct, operation, texture };

/// A node of a compiled shader may have several parents; cloning gives a true tree.
struct Expr : Node<Expr> {
  ExprKind kind;
  uint8_t height = 1;  ///< At most max_expression_height.
  const Type* type = nullptr;
  std::span<Expr*> operands;  ///< Only a texture has null ones.

  /// Whether it selects a part of its first operand.
  bool is_selection() const { return kind == ExprKind::index || kind == ExprKind::member || kind == ExprKind::swizzle; }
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
  int64_t i64;
  uint64_t u64;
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
  shift,          ///< Like componentwise, but b is of int or uint, whatever a is.
  compare,        ///< Two scalars or vectors of one type give as many booleans.
  whole_compare,  ///< Two values of any one type, aggregates included, give one boolean.
  reduce,         ///< Vectors of one type give a scalar.
  select,         ///< One boolean, or one for each component, chooses between scalars or vectors of the result's type.
  product,        ///< Matrix times matrix, matrix times vector, or vector times matrix.
  regroup,        ///< The same bits in another number of components.
  interpolate,    ///< a is a scalar or vector within a fragment input, under Index and Member nodes; so is the result.
  length,         ///< a is the open-ended last member of a storage block, and the result an int.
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
  bool precise = false;  ///< It must be rounded by itself: neither fused with another nor reassociated.
};

enum class TextureOp : uint8_t {
  sample,     ///< Outside fragment shaders, at level 0.
  bias,       ///< `level` is the bias.
  lod,        ///< `level` is the level of detail.
  gradient,   ///< With `ddx` and `ddy`.
  fetch,      ///< `level` is the level or sample; rectangles and buffers have none.
  size,       ///< Of `level`, where the sampler has levels; or of an image. A cube array counts cubes.
  gather,     ///< `level` is the constant component, absent with a reference.
  query_lod,  ///< A vec2, as textureQueryLod gives. The coordinate has no layer.
  levels,     ///< An int.
  samples,    ///< An int, of a sampler or image.
};

/// An operation that reads texels gives four components, also when it has a reference. The index of an array of
/// samplers or images may be any expression.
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

enum class StatementKind : uint8_t { assign, call, branch, loop, jump, intrinsic };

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
  Expr* value = nullptr;  ///< What is returned; or the constant stream of a vertex or primitive, if it is not 0.
};

enum class IntrinsicOp : uint8_t {
#define LP_GLSL_INTRINSIC(name) name,
#include "glsl/intrinsics.def"
#undef LP_GLSL_INTRINSIC
};
std::string_view name_of(IntrinsicOp op);

/// How many invocations vote together: lanes 4n to 4n + 3, on every back end.
inline constexpr unsigned subgroup_size = 4;

/// A built-in function that has an effect, or whose result depends on when it runs. See intrinsics.def.
struct Intrinsic : Statement {
  static constexpr StatementKind node_kind = StatementKind::intrinsic;
  enum Operand : uint8_t {
    /// An image, an atomic counter, or a 32-bit scalar within a buffer or shared variable. It is a variable under Index
    /// and Member nodes, and perhaps a Swizzle of one component. An image or counter may be a parameter.
    target,
    coordinate,  ///< Integers, as imageLoad takes them: a cube or cube array has three, the last being 6 * cube + face.
    sample,      ///< Of a multisampled image.
    value,
    other,  ///< The comparand of an exchange, or the invocation to read.
    operand_count
  };
  IntrinsicOp op = IntrinsicOp::load;
  std::span<Expr*> operands;   ///< `operand_count` of them, null where unused.
  Variable* result = nullptr;  ///< A temporary, if the operation gives something.

  bool is_atomic() const { return op >= IntrinsicOp::atomic_add && op <= IntrinsicOp::atomic_compare_exchange; }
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

  /// A subroutine type is a prototype with one more parameter in front, a uint. A call through a subroutine uniform is
  /// a call of its type, with the uniform's value there. The linker gives it a body that calls the chosen function.
  bool is_subroutine_type = false;
  std::span<std::string_view> subroutine_types;  ///< The names of those that this function may be chosen for.
  int32_t subroutine_index = -1;                 ///< From `layout(index)`.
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
  quads,
  isolines,
};
enum class Spacing : uint8_t { none, equal, fractional_even, fractional_odd };
enum class Winding : uint8_t { none, ccw, cw };
enum class DepthLayout : uint8_t { none, any, greater, less, unchanged };

/// The equations of KHR_blend_equation_advanced.
enum class BlendEquation : uint8_t {
  multiply,
  screen,
  overlay,
  darken,
  lighten,
  colordodge,
  colorburn,
  hardlight,
  softlight,
  difference,
  exclusion,
  hsl_hue,
  hsl_saturation,
  hsl_color,
  hsl_luminosity,
};

/// The vertices of one input primitive.
unsigned vertex_count(Primitive primitive);

/// What a shader says about its whole stage. What it leaves out is `none` or -1, for the linker to merge.
struct StageLayout {
  Primitive input_primitive = Primitive::none;  ///< Of a geometry or tessellation evaluation shader.
  Primitive output_primitive = Primitive::none;
  int32_t max_vertices = -1;
  bool origin_upper_left = false;     ///< From a redeclared gl_FragCoord.
  bool pixel_center_integer = false;  ///< Likewise.
  bool all_invariant = false;         ///< `#pragma STDGL invariant(all)`.
  int32_t invocations = -1;           ///< Of a geometry shader.
  int32_t patch_vertices = -1;        ///< Those that a tessellation control shader writes.
  Spacing spacing = Spacing::none;
  Winding winding = Winding::none;
  bool point_mode = false;
  std::array<int32_t, 3> local_size = {-1, -1, -1};  ///< All three or none.
  bool early_fragment_tests = false;                 ///< Also set by post_depth_coverage.
  bool post_depth_coverage = false;
  DepthLayout depth = DepthLayout::none;  ///< From a redeclared gl_FragDepth.
  EnumSet<BlendEquation> blend_support;
  bool has_xfb = false;                                   ///< It uses an xfb_ qualifier, and so says what is recorded.
  std::array<int32_t, 4> xfb_strides = {-1, -1, -1, -1};  ///< In bytes, by buffer.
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

  /// False if each call is known to name a function that was defined before it, so that nothing can recurse.
  bool calls_ahead = true;

  /// The definition of `main`, or null.
  Function* main() const;
};

}  // namespace lp::glsl
