#include "glsl/syntax/condition.h"

#include <charconv>

#include "glsl/bounds.h"
#include "grammar.h"

namespace lp::glsl {
namespace {

/// 0 for a token that is no binary operator.
int precedence(int kind) {
  switch (kind) {
    case TOKEN_OR: return 1;
    case TOKEN_AND: return 2;
    case '|': return 3;
    case '^': return 4;
    case '&': return 5;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return 6;
    case '<':
    case '>':
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL: return 7;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return 8;
    case '+':
    case '-': return 9;
    case '*':
    case '/':
    case '%': return 10;
    default: return 0;
  }
}

/// Overflow wraps.
int64_t apply(int kind, int64_t a, int64_t b) {
  const auto bits = static_cast<uint64_t>(a);
  switch (kind) {
    case TOKEN_OR: return a || b;
    case TOKEN_AND: return a && b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case TOKEN_EQUAL: return a == b;
    case TOKEN_NOT_EQUAL: return a != b;
    case '<': return a < b;
    case '>': return a > b;
    case TOKEN_LESS_EQUAL: return a <= b;
    case TOKEN_GREATER_EQUAL: return a >= b;
    case TOKEN_SHIFT_LEFT: return a << (b & 63);
    case TOKEN_SHIFT_RIGHT: return a >> (b & 63);
    case '+': return bits + b;
    case '-': return bits - b;
    case '*': return bits * b;
    case '/': return b == 0 || b == -1 ? bits * b : a / b;
    default: return b == 0 || b == -1 ? 0 : a % b;
  }
}

/// `live` is false in an operand that a short circuit skips, where only syntax can be wrong.
struct Evaluator {
  std::span<const Token>& tokens;
  Location directive;
  Environment& environment;

  Token take() {
    if (tokens.empty()) environment.fatal(directive, "the expression of this directive is incomplete");
    const Token token = tokens.front();
    tokens = tokens.subspan(1);
    return token;
  }

  int64_t binary(int weakest, bool live, unsigned depth) {
    int64_t left = unary(live, depth);
    while (!tokens.empty() && precedence(tokens[0].kind) >= weakest) {
      const Token op = take();
      const bool skipped = (op.kind == TOKEN_AND && !left) || (op.kind == TOKEN_OR && left);
      const int64_t right = binary(precedence(op.kind) + 1, live && !skipped, depth);
      if (live && right == 0 && (op.kind == '/' || op.kind == '%')) environment.error(op.location, "division by zero");
      left = apply(op.kind, left, right);
    }
    return left;
  }

  int64_t unary(bool live, unsigned depth) {
    if (depth > max_macro_nesting)
      environment.fatal(directive, "the expression nests more than {} deep", max_macro_nesting);
    const Token token = take();
    switch (token.kind) {
      case '+': return unary(live, depth + 1);
      case '-': return apply('-', 0, unary(live, depth + 1));
      case '~': return ~unary(live, depth + 1);
      case '!': return !unary(live, depth + 1);
      case '(': {
        const int64_t value = binary(1, live, depth + 1);
        if (take().kind != ')') environment.fatal(token.location, "this `(` has no `)`");
        return value;
      }
      case TOKEN_IDENTIFIER:
        if (live && environment.language.es) environment.error(token.location, "`{}` is not a macro", token.text);
        return 0;
      default:
        if (const std::optional<uint64_t> value = parse_integer(token.text)) return static_cast<int64_t>(*value);
        environment.fatal(token.location, "expected an integer, not `{}`", token.text);
    }
  }
};

}  // namespace

std::optional<uint64_t> parse_integer(std::string_view text) {
  if (text.ends_with('u') || text.ends_with('U')) text.remove_suffix(1);
  int radix = text.starts_with('0') ? 8 : 10;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    radix = 16;
    text.remove_prefix(2);
  }
  uint64_t value = UINT64_MAX;
  const char* end = text.data() + text.size();
  if (text.empty() || std::from_chars(text.data(), end, value, radix).ptr != end) return std::nullopt;
  return value;
}

int64_t take_expression(std::span<const Token>& tokens, Location directive, Environment& environment) {
  return Evaluator{tokens, directive, environment}.binary(1, true, 0);
}

}  // namespace lp::glsl
