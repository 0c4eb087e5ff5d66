#pragma once

namespace lp::glsl {

/// Follows the brackets among the tokens, to tell where parsing can start again after a syntax error.
class Brackets {
 public:
  void see(int token) {
    if (token == '{' && braces_ == 0) in_function_ = last_ == ')';
    braces_ += (token == '{') - (token == '}');
    parentheses_ += (token == '(') - (token == ')');
    has_stray_brace_ |= braces_ < 0;
    last_ = token;
  }

  /// Whether the last token ended a statement, a function or a global declaration.
  bool at_boundary() const {
    return last_ == ';' ? braces_ == 0 || in_function_ : last_ == '}' && braces_ == 0 && in_function_;
  }
  /// Returns the number of open braces.
  int restart() {
    parentheses_ = 0;
    return braces_;
  }
  /// Whether the restart has turned out to be within parentheses, as in the head of a `for`.
  bool restarted_too_soon() const { return parentheses_ < 0; }
  bool has_stray_brace() const { return has_stray_brace_; }
  bool has_open_brace() const { return braces_ > 0; }

 private:
  int last_ = 0;
  int braces_ = 0;
  int parentheses_ = 0;
  bool in_function_ = false;
  bool has_stray_brace_ = false;
};

}  // namespace lp::glsl
