#include "util/log.h"

#include <cstdio>

namespace lp {
namespace {

thread_local std::string* captured = nullptr;

}  // namespace

LogCapture::LogCapture() { captured = &text_; }
LogCapture::~LogCapture() { captured = nullptr; }

void log(std::string_view text) {
  if (captured) return captured->append(text).push_back('\n');
  std::fprintf(stderr, "lanepipe: %.*s\n", static_cast<int>(text.size()), text.data());
}

}  // namespace lp
