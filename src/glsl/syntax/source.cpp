// The half of the lexer that prepares the text and keeps count of places in it. The other half is lexer.l.

#include <algorithm>
#include <cstdint>

#include "glsl/syntax/lexer.h"

namespace lp::glsl {
namespace {

/// Drops a byte order mark, and the terminator that some programs count in a length.
std::string_view trimmed(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  while (source.ends_with('\0')) source.remove_suffix(1);
  return source;
}

}  // namespace

// Every kind of line end becomes LF, and continued lines are spliced. Flex wants two NULs at the end.
std::span<char> Lexer::join(std::span<const std::string_view> sources, Arena& arena) {
  size_t size = 2;
  for (const std::string_view source : sources) size += source.size();
  char* const start = arena.raw_array<char>(size).data();
  char* out = start;
  char previous = 0;
  for (size_t index = 0; index < sources.size(); ++index) {
    seams_.push_back({out, static_cast<int>(index)});
    std::string_view text = trimmed(sources[index]);
    const bool has_returns = text.find('\r') != text.npos;
    while (!text.empty()) {
      // Most text stays as it is, up to the next backslash.
      const bool is_plain = !has_returns && previous != '\r' && previous != '\\';
      const size_t plain = is_plain ? std::min(text.find('\\'), text.size() - 1) : 0;
      out = std::copy_n(text.data(), plain, out);
      const char c = text[plain];
      text.remove_prefix(plain + 1);
      if (c != '\n' && c != '\r') {
        *out++ = previous = c;
      } else if (previous == (c == '\n' ? '\r' : '\n')) {
        previous = 0;  // The second half of a pair.
      } else {
        if (previous == '\\') {
          seams_.push_back({--out, -1});
        } else {
          *out++ = '\n';
        }
        previous = c;
      }
    }
  }
  out = std::fill_n(out, 2, '\0');
  seams_.push_back({out, -1});
  line_start_ = match_ = next_seam_ = start;
  return {start, out};
}

size_t Lexer::pass_comment() {
  const char* const start = match_;
  const std::string_view rest(start + 2, seams_.back().at);
  const size_t close = rest.find("*/");
  if (close == rest.npos) return 0;
  const std::string_view body = rest.substr(0, close);
  for (size_t at = body.find('\n'); at != body.npos; at = body.find('\n', at + 1)) {
    start_match(&body[at]);
    start_line();
  }
  after_space_ = true;
  return close + 4;
}

void Lexer::cross_seams(const char* text) {
  for (; seams_[seams_crossed_].at <= text; ++seams_crossed_) {
    const Seam& seam = seams_[seams_crossed_];
    line_start_ = seam.at;
    line_ = seam.string < 0 ? line_ + 1 : 1;
    if (seam.string >= 0) string_ = seam.string;
  }
  next_seam_ = seams_[seams_crossed_].at;
}

}  // namespace lp::glsl
