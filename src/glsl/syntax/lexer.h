#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "glsl/syntax/token.h"
#include "util/arena.h"

namespace lp::glsl {

/// Splits source strings into preprocessing tokens, newlines included. Their text lives in `arena`.
class Lexer {
 public:
  Lexer(std::span<const std::string_view> sources, Arena& arena);
  Lexer(const Lexer&) = delete;
  Lexer& operator=(const Lexer&) = delete;
  ~Lexer();

  Token next();
  /// Passes over the rest of the line quickly. Some of its tokens may still come.
  void skim_line();

  /// Numbers the line that starts after the last token.
  void set_line(uint32_t line) { line_ = line; }
  void set_string(uint16_t string) { string_ = string; }

  // For the scanner's actions.
  void start_match(const char* text) {
    if (text >= next_seam_) cross_seams(text);
    match_ = text;
  }
  void start_line() {
    ++line_;
    line_start_ = match_ + 1;
  }
  void pass_space() { after_space_ = true; }
  /// Counts the lines of the `/*` comment that has just been matched. Gives its length, or 0 if it never ends.
  size_t pass_comment();

 private:
  /// A place in the joined text where a source string starts, or where a continued line was spliced.
  struct Seam {
    const char* at;
    int string;  ///< -1 at a splice.
  };

  std::span<char> join(std::span<const std::string_view> sources, Arena& arena);
  void cross_seams(const char* text);
  Location location() const {
    return {line_, string_, static_cast<uint16_t>(std::clamp<ptrdiff_t>(match_ - line_start_ + 1, 1, UINT16_MAX))};
  }

  void* scanner_ = nullptr;
  std::vector<Seam> seams_;
  size_t seams_crossed_ = 0;
  const char* next_seam_ = nullptr;
  const char* match_ = nullptr;
  const char* line_start_ = nullptr;
  uint32_t line_ = 1;
  uint16_t string_ = 0;
  bool after_space_ = false;
  bool ended_ = false;
};

}  // namespace lp::glsl
