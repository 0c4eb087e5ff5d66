#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "gallium/format/format.h"

namespace lp::platform {

constexpr int accum_bits = 16;  ///< Of each component of an accumulation buffer.

/// The buffers of a drawable: an EGLConfig or a GLXFBConfig.
struct Config {
  int id = 0;
  bool alpha = true;
  uint8_t depth_bits = 0;
  uint8_t stencil_bits = 0;
  uint8_t samples = 0;  ///< Zero for no multisampling.
  bool double_buffered = true;
  bool accum = false;
  bool srgb = false;
  bool translucent = false;  ///< The window system blends its windows by their alpha.
  uint32_t visual = 0;       ///< Zero where there are no windows.

  int alpha_bits() const { return alpha ? 8 : 0; }
  int color_bits() const { return 24 + alpha_bits(); }
  format::Format depth_stencil_format() const;
};

/// Every mix of alpha, depth and stencil, with the other fields from `base`. The fullest comes first.
void add_configs(std::vector<Config>& configs, const Config& base);

/// How a wanted value selects configs (EGL 1.5 table 3.4, GLX 1.4 table 3.4).
enum class Match : uint8_t { ignore, exact, at_least, mask };

constexpr int dont_care = -1;

/// An attribute of configs, under its EGL or GLX name.
struct ConfigAttribute {
  int name;
  Match match;
  int wanted_by_default;
  int (*value)(const Config&);
};

template <int Value>
int always(const Config&) {
  return Value;
}

std::optional<int> attribute_value(std::span<const ConfigAttribute> attributes, const Config& config, int name);

/// What a program asks of a config.
class ConfigRequest {
 public:
  explicit ConfigRequest(std::span<const ConfigAttribute> attributes);

  /// False if there is no such attribute.
  bool set(int name, int value);
  int get(int name) const;

  /// The configs that match, those with the least `rank` first. `id_name` is the attribute that overrides the others.
  std::vector<const Config*> choose(std::span<const Config> configs, int id_name,
                                    const std::function<std::vector<int>(const Config&)>& rank) const;

 private:
  bool accepts(const Config& config) const;

  std::span<const ConfigAttribute> attributes_;
  std::vector<int> wanted_;  ///< By attribute.
};

}  // namespace lp::platform
