#include "platform/describe.h"

#include <fmt/core.h>

#include <string>

#include "gallium/lanepipe/screen.h"
#include "mesa/frontend.h"
#include "util/options.h"

void lanepipe_describe(void (*tell)(const char* subject, const char* text)) {
  using lp::gl::Api;
  const auto version = [](Api api) {
    const unsigned number = lp::gl::highest_version(api);
    return fmt::format("{}.{}", number / 10, number % 10);
  };
  const std::string& cache = lp::options().cache;
  tell("Renderer", std::string(lp::driver::screen().name()).c_str());
  tell("Threads", std::to_string(lp::driver::thread_count()).c_str());
  tell("OpenGL", fmt::format("{} core, {} compatibility", version(Api::core), version(Api::compat)).c_str());
  tell("OpenGL ES", fmt::format("{}, {}", version(Api::es), version(Api::es1)).c_str());
  tell("Shader cache", cache.empty() ? "off" : cache.c_str());
}
