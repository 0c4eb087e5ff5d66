// The parser of TGSI text. What it accepts must print as text that gives the same shader.

#include "gallium/tgsi/scan.h"
#include "gallium/tgsi/text.h"
#include "target.h"

namespace lp::fuzz {

void test(std::string_view input) {
  std::string error;
  const std::optional<tgsi::Shader> shader = tgsi::parse(input, error);
  if (!shader) return;
  tgsi::scan(*shader);
  const std::string text = tgsi::print(*shader);
  const std::optional<tgsi::Shader> copy = tgsi::parse(text, error);
  if (!copy || tgsi::print(*copy) != text) expect_no_fault("this text does not read back: " + error + "\n" + text);
}

}  // namespace lp::fuzz
