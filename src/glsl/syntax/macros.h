#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/environment.h"
#include "glsl/name_map.h"
#include "glsl/syntax/token.h"
#include "util/arena.h"

namespace lp::glsl {

struct Macro {
  enum class Kind : uint8_t { object, function, line, file };
  Kind kind = Kind::object;
  bool predefined = false;
  bool expanding = false;
  std::span<const std::string_view> parameters;
  std::span<const Token> body;
};

/// The macros of a shader, and their expansion by the rules of C++.
class MacroExpander {
 public:
  MacroExpander(Environment& environment, Arena& arena) : environment_(environment), arena_(arena) {}
  virtual ~MacroExpander() = default;

  /// The next token of the shader, with macros expanded.
  Token next();

 protected:
  /// The next token of the text between directives.
  virtual Token next_in_text() = 0;

  /// Expands `tokens` as if nothing came after them.
  std::vector<Token> expand(std::span<const Token> tokens);
  /// Likewise, and replaces each use of `defined` by its value.
  std::vector<Token> expand_condition(std::span<const Token> tokens);
  Token number_token(unsigned value, Location location);

  Environment& environment_;
  Arena& arena_;
  NameMap<Macro*> macros_;  ///< Null after `#undef`.

 private:
  /// Tokens that are read before the rest of the input.
  struct Frame {
    std::span<const Token> rest;
    Macro* macro;  ///< Null: the input ends with this frame.
    Location location;
    std::vector<Token> storage;
  };
  using Arguments = std::vector<std::vector<Token>>;

  Token next_unexpanded();
  Macro* expandable(Token& token);
  bool enter(Macro& macro, const Token& name);
  Arguments read_arguments(const Macro& macro, const Token& name, Location& end);
  std::vector<Token> substitute(const Macro& macro, const Arguments& arguments, Location location);
  Token paste(const Token& left, const Token& right, Location location);
  Token evaluate_defined(Location location);
  void spend(size_t tokens, Location location);

  std::vector<Frame> frames_;
  std::optional<Token> peeked_;
  size_t tokens_spent_ = 0;
  unsigned nesting_ = 0;
  bool in_condition_ = false;
};

}  // namespace lp::glsl
