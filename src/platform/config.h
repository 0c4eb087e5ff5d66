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
  format::Format color = format::Format::r8g8b8a8_unorm;
  uint8_t depth_bits = 0;
  uint8_t stencil_bits = 0;
  uint8_t samples = 0;  ///< Zero for no multisampling.
  bool double_buffered = true;
  bool accum = false;
  bool srgb = false;
  bool translucent = false;     ///< The window system blends its windows by their alpha.
  bool present_opaque = false;  ///< It does not, even where it otherwise would.
  bool windows = true;
  bool pixmaps = true;
  uint32_t visual = 0;  ///< What the window system calls the pixels of its windows.

  bool operator==(const Config&) const = default;

  /// Of red (0), green, blue or alpha (3).
  int bits(unsigned component) const { return format::describe(color).component(component).bits; }
  int alpha_bits() const { return bits(3); }
  int color_bits() const { return bits(0) + bits(1) + bits(2) + bits(3); }
  bool has_8_bit_color() const { return bits(0) == 8; }
  format::Format depth_stencil_format() const;
  /// Whether a context of one can draw to a drawable of the other (EGL 1.5 section 2.2).
  bool is_compatible(const Config& other) const;
};

/// Every mix of depth and stencil, with the other fields from `base`. The fullest comes first.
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

template <unsigned Component>
int bits_of(const Config& config) {
  return config.bits(Component);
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
