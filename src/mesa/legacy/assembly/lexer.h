#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lp::gl::assembly {

/// Thrown at the first mistake in a program.
struct Mistake {
  size_t position;
  std::string message;
};

/// The tokens of a program, one at a time. Whatever does not find what it needs throws a Mistake.
class Lexer {
 public:
  Lexer(std::string_view text, size_t start) : text_(text), end_(start) { next(); }

  /// Empty at the end of the text.
  std::string_view peek() const { return text_.substr(start_, end_ - start_); }
  size_t position() const { return start_; }
  bool at_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }
  bool at_word() const { return kind_ == Kind::word; }

  std::string_view next();
  bool accept(std::string_view token);
  /// Takes "." and the word, or neither.
  bool accept_member(std::string_view word);
  void expect(std::string_view token);
  /// Takes "-" or "+" if there is one, and tells whether it was "-".
  bool accept_sign();

  std::string_view word();
  float number();
  /// An integer below `limit`.
  unsigned index(unsigned limit);
  /// The same in brackets.
  unsigned subscript(unsigned limit);
  /// Zero if there are no brackets.
  unsigned optional_subscript(unsigned limit) { return peek() == "[" ? subscript(limit) : 0; }

  /// Blames the next token.
  [[noreturn]] void expected(std::string_view what) const;
  /// Blames the token that was taken last.
  [[noreturn]] void fail(std::string message) const { throw Mistake{previous_, std::move(message)}; }

 private:
  enum class Kind : char { punctuation, word, integer, real };

  char at(size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  void skip_digits();
  void scan_number();
  void scan_word();

  std::string_view text_;
  size_t previous_ = 0;
  size_t start_ = 0;
  size_t end_;
  Kind kind_ = Kind::punctuation;
};

}  // namespace lp::gl::assembly
