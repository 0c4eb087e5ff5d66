#include "glsl/syntax/macros.h"

#include <algorithm>
#include <string>
#include <utility>

#include "glsl/bounds.h"
#include "glsl/syntax/lexer.h"
#include "grammar.h"

namespace lp::glsl {

Token MacroExpander::next() {
  for (;;) {
    Token token = next_unexpanded();
    if (in_condition_ && token.text == "defined") return evaluate_defined(token.location);
    Macro* macro = expandable(token);
    if (!macro) return token;
    if (macro->kind == Macro::Kind::line) return number_token(token.location.line, token.location);
    if (macro->kind == Macro::Kind::file) return number_token(token.location.string, token.location);
    if (!enter(*macro, token)) return token;
  }
}

std::vector<Token> MacroExpander::expand(std::span<const Token> tokens) {
  if (tokens.empty()) return {};
  if (++nesting_ > max_macro_nesting) {
    environment_.fatal(tokens[0].location, "macro calls nest more than {} deep", max_macro_nesting);
  }
  frames_.push_back({tokens, nullptr});
  std::vector<Token> result;
  for (Token token = next(); token.kind != TOKEN_END; token = next()) result.push_back(token);
  frames_.pop_back();
  --nesting_;
  return result;
}

std::vector<Token> MacroExpander::expand_condition(std::span<const Token> tokens) {
  in_condition_ = true;
  std::vector<Token> result = expand(tokens);
  in_condition_ = false;
  return result;
}

Token MacroExpander::number_token(unsigned value, Location location) {
  return {.kind = TOKEN_NUMBER, .location = location, .text = arena_.copy(std::to_string(value))};
}

Token MacroExpander::next_unexpanded() {
  if (peeked_) return *std::exchange(peeked_, std::nullopt);
  while (!frames_.empty()) {
    Frame& frame = frames_.back();
    if (!frame.rest.empty()) {
      Token token = frame.rest.front();
      frame.rest = frame.rest.subspan(1);
      if (frame.macro) token.location = frame.location;
      spend(token.text.size() / 16, token.location);
      return token;
    }
    if (!frame.macro) return {};
    frame.macro->expanding = false;
    frames_.pop_back();
  }
  return next_in_text();
}

Macro* MacroExpander::expandable(Token& token) {
  if (token.kind != TOKEN_IDENTIFIER || token.never_expand) return nullptr;
  Macro* macro = macros_.get(token.text);
  token.never_expand = macro && macro->expanding;
  return token.never_expand ? nullptr : macro;
}

/// False if `name` turns out to be an ordinary word.
bool MacroExpander::enter(Macro& macro, const Token& name) {
  Frame frame{macro.body, &macro, name.location};
  Arguments arguments;
  if (macro.kind == Macro::Kind::function) {
    if (const Token after = next_unexpanded(); after.kind != '(') {
      peeked_ = after;
      return false;
    }
    Location end;
    arguments = read_arguments(macro, name, end);
    // A call is replaced once it is complete, so `__LINE__` in the body of the macro is its last line.
    if (end.line != name.location.line) frame.location = end;
  }
  if (!arguments.empty() || std::ranges::count(macro.body, TOKEN_PASTE, &Token::kind) != 0) {
    frame.storage = substitute(macro, arguments, name.location);
    frame.rest = frame.storage;
  }
  spend(macro.body.size(), name.location);
  macro.expanding = true;
  frames_.push_back(std::move(frame));
  return true;
}

MacroExpander::Arguments MacroExpander::read_arguments(const Macro& macro, const Token& name, Location& end) {
  Arguments arguments(1);
  for (size_t depth = 0;;) {
    Token token = next_unexpanded();
    if (token.kind == TOKEN_END) environment_.fatal(name.location, "the call of macro `{}` has no `)`", name.text);
    end = token.location;
    if (token.kind == ')' && depth-- == 0) break;
    if (token.kind == '(') ++depth;
    if (token.kind == ',' && depth == 0) {
      arguments.emplace_back();
    } else {
      expandable(token);
      spend(1, name.location);
      arguments.back().push_back(token);
    }
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size()) {
    environment_.fatal(name.location, "macro `{}` takes {} arguments, not {}", name.text, macro.parameters.size(),
                       arguments.size());
  }
  return arguments;
}

std::vector<Token> MacroExpander::substitute(const Macro& macro, const Arguments& arguments, Location location) {
  std::vector<std::optional<std::vector<Token>>> expanded(arguments.size());
  std::vector<Token> result;
  size_t operand_start = 0;  // Of the left operand of a `##`, which may be empty.
  const std::span<const Token> body = macro.body;
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at].kind == TOKEN_PASTE) continue;
    const bool pasted_left = at > 0 && body[at - 1].kind == TOKEN_PASTE;
    const bool pasted_right = at + 1 < body.size() && body[at + 1].kind == TOKEN_PASTE;
    std::span<const Token> piece = body.subspan(at, 1);
    if (const int parameter = body[at].parameter; parameter >= 0) {
      piece = arguments[parameter];
      if (!pasted_left && !pasted_right) {
        if (!expanded[parameter]) expanded[parameter] = expand(piece);
        piece = *expanded[parameter];
      }
      spend(piece.size(), location);
    }
    if (!pasted_left) operand_start = result.size();
    if (result.size() > operand_start && !piece.empty()) {
      result.back() = paste(result.back(), piece.front(), location);
      piece = piece.subspan(1);
    }
    result.insert(result.end(), piece.begin(), piece.end());
  }
  return result;
}

Token MacroExpander::paste(const Token& left, const Token& right, Location location) {
  spend((left.text.size() + right.text.size()) / 16, location);
  const std::string_view halves[] = {left.text, right.text};
  const Token token = Lexer(halves, arena_).next();
  if (token.text.size() != left.text.size() + right.text.size() || token.text.size() > max_token_length) {
    environment_.fatal(location, "`{}` and `{}` do not paste into one token", left.text, right.text);
  }
  return token;
}

Token MacroExpander::evaluate_defined(Location location) {
  Token name = next_unexpanded();
  const bool parenthesized = name.kind == '(';
  if (parenthesized) name = next_unexpanded();
  if (name.kind != TOKEN_IDENTIFIER || (parenthesized && next_unexpanded().kind != ')')) {
    environment_.fatal(location, "`defined` takes the name of one macro");
  }
  return number_token(macros_.get(name.text) != nullptr, location);
}

void MacroExpander::spend(size_t tokens, Location location) {
  tokens_spent_ += tokens;
  if (tokens_spent_ > max_expanded_tokens) {
    environment_.fatal(location, "macros expand to more than {} tokens", max_expanded_tokens);
  }
}

}  // namespace lp::glsl
