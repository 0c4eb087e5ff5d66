// The preprocessor, compiler, linker and all that follows. An input is a byte of settings, and then shaders with form
// feeds between them. Each starts with a digit for its stage, and may include the last of them as "/last".

#include "program.h"
#include "target.h"

namespace lp::fuzz {

void test(std::string_view input) {
  enum Setting { core = 1, es = 2, strict = 4, partial = 8, separable = 16, feedback = 32, preprocess = 64 };
  const unsigned settings = take_byte(input);
  const glsl::Support support{.api = settings & es     ? glsl::Api::es
                                     : settings & core ? glsl::Api::core
                                                       : glsl::Api::compatibility,
                              .strict = (settings & strict) != 0};
  glsl::Bindings bindings{.partial = (settings & (partial | separable)) != 0, .separable = (settings & separable) != 0};
  if (settings & feedback) bindings.feedback_varyings = {"gl_Position", "gl_SkipComponents1", "v"};

  const std::string last(input.substr(input.rfind('\f') + 1));
  std::vector<glsl::Source> sources;
  while (!input.empty() && sources.size() < 8) {
    const auto stage = static_cast<glsl::Stage>(take_byte(input) % glsl::stage_count);
    sources.push_back({stage, {std::string(take_until(input, '\f'))}, support, {"/"}, {{"/last", last}}});
    std::vector<glsl::Message> messages;
    if (settings & preprocess) glsl::preprocess(sources.back(), messages);
  }
  check_sources(std::move(sources), bindings);
}

}  // namespace lp::fuzz
