// EGLConfigs (EGL 1.5 section 3.4).

#include <X11/X.h>

#include <algorithm>

#include "gallium/pipe/limits.h"
#include "platform/egl/objects.h"

namespace lp::platform::egl {
namespace {

constexpr int max_size = pipe::max_target_size;

constexpr int api_bits = EGL_OPENGL_BIT | EGL_OPENGL_ES_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT;

int surface_bits(const Config& config) {
  return EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT | (config.windows ? EGL_WINDOW_BIT : 0) |
         (config.pixmaps ? EGL_PIXMAP_BIT : 0);
}

int component_type(const Config& config) {
  return format::describe(config.color).is_float() ? EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT
                                                   : EGL_COLOR_COMPONENT_TYPE_FIXED_EXT;
}

/// Most programs take the first config that fits, and expect eight bits a component of it.
int select_group(const Config& config) { return config.has_8_bit_color() ? 0 : 1; }

int binds_as_rgb(const Config& config) { return can_bind_to_texture(config); }
int binds_as_rgba(const Config& config) { return can_bind_to_texture(config) && config.alpha_bits() != 0; }

constexpr ConfigAttribute attributes[] = {
    {EGL_CONFIG_ID, Match::exact, dont_care, [](const Config& c) { return c.id; }},
    {EGL_BUFFER_SIZE, Match::at_least, 0, [](const Config& c) { return c.color_bits(); }},
    {EGL_RED_SIZE, Match::at_least, 0, bits_of<0>},
    {EGL_GREEN_SIZE, Match::at_least, 0, bits_of<1>},
    {EGL_BLUE_SIZE, Match::at_least, 0, bits_of<2>},
    {EGL_ALPHA_SIZE, Match::at_least, 0, bits_of<3>},
    {EGL_COLOR_COMPONENT_TYPE_EXT, Match::exact, EGL_COLOR_COMPONENT_TYPE_FIXED_EXT, component_type},
    {EGL_CONFIG_SELECT_GROUP_EXT, Match::ignore, 0, select_group},
    {EGL_LUMINANCE_SIZE, Match::at_least, 0, always<0>},
    {EGL_ALPHA_MASK_SIZE, Match::at_least, 0, always<0>},
    {EGL_DEPTH_SIZE, Match::at_least, 0, [](const Config& c) -> int { return c.depth_bits; }},
    {EGL_STENCIL_SIZE, Match::at_least, 0, [](const Config& c) -> int { return c.stencil_bits; }},
    {EGL_SAMPLE_BUFFERS, Match::at_least, 0, [](const Config& c) -> int { return c.samples != 0; }},
    {EGL_SAMPLES, Match::at_least, 0, [](const Config& c) -> int { return c.samples; }},
    {EGL_BIND_TO_TEXTURE_RGB, Match::exact, dont_care, binds_as_rgb},
    {EGL_BIND_TO_TEXTURE_RGBA, Match::exact, dont_care, binds_as_rgba},
    {EGL_COLOR_BUFFER_TYPE, Match::exact, EGL_RGB_BUFFER, always<EGL_RGB_BUFFER>},
    {EGL_CONFIG_CAVEAT, Match::exact, dont_care, always<EGL_NONE>},
    {EGL_CONFORMANT, Match::mask, 0, always<api_bits>},
    {EGL_RENDERABLE_TYPE, Match::mask, EGL_OPENGL_ES_BIT, always<api_bits>},
    {EGL_SURFACE_TYPE, Match::mask, EGL_WINDOW_BIT, surface_bits},
    {EGL_LEVEL, Match::exact, 0, always<0>},
    {EGL_MAX_PBUFFER_WIDTH, Match::ignore, 0, always<max_size>},
    {EGL_MAX_PBUFFER_HEIGHT, Match::ignore, 0, always<max_size>},
    {EGL_MAX_PBUFFER_PIXELS, Match::ignore, 0, always<max_size * max_size>},
    {EGL_MIN_SWAP_INTERVAL, Match::exact, dont_care, always<0>},
    {EGL_MAX_SWAP_INTERVAL, Match::exact, dont_care, always<1>},
    {EGL_NATIVE_RENDERABLE, Match::exact, dont_care, [](const Config& c) -> int { return c.pixmaps; }},
    {EGL_NATIVE_VISUAL_ID, Match::ignore, 0, [](const Config& c) -> int { return c.visual; }},
    {EGL_NATIVE_VISUAL_TYPE, Match::exact, dont_care,
     [](const Config& c) -> int { return c.pixmaps ? TrueColor : EGL_NONE; }},
    {EGL_TRANSPARENT_TYPE, Match::exact, EGL_NONE, always<EGL_NONE>},
    {EGL_TRANSPARENT_RED_VALUE, Match::ignore, dont_care, always<0>},
    {EGL_TRANSPARENT_GREEN_VALUE, Match::ignore, dont_care, always<0>},
    {EGL_TRANSPARENT_BLUE_VALUE, Match::ignore, dont_care, always<0>},
};

bool is_valid_request(EGLAttrib name, EGLAttrib value) {
  if (value == EGL_DONT_CARE) return name != EGL_LEVEL && name != EGL_MATCH_NATIVE_PIXMAP;
  switch (name) {
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE: return is_one_of(value, {EGL_FALSE, EGL_TRUE});
    case EGL_COLOR_BUFFER_TYPE: return is_one_of(value, {EGL_RGB_BUFFER, EGL_LUMINANCE_BUFFER});
    case EGL_COLOR_COMPONENT_TYPE_EXT:
      return is_one_of(value, {EGL_COLOR_COMPONENT_TYPE_FIXED_EXT, EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT});
    case EGL_CONFIG_CAVEAT: return is_one_of(value, {EGL_NONE, EGL_SLOW_CONFIG, EGL_NON_CONFORMANT_CONFIG});
    case EGL_TRANSPARENT_TYPE: return is_one_of(value, {EGL_NONE, EGL_TRANSPARENT_RGB});
    case EGL_LEVEL:
    case EGL_MAX_PBUFFER_WIDTH:
    case EGL_MAX_PBUFFER_HEIGHT:
    case EGL_MAX_PBUFFER_PIXELS:
    case EGL_NATIVE_VISUAL_ID:
    case EGL_TRANSPARENT_RED_VALUE:
    case EGL_TRANSPARENT_GREEN_VALUE:
    case EGL_TRANSPARENT_BLUE_VALUE: return true;
    default: return value >= 0;
  }
}

/// Narrows a request to the configs that can draw to a pixmap.
Error match_pixmap(const Display& display, ConfigRequest& request, uintptr_t pixmap) {
  constexpr int id_of_no_config = 0;
  const Opened opened = display.window_system()->open_pixmap(pixmap);
  if (opened.is_mismatch) request.set(EGL_CONFIG_ID, id_of_no_config);
  const int surfaces = request.get(EGL_SURFACE_TYPE);
  request.set(EGL_SURFACE_TYPE, (surfaces == EGL_DONT_CARE ? 0 : surfaces) | EGL_PIXMAP_BIT);
  return opened.output || opened.is_mismatch ? EGL_SUCCESS : EGL_BAD_NATIVE_PIXMAP;
}

Error read_request(const Display& display, ConfigRequest& request, const EGLint* list) {
  EGLAttrib pixmap = EGL_NONE;
  for (const auto& [name, value] : Attributes(list)) {
    if (!is_valid_request(name, value)) return EGL_BAD_ATTRIBUTE;
    if (name == EGL_MATCH_NATIVE_PIXMAP) {
      pixmap = value;
    } else if (!request.set(static_cast<int>(name), static_cast<int>(value))) {
      return EGL_BAD_ATTRIBUTE;
    }
  }
  const bool has_visual_types = std::ranges::any_of(display.configs, &Config::pixmaps);
  if (!has_visual_types || (request.get(EGL_SURFACE_TYPE) & EGL_WINDOW_BIT) == 0) {
    request.set(EGL_NATIVE_VISUAL_TYPE, EGL_DONT_CARE);
  }
  return pixmap != EGL_NONE ? match_pixmap(display, request, pixmap) : EGL_SUCCESS;
}

/// Of the rules in section 3.4.1.2, the others never tell these configs apart.
std::vector<int> rank(const ConfigRequest& request, const Config& config) {
  int wanted_bits = 0;
  for (unsigned component = 0; const int name : {EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE}) {
    if (request.get(name) > 0) wanted_bits += config.bits(component);
    ++component;
  }
  return {select_group(config), component_type(config), -wanted_bits,       config.color_bits(),
          config.samples,       config.depth_bits,      config.stencil_bits};
}

EGLBoolean hand_over_configs(const std::vector<const Config*>& found, EGLConfig* configs, EGLint room, EGLint* count) {
  std::vector<EGLConfig> handles;
  for (const Config* config : found) handles.push_back(const_cast<Config*>(config));
  return hand_over<EGLConfig, EGLConfig>(handles, configs, room, count);
}

}  // namespace

std::vector<Config> make_configs(const WindowSystem& system) {
  using format::Format;
  std::vector<Config> configs;
  const auto add_kind = [&](Config kind) {
    const auto visual = system.visual_for(kind);
    if (kind.translucent && !visual) return;
    kind.windows = visual.has_value();
    kind.pixmaps = visual && system.has_pixmaps();
    kind.visual = visual.value_or(0);
    add_configs(configs, kind);
  };
  constexpr uint8_t sample_counts[] = {0, 2, 4, 8, 16};
  for (const uint8_t samples : sample_counts) {
    add_kind({.samples = samples});
    add_kind({.color = Format::r8g8b8x8_unorm, .samples = samples});
  }
  for (const uint8_t samples : sample_counts) add_kind({.samples = samples, .translucent = true});
  for (const Format color : {Format::b5g6r5_unorm, Format::r10g10b10a2_unorm, Format::r16g16b16a16_float}) {
    add_kind({.color = color});
    add_kind({.color = color, .samples = 4});
  }
  return configs;
}

const Config* Display::find_config(EGLConfig handle) const {
  const auto found = std::ranges::find(configs, handle, [](const Config& config) -> const void* { return &config; });
  return found == configs.end() ? nullptr : &*found;
}

EGLBoolean get_configs(EGLDisplay handle, EGLConfig* configs, EGLint room, EGLint* count) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  std::vector<const Config*> all;
  for (const Config& config : display->configs) all.push_back(&config);
  return hand_over_configs(all, configs, room, count);
}

EGLBoolean choose_config(EGLDisplay handle, const EGLint* list, EGLConfig* configs, EGLint room, EGLint* count) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  ConfigRequest request(attributes);
  if (const Error error = read_request(*display, request, list); error != EGL_SUCCESS) return fail(error);
  const auto chosen =
      request.choose(display->configs, EGL_CONFIG_ID, [&](const Config& c) { return rank(request, c); });
  return hand_over_configs(chosen, configs, room, count);
}

EGLBoolean get_config_attrib(EGLDisplay handle, EGLConfig config_handle, EGLint name, EGLint* value) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  const Config* config = display->find_config(config_handle);
  if (config == nullptr) return fail(EGL_BAD_CONFIG);
  const auto found = attribute_value(attributes, *config, name);
  if (!found) return fail(EGL_BAD_ATTRIBUTE);
  if (value == nullptr) return fail(EGL_BAD_PARAMETER);
  *value = *found;
  return EGL_TRUE;
}

}  // namespace lp::platform::egl
