#pragma once

#include <string>
#include <string_view>

namespace lp {

/// Writes "lanepipe: TEXT" and a newline to standard error. Only for what the user asked to see.
void log(std::string_view text);

/// While it lives, what its thread logs comes here instead.
class LogCapture {
 public:
  LogCapture();
  LogCapture(const LogCapture&) = delete;
  LogCapture& operator=(const LogCapture&) = delete;
  ~LogCapture();

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace lp
