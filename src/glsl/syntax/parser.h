#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "glsl/syntax/brackets.h"
#include "glsl/syntax/parse.h"
#include "glsl/syntax/preprocessor.h"

namespace lp::glsl {

/// What a symbol of the grammar stands for. Bison copies it at each step, so it is one word.
union SemanticValue {
  const Token* token;
  ast::Expr* expr;
  ast::Qualifier* qualifier;
  ast::LayoutItem* layout_item;
  ast::Declarator* declarator;
  ast::Declaration* declaration;
  ast::Statement* statement;
  ast::List<ast::Expr>* exprs;
  ast::List<ast::Qualifier>* qualifiers;
  ast::List<ast::LayoutItem>* layout_items;
  ast::List<ast::Declarator>* declarators;
  ast::List<ast::Declaration>* declarations;
  ast::List<ast::Statement>* statements;
};

/// What the grammar calls on: its tokens, its nodes and its errors.
class Parser {
 public:
  Parser(std::span<const std::string_view> sources, Environment& environment, Arena& arena, DeclarationSink sink)
      : environment(environment), arena(arena), sink_(sink), preprocessor_(sources, environment, arena) {}

  void run();

  int next_token(SemanticValue& value);
  /// Frees all nodes and tokens so far.
  void declare(const ast::Declaration& declaration) {
    // What a syntax error has swallowed would be missed, so nothing is analyzed after one.
    if (!is_recovering_) sink_(declaration);
    tree_.reset();
  }
  /// `expected` may be empty.
  [[noreturn]] void syntax_error(std::string_view expected);
  [[noreturn]] void too_deep();

  template <typename T>
  T* make(const T& node) {
    return tree_.make<T>(node);
  }
  ast::Expr* expr(ast::Expr::Kind kind, const Token* token, ast::Expr* a = nullptr, ast::Expr* b = nullptr,
                  ast::Operator op = ast::Operator::none) {
    return new (tree_.allocate(sizeof(ast::Expr), alignof(ast::Expr)))
        ast::Expr{.kind = kind, .op = op, .location = token->location, .text = token->text, .a = a, .b = b};
  }

  Environment& environment;
  Arena& arena;

 private:
  bool parses_to_end();
  void find_more_errors();
  bool skip_to_boundary();
  void advance();
  int classify(SemanticValue& value);
  int classify_word(SemanticValue& value);
  ast::Expr* literal(const Type* type, Scalar value);
  ast::Expr* integer_literal();
  ast::Expr* float_literal();

  Arena tree_;  ///< Holds one global declaration, so it stays in the CPU's cache.
  DeclarationSink sink_;
  Preprocessor preprocessor_;
  Token token_;
  Brackets brackets_;
  bool is_recovering_ = false;
  std::vector<int> replay_;  ///< Tokens that lead a new parse to where the last one stopped, the first at the back.
  Location last_error_;
  int layout_depth_ = -1;  ///< The open parentheses of `layout(...)`; -1 outside it.
  int previous_kind_ = 0;
  /// The last name that is a keyword in another version, which may explain a syntax error.
  Token foreign_word_;
  std::string_view foreign_availability_;
};

}  // namespace lp::glsl
