// Preprocessing on its own: the tokens become text again.

#include <algorithm>

#include "glsl/compile.h"
#include "glsl/syntax/preprocessor.h"
#include "grammar.h"

namespace lp::glsl {
namespace {

/// Keeps each token on its line, unless that would take more blank lines than anyone wants to read.
class TextWriter {
 public:
  void token(const Token& token) {
    const Location place = token.location;
    const bool starts_line = move_to(place);
    if (starts_line) text_.append(std::min<size_t>(place.column - 1, max_gap), ' ');
    // Tokens that were apart, or came from macros, must not fuse.
    if (!starts_line && (token.after_space || token.text.data() != last_end_)) text_ += ' ';
    text_ += token.text;
    last_end_ = token.text.data() + token.text.size();
  }

  void directive(Location place, std::string_view text) {
    if (!move_to(place)) end_line();
    text_.append("#").append(text);
    end_line();
  }

  std::string finish() {
    if (!at_line_start()) end_line();
    return std::move(text_);
  }

 private:
  static constexpr uint32_t max_gap = 256;

  bool at_line_start() const { return text_.empty() || text_.back() == '\n'; }

  void end_line() {
    text_ += '\n';
    ++line_;
  }

  /// Returns whether the line is still empty.
  bool move_to(Location place) {
    const uint32_t gap = place.line - line_;
    text_.append(gap <= max_gap ? gap : 1, '\n');
    line_ = place.line;
    return at_line_start();
  }

  std::string text_;
  uint32_t line_ = 1;
  const char* last_end_ = nullptr;
};

}  // namespace

std::optional<std::string> preprocess(Stage stage, std::span<const std::string_view> sources, const Support& support,
                                      std::vector<Message>& messages, const Includes* includes) {
  Environment environment(stage, support, includes);
  TextWriter writer;
  try {
    Arena scratch;
    Preprocessor preprocessor(sources, environment, scratch);
    const auto keep = [&](Location place, std::string_view text) { writer.directive(place, text); };
    preprocessor.on_lasting_directive = keep;
    for (Token token = preprocessor.next(); token.kind != TOKEN_END; token = preprocessor.next()) writer.token(token);
  } catch (const Abort&) {
    assert(environment.failed());
  }
  messages = std::move(environment.messages);
  return environment.failed() ? std::nullopt : std::optional(writer.finish());
}

}  // namespace lp::glsl
