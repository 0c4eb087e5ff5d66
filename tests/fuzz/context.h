#pragma once

#include <memory>
#include <string_view>

#include "gallium/lanepipe/screen.h"
#include "mesa/framebuffer/drawable.h"
#include "mesa/frontend.h"
#include "mesa/gl.h"

namespace lp::fuzz {

/// A real context with a small window. It is current for as long as it lives.
class CurrentContext {
 public:
  explicit CurrentContext(gl::Api api = gl::Api::compat, uint8_t samples = 1, bool debug = false)
      : context_(gl::create_context(driver::screen(),
                                    {.api = api, .version = api == gl::Api::es1 ? 11U : 32U, .debug = debug})) {
    const gl::Visual visual{format::Format::r8g8b8a8_unorm, format::Format::z24_unorm_s8_uint, samples, 16, true};
    const auto drawable = std::make_shared<gl::Drawable>(driver::screen(), visual, 40, 24);
    gl::make_current(context_.get(), drawable, drawable);
  }
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext() {
    gl::finish(*context_);
    gl::make_current(nullptr, nullptr, nullptr);
  }

 private:
  gl::ContextPtr context_;
};

/// Nothing converts the arguments, so each must have the size of its parameter.
template <typename Result = void, typename... Args>
Result call(std::string_view name, Args... args) {
  return reinterpret_cast<Result (*)(Args...)>(gl::proc_address(name))(args...);
}

}  // namespace lp::fuzz
