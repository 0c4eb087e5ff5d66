#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/syntax/lexer.h"
#include "glsl/syntax/macros.h"
#include "util/function_ref.h"

namespace lp::glsl {

/// Runs the directives. It settles the environment's language before it gives out the first token.
class Preprocessor final : public MacroExpander {
 public:
  Preprocessor(std::span<const std::string_view> sources, Environment& environment, Arena& arena)
      : MacroExpander(environment, arena), lexer_(sources, arena) {}

  /// Gets `#version`, `#extension` and `#pragma`, without the `#`.
  std::optional<FunctionRef<void(Location, std::string_view)>> on_lasting_directive;

 private:
  using Tokens = std::span<const Token>;

  /// An open `#if`.
  struct Conditional {
    Location location;
    bool active;
    bool settled;  ///< No later group can be active.
    bool has_else = false;
  };

  /// A named string that is being read.
  struct Included {
    std::string path;
    std::unique_ptr<Lexer> lexer;
  };

  Lexer& lexer() { return included_.empty() ? lexer_ : *included_.back().lexer; }
  Token next_in_text() override;
  Token next_raw();
  bool active() const { return conditionals_.empty() || conditionals_.back().active; }

  void run_directive(Location location);
  bool run_conditional(const Token& name, Tokens rest);
  bool test(const Token& name, Tokens rest);
  void expect_end(const Token& name, Tokens rest);
  bool can_change(const Token& directive, Tokens rest);
  void define(Tokens line);
  void define_from_outside(std::string_view definition);
  bool take_parameters(Tokens& rest, std::vector<std::string_view>& names);
  void version(Location location, Tokens rest);
  Language language_of(Location location, uint16_t number, std::string_view profile);
  void start(Language language);
  void start_by_default();
  void predefine(std::string_view name, Macro::Kind kind, unsigned value = 1);
  bool supports(const ExtensionInfo& extension) const;
  void extension(Location location, Tokens rest);
  void set_behavior(Extension extension, std::string_view behavior);
  void include(Location location, Tokens rest);
  void pragma(Location location, Tokens rest);
  void line(const Token& name, Tokens rest);

  Lexer lexer_;
  std::vector<Included> included_;
  size_t included_bytes_ = 0;
  std::vector<Token> line_;
  std::vector<Conditional> conditionals_;
  int open_braces_ = 0;
  bool at_line_start_ = true;
  bool started_ = false;
  bool seen_code_ = false;
};

}  // namespace lp::glsl
