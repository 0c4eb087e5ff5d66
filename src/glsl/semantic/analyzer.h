#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "glsl/builtins/variables.h"
#include "glsl/emitter.h"
#include "glsl/environment.h"
#include "glsl/semantic/scopes.h"
#include "glsl/syntax/ast.h"

namespace lp::glsl {

/// The state of semantic analysis, which checks the syntax tree and emits IR in one walk.
///
/// What has been reported gets the error type, and whatever meets that type says nothing more: one mistake, one
/// message.
class Analyzer {
 public:
  Analyzer(Environment& environment, Shader& shader, Arena& scratch);

  /// Takes in a declaration at global scope.
  void declare(const ast::Declaration& declaration);
  void finish();

  /// Reports an error, and returns the expression that stands for it.
  template <typename... Args>
  Expr* error(Location location, fmt::format_string<Args...> text, Args&&... args) {
    env.error(location, text, std::forward<Args>(args)...);
    return mistake();
  }
  Expr* mistake() { return &mistake_; }
  /// The value of a void function.
  Expr* nothing() { return &nothing_; }

  /// Counts one level of recursion for as long as it lives, and watches the size of the IR.
  class Nesting {
   public:
    Nesting(Analyzer& analyzer, Location location);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    unsigned& depth_;
  };

  /// The function whose body is being read.
  struct Body {
    Function* function = nullptr;
    unsigned loops = 0;
    unsigned switches = 0;
    unsigned branches = 0;
    bool returns = false;
  };

  Environment& env;
  Shader& shader;
  Arena& scratch;  ///< For what is not needed after the compile.
  Emitter emit;
  Scopes scopes;
  BuiltinVariables builtins;
  Body body;
  bool in_storage_block = false;  ///< Types may be as large as a buffer.
  bool wants_constant = false;    ///< The expression that is being read must be a constant one.
  // What `layout(...) uniform;` and the like have set.
  Qualifiers uniform_defaults{.packing = Packing::shared};
  Qualifiers buffer_defaults{.packing = Packing::shared};
  Qualifiers output_defaults;
  std::unordered_map<int32_t, int32_t> next_counter_offsets;  ///< By binding.
  /// The redeclaration of the output gl_PerVertex, if there is one.
  const Type* per_vertex_outputs = nullptr;
  /// The first array over vertices that has a size, while no layout has said what that must be.
  const Variable* sized_by_vertices = nullptr;
  std::unordered_map<std::string_view, Function*> subroutine_types;
  bool has_precise = false;
  std::vector<const Function*> precise_functions;
  /// Unknown names that have been reported.
  std::unordered_set<std::string_view> unknown;

 private:
  Expr mistake_{.kind = ExprKind::construct, .type = error_type()};
  Expr nothing_{.kind = ExprKind::construct, .type = void_type()};
  unsigned depth_ = 0;
  bool started_ = false;
};

inline bool failed(const Expr* value) { return value->type->is_error(); }

}  // namespace lp::glsl
