#include "mesa/legacy/assembly/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace lp::gl::assembly {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'; }

}  // namespace

void Lexer::skip_digits() {
  while (is_digit(at(end_))) ++end_;
}

void Lexer::scan_word() {
  kind_ = Kind::word;
  while (is_letter(at(end_)) || is_digit(at(end_))) ++end_;
}

void Lexer::scan_number() {
  kind_ = Kind::integer;
  skip_digits();
  if (at(end_) == '.' && at(end_ + 1) != '.') {
    kind_ = Kind::real;
    ++end_;
    skip_digits();
  }
  const size_t exponent = end_ + (at(end_ + 1) == '+' || at(end_ + 1) == '-' ? 2 : 1);
  if ((at(end_) == 'e' || at(end_) == 'E') && is_digit(at(exponent))) {
    kind_ = Kind::real;
    end_ = exponent;
    skip_digits();
  }
}

std::string_view Lexer::next() {
  const std::string_view taken = peek();
  previous_ = start_;
  while (true) {
    end_ = std::min(text_.find_first_not_of(" \t\r\n", end_), text_.size());
    if (at(end_) != '#') break;
    end_ = std::min(text_.find_first_of("\r\n", end_), text_.size());
  }
  start_ = end_;
  kind_ = Kind::punctuation;
  const char first = at(start_);
  const char second = at(start_ + 1);
  if (is_digit(first) && second == 'D') {
    end_ += 2;  // A texture target.
  } else if (is_letter(first)) {
    scan_word();
  } else if (is_digit(first) || (first == '.' && is_digit(second))) {
    scan_number();
  } else if (end_ < text_.size()) {
    end_ += first == '.' && second == '.' ? 2 : 1;
  }
  return taken;
}

bool Lexer::accept(std::string_view token) {
  if (peek() != token) return false;
  next();
  return true;
}

bool Lexer::accept_member(std::string_view word) {
  Lexer ahead = *this;
  if (!ahead.accept(".") || !ahead.accept(word)) return false;
  *this = ahead;
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) expected(fmt::format("'{}'", token));
}

bool Lexer::accept_sign() { return !accept("+") && accept("-"); }

std::string_view Lexer::word() {
  if (!at_word()) expected("a name");
  return next();
}

float Lexer::number() {
  if (!at_number()) expected("a number");
  const std::string_view digits = next();
  double value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value).ec == std::errc{}) return static_cast<float>(value);
  return digits.find('-') == std::string_view::npos ? std::numeric_limits<float>::infinity() : 0;
}

unsigned Lexer::index(unsigned limit) {
  unsigned value = limit;
  const std::string_view digits = peek();
  if (kind_ == Kind::integer) std::from_chars(digits.begin(), digits.end(), value);
  if (value >= limit) expected(fmt::format("an integer below {}", limit));
  next();
  return value;
}

unsigned Lexer::subscript(unsigned limit) {
  expect("[");
  const unsigned value = index(limit);
  expect("]");
  return value;
}

void Lexer::expected(std::string_view what) const { throw Mistake{start_, fmt::format("expected {}", what)}; }

}  // namespace lp::gl::assembly
