#include "glsl/syntax/parser.h"

#include <cassert>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "glsl/bounds.h"
#include "glsl/builtins/availability.h"
#include "glsl/builtins/types.h"
#include "glsl/fold.h"
#include "glsl/name_map.h"
#include "glsl/syntax/condition.h"
#include "grammar.h"

namespace lp::glsl {
namespace {

/// Ends one run of the grammar.
struct SyntaxError {};

struct Word {
  int token = TOKEN_IDENTIFIER;
  std::string_view availability;
  std::string_view reserved;
  ast::Keyword qualifier = {};
  const Type* type = nullptr;
};
using Words = NameMap<Word>;

Words* make_words() {
  auto* words = new Words;
  const auto reserve = [&](std::string_view list, std::string_view where) {
    while (!list.empty()) (*words)[take_until(list, ' ')].reserved = where;
  };
#define LP_GLSL_KEYWORD(word, token, availability, reserved) (*words)[word] = {TOKEN_##token, availability, reserved};
#define LP_GLSL_QUALIFIER(word, keyword, availability, reserved) \
  (*words)[word] = {TOKEN_QUALIFIER, availability, reserved, ast::Keyword::keyword};
#define LP_GLSL_RESERVED(list, where) reserve(list, where);
#include "glsl/syntax/keywords.def"
#undef LP_GLSL_KEYWORD
#undef LP_GLSL_QUALIFIER
#undef LP_GLSL_RESERVED
  for (const TypeKeyword& row : type_keywords()) {
    (*words)[row.name] = {
        .token = TOKEN_TYPE, .availability = row.availability, .reserved = row.reserved, .type = row.type};
  }
  return words;
}

const Word* find_word(std::string_view text) {
  static const Words& words = *make_words();
  return words.find(text);
}

bool is_float(std::string_view number) {
  return number.find_first_of(".eE") != std::string_view::npos && !number.starts_with("0x") &&
         !number.starts_with("0X");
}

bool take_suffix(std::string_view& text, std::string_view lower, std::string_view upper) {
  if (!text.ends_with(lower) && !text.ends_with(upper)) return false;
  text.remove_suffix(lower.size());
  return true;
}

template <typename T>
std::optional<double> parse_floating(std::string_view digits) {
  T value = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (end != digits.data() + digits.size()) return std::nullopt;
  if (problem != std::errc::result_out_of_range) return value;
  const bool tiny =
      digits.find('-') != std::string_view::npos ||
      (digits.find_first_of("eE") == std::string_view::npos && digits[digits.find_first_not_of('0')] == '.');
  return tiny ? 0 : INFINITY;
}

}  // namespace

void parse(std::span<const std::string_view> sources, Environment& environment, Arena& arena, DeclarationSink sink) {
  size_t size = 0;
  for (const std::string_view source : sources) size += source.size();
  if (size > max_source_bytes) environment.fatal({1, 0, 1}, "the source is larger than {} MiB", max_source_bytes >> 20);
  Parser(sources, environment, arena, sink).run();
}

void Parser::run() {
  if (parses_to_end()) return;
  const size_t certain = environment.messages.size();
  find_more_errors();
  // When a brace is missing, all that follows is in the wrong place.
  if (brackets_.has_stray_brace() || brackets_.has_open_brace()) environment.messages.resize(certain);
  throw Abort{};
}

bool Parser::parses_to_end() try {
  lp_glsl_parse(*this);
  return true;
} catch (const SyntaxError&) {
  return false;
}

void Parser::find_more_errors() try {
  is_recovering_ = true;
  for (unsigned restarts = 0; restarts < max_messages && skip_to_boundary(); ++restarts) {
    replay_.assign(static_cast<size_t>(brackets_.restart()), '{');
    if (!replay_.empty()) replay_.push_back(TOKEN_RESUME);
    layout_depth_ = -1;
    foreign_word_ = {};
    if (parses_to_end()) return;
  }
} catch (const Abort&) {
  assert(environment.failed());
}

bool Parser::skip_to_boundary() {
  while (token_.kind != TOKEN_END && !brackets_.at_boundary()) advance();
  return token_.kind != TOKEN_END && !brackets_.has_stray_brace();
}

void Parser::advance() {
  previous_kind_ = token_.kind;
  token_ = preprocessor_.next();
  brackets_.see(token_.kind);
}

int Parser::next_token(SemanticValue& value) {
  if (!replay_.empty()) {
    const int kind = replay_.back();
    replay_.pop_back();
    value.token = make(token_);
    return kind;
  }
  advance();
  // Its `if` may have been skipped, and what follows an `else` is a statement without it too.
  if (is_recovering_ && token_.text == "else") advance();
  const int kind = classify(value);
  if (kind != TOKEN_TYPE && kind != TOKEN_LITERAL && kind != TOKEN_QUALIFIER) value.token = make(token_);
  return kind;
}

int Parser::classify(SemanticValue& value) {
  switch (token_.kind) {
    case TOKEN_IDENTIFIER:
      // `packed`, `shared` and the like are ordinary names where they start an item of a layout.
      if (layout_depth_ == 1 && (previous_kind_ == '(' || previous_kind_ == ',')) return TOKEN_IDENTIFIER;
      return classify_word(value);
    case TOKEN_NUMBER: value.expr = is_float(token_.text) ? float_literal() : integer_literal(); return TOKEN_LITERAL;
    case TOKEN_STRAY:
      if (token_.text[0] == '\xFF' || token_.text[0] == '\xFE') {
        environment.fatal(token_.location, "this looks like UTF-16; save the shader as UTF-8");
      }
      if (token_.text[0] > ' ' && token_.text[0] <= '~') environment.fatal(token_.location, "stray `{}`", token_.text);
      environment.fatal(token_.location, "stray byte 0x{:02X} outside a comment", static_cast<uint8_t>(token_.text[0]));
    case '(':
      if (layout_depth_ >= 0) ++layout_depth_;
      return '(';
    case ')':
      if (layout_depth_ >= 0 && --layout_depth_ == 0) layout_depth_ = -1;
      return ')';
    default: return token_.kind;
  }
}

int Parser::classify_word(SemanticValue& value) {
  // GLSL ES 3.00, 3.8.
  if (token_.text.size() > 1024 && environment.language.at_least(0, 300))
    environment.fatal(token_.location, "a name is longer than 1024 characters");
  const Word* word = find_word(token_.text);
  if (!word) return TOKEN_IDENTIFIER;
  if (!environment.has(word->availability)) {
    if (environment.has(word->reserved)) {
      if (word->availability.empty()) environment.fatal(token_.location, "`{}` is a reserved word", token_.text);
      environment.require(token_.location, fmt::format("`{}`", token_.text), word->availability);
      throw Abort{};
    }
    if (!word->availability.empty()) {
      foreign_word_ = token_;
      foreign_availability_ = word->availability;
    }
    return TOKEN_IDENTIFIER;
  }
  // What is within `layout(...)` tells which extension it uses.
  if (word->token != TOKEN_LAYOUT) environment.note_use(token_.location, token_.text, word->availability);
  switch (word->token) {
    case TOKEN_TYPE:
      value.expr = expr(ast::Expr::Kind::builtin_type, &token_);
      value.expr->type = word->type;
      break;
    case TOKEN_LITERAL: value.expr = literal(bool_type(), {.bits = token_.text == "true"}); break;
    case TOKEN_QUALIFIER: value.qualifier = make(ast::Qualifier{word->qualifier, token_.location, token_.text}); break;
    case TOKEN_LAYOUT: layout_depth_ = 0; break;
    case TOKEN_UNSIGNED:
      value.expr = expr(ast::Expr::Kind::builtin_type, &token_);
      value.expr->type = uint_type();
      advance();
      if (token_.text != "int") environment.fatal(token_.location, "expected `int` after `unsigned`");
      return TOKEN_TYPE;
    default: break;
  }
  return word->token;
}

ast::Expr* Parser::literal(const Type* type, Scalar value) {
  ast::Expr* node = expr(ast::Expr::Kind::literal, &token_);
  node->type = type;
  node->value = value;
  return node;
}

ast::Expr* Parser::integer_literal() {
  std::string_view digits = token_.text;
  const bool is_unsigned_long = take_suffix(digits, "ul", "UL");
  const bool is_long = is_unsigned_long || take_suffix(digits, "l", "L");
  const std::optional<uint64_t> value = parse_integer(digits);
  if (!value) environment.fatal(token_.location, "`{}` is not a number", token_.text);
  if (is_long && environment.require(token_.location, "a 64-bit number", "int64"))
    return literal(basic_type(is_unsigned_long ? BaseType::uint64 : BaseType::int64), {.bits = *value});
  const bool is_unsigned =
      take_suffix(digits, "u", "U") && environment.require(token_.location, "an unsigned number", "integers");
  if (*value > UINT32_MAX) {
    if (environment.language.at_least(130, 300)) {
      environment.error(token_.location, "`{}` does not fit in 32 bits", token_.text);
    } else {
      environment.warning(token_.location, "`{}` does not fit in 32 bits", token_.text);
    }
  }
  return literal(is_unsigned ? uint_type() : int_type(), {.bits = *value & UINT32_MAX});
}

ast::Expr* Parser::float_literal() {
  std::string_view digits = token_.text;
  const bool is_double =
      take_suffix(digits, "lf", "LF") && environment.require(token_.location, "the suffix `lf`", "doubles");
  if (!is_double && take_suffix(digits, "f", "F") && !environment.language.at_least(120, 300))
    environment.warn_unless_strict(token_.location, "the suffix `f` needs GLSL 1.20 or GLSL ES 3.00");
  const std::optional<double> value = is_double ? parse_floating<double>(digits) : parse_floating<float>(digits);
  if (!value) environment.fatal(token_.location, "`{}` is not a number", token_.text);
  const BaseType base = is_double ? BaseType::float64 : BaseType::float32;
  return literal(basic_type(base), make_scalar(base, *value));
}

void Parser::syntax_error(std::string_view expected) {
  const Location last = std::exchange(last_error_, token_.location);
  const bool same_line = last.line == token_.location.line && last.string == token_.location.string;
  if (is_recovering_ && (same_line || brackets_.restarted_too_soon())) throw SyntaxError{};
  if (!foreign_word_.text.empty() && foreign_word_.location.line == token_.location.line) {
    environment.require(foreign_word_.location, fmt::format("`{}`", foreign_word_.text), foreign_availability_);
    if (environment.failed()) throw Abort{};
  }
  const std::string found = token_.kind == TOKEN_END ? "the end of the shader" : fmt::format("`{}`", token_.text);
  if (expected.empty()) {
    environment.error(token_.location, "syntax error at {}", found);
  } else {
    environment.error(token_.location, "syntax error: expected {} before {}", expected, found);
  }
  throw SyntaxError{};
}

void Parser::too_deep() { environment.fatal(token_.location, "the syntax nests more than {} deep", max_parser_depth); }

}  // namespace lp::glsl
