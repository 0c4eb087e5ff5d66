#pragma once

// The syntax tree. A type is parsed as an expression, so the parser needs no symbol table: `S[2]` is an index until
// the analyzer finds that S names a structure.

#include <string_view>

#include "glsl/ir.h"

namespace lp::glsl::ast {

/// A list that is linked through `T::next`.
template <typename T>
struct List {
  struct Iterator {
    const T* at;
    const T& operator*() const { return *at; }
    void operator++() { at = at->next; }
    bool operator==(const Iterator&) const = default;
  };

  T* first = nullptr;
  T* last = nullptr;
  size_t size = 0;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }
  bool empty() const { return first == nullptr; }
  void append(T* item) {
    (last ? last->next : first) = item;
    last = item;
    ++size;
  }
};

enum class Operator : uint8_t {
  none,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  less,
  greater,
  less_equal,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  logical_xor,
  logical_not,
  comma,
};

struct Declaration;

struct Expr {
  enum class Kind : uint8_t {
    name,            ///< `text`
    builtin_type,    ///< `type`
    structure,       ///< `struct text { members }`
    literal,         ///< `value` of `type`
    unary,           ///< `op a`
    pre_increment,   ///< `op` is add or subtract.
    post_increment,  ///< Likewise.
    binary,          ///< `a op b`
    assign,          ///< `a op= b`
    conditional,     ///< `a ? b : c`
    index,           ///< `a[b]`, where b may be null.
    member,          ///< `a.text`
    call,            ///< `a(b, b->next, ...)`
    list,            ///< `{b, b->next, ...}`
  };
  Kind kind;
  Operator op = Operator::none;
  bool parenthesized = false;
  Location location;
  std::string_view text;  ///< Also the spelling of an operator.
  Expr* a = nullptr;
  union {
    Expr* b = nullptr;
    const Type* type;
    const Declaration* members;
  };
  union {
    Expr* c = nullptr;
    Scalar value;
  };
  Expr* next = nullptr;
};

enum class Keyword : uint8_t {
  precise,
  invariant,
  smooth,
  flat,
  noperspective,
  layout,
  centroid,
  sample,
  patch,
  coherent,
  is_volatile,
  restrict,
  readonly,
  writeonly,
  subroutine,
  constant,
  attribute,
  varying,
  uniform,
  buffer,
  shared,
  in,
  out,
  inout,
  lowp,
  mediump,
  highp,
};

/// `name` or `name = value`, within `layout(...)`.
struct LayoutItem {
  Location location;
  std::string_view name;
  Expr* value = nullptr;
  LayoutItem* next = nullptr;
};

struct Qualifier {
  Keyword keyword;
  Location location;
  std::string_view text;
  List<LayoutItem> layout;  ///< Also the types within `subroutine(...)`.
  Qualifier* next = nullptr;
};

struct Declarator {
  Location location;
  std::string_view name;  ///< A parameter may have none.
  List<Expr> sizes;       ///< Index nodes without a base.
  Expr* initializer = nullptr;
  Declarator* next = nullptr;
};

struct Statement;

struct Declaration {
  enum class Kind : uint8_t {
    variables,  ///< Also a parameter, a member, a type alone, and `invariant a`, where `a` is parsed as the type.
    names,      ///< `invariant a, b`: likewise, with the other names as declarators.
    function,   ///< One declarator, and the parameters as members.
    block,      ///< `type` is the block's name; a declarator names the instance.
    precision,
    defaults,  ///< Qualifiers alone.
  };
  Kind kind;
  Location location;
  List<Qualifier> qualifiers;
  Expr* type = nullptr;
  List<Declarator> declarators;
  List<Declaration> members;
  Statement* body = nullptr;
  Declaration* next = nullptr;
};

struct Statement {
  enum class Kind : uint8_t {
    expression,  ///< `expr`, which is null in an empty statement.
    declaration,
    compound,
    branch,     ///< `if (expr) body else other`
    selection,  ///< `switch (expr) { children }`
    label,      ///< `case expr:`, or `default:`
    loop,       ///< `for (other; expr or declaration; step) body`, and `while` likewise.
    do_loop,
    jump,  ///< A return may have `expr`.
  };
  Kind kind;
  JumpKind jump = JumpKind::return_from;
  Location location;
  Expr* expr = nullptr;
  Expr* step = nullptr;
  Declaration* declaration = nullptr;
  Statement* body = nullptr;
  Statement* other = nullptr;
  List<Statement> children;
  Statement* next = nullptr;
};

}  // namespace lp::glsl::ast
