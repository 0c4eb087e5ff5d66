#pragma once

#include <array>
#include <cstring>
#include <exception>
#include <string_view>
#include <type_traits>
#include <utility>

#include "mesa/api/call.h"
#include "mesa/api/values.h"
#include "util/float_mode.h"

/// What the generated entry points are made of. Those with the same signature share all of their code.
namespace lp::gl {

/// The slow way through the gates. Returns whether the call is to run now.
bool admit(Context& ctx, const Call& call);
/// For a handler of std::exception.
[[gnu::cold]] void report_exception(Context& ctx) noexcept;

template <typename T>
uint64_t to_argument(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <typename T>
T from_argument(uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename Result, typename... Args>
struct Signature {
  using Body = Result (*)(Context&, Args...);

  [[gnu::noinline]] static Result enter(Args... args, Entry entry, Body body) noexcept {
    Context* const ctx = current_context;
    if (!ctx) return Result();
    const StandardFloatMode float_mode;
    try {
      if (ctx->gates[static_cast<size_t>(entry)] & ctx->mode) [[unlikely]] {
        const std::array<uint64_t, sizeof...(Args)> packed{to_argument(args)...};
        if (!admit(*ctx, {entry, reinterpret_cast<Call::Body>(body), &invoke, packed})) return Result();
      }
      ctx->entry = entry;
      return body(*ctx, args...);
    } catch (const std::exception&) {
      report_exception(*ctx);
      return Result();
    }
  }

  static void invoke(Context& ctx, Call::Body body, const uint64_t* arguments) {
    invoke_with(ctx, reinterpret_cast<Body>(body), arguments, std::index_sequence_for<Args...>());
  }

  template <size_t... index>
  static void invoke_with(Context& ctx, Body body, [[maybe_unused]] const uint64_t* arguments,
                          std::index_sequence<index...>) {
    body(ctx, from_argument<Args>(arguments[index])...);
  }
};

}  // namespace lp::gl
