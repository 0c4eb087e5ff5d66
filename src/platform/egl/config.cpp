// EGLConfigs (EGL 1.5 section 3.4).

#include <algorithm>

#include "gallium/pipe/limits.h"
#include "platform/egl/objects.h"
#include "platform/x11/connection.h"

namespace lp::platform::egl {
namespace {

constexpr int max_size = pipe::max_target_size;

int api_bits(const Config&) {
  return EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | (supported_version(gl::Api::es).major >= 3 ? EGL_OPENGL_ES3_BIT : 0);
}

int surface_bits(const Config& config) {
  return EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT | (config.visual != 0 ? EGL_WINDOW_BIT | EGL_PIXMAP_BIT : 0);
}

constexpr ConfigAttribute attributes[] = {
    {EGL_CONFIG_ID, Match::exact, dont_care, [](const Config& c) { return c.id; }},
    {EGL_BUFFER_SIZE, Match::at_least, 0, [](const Config& c) { return c.color_bits(); }},
    {EGL_RED_SIZE, Match::at_least, 0, always<8>},
    {EGL_GREEN_SIZE, Match::at_least, 0, always<8>},
    {EGL_BLUE_SIZE, Match::at_least, 0, always<8>},
    {EGL_ALPHA_SIZE, Match::at_least, 0, [](const Config& c) { return c.alpha_bits(); }},
    {EGL_LUMINANCE_SIZE, Match::at_least, 0, always<0>},
    {EGL_ALPHA_MASK_SIZE, Match::at_least, 0, always<0>},
    {EGL_DEPTH_SIZE, Match::at_least, 0, [](const Config& c) -> int { return c.depth_bits; }},
    {EGL_STENCIL_SIZE, Match::at_least, 0, [](const Config& c) -> int { return c.stencil_bits; }},
    {EGL_SAMPLE_BUFFERS, Match::at_least, 0, [](const Config& c) -> int { return c.samples != 0; }},
    {EGL_SAMPLES, Match::at_least, 0, [](const Config& c) -> int { return c.samples; }},
    {EGL_BIND_TO_TEXTURE_RGB, Match::exact, dont_care, always<EGL_FALSE>},
    {EGL_BIND_TO_TEXTURE_RGBA, Match::exact, dont_care, always<EGL_FALSE>},
    {EGL_COLOR_BUFFER_TYPE, Match::exact, EGL_RGB_BUFFER, always<EGL_RGB_BUFFER>},
    {EGL_CONFIG_CAVEAT, Match::exact, dont_care, always<EGL_NONE>},
    {EGL_CONFORMANT, Match::mask, 0, api_bits},
    // The default should be ES 1, but programs that leave it alone go on to ask for any API.
    {EGL_RENDERABLE_TYPE, Match::mask, 0, api_bits},
    {EGL_SURFACE_TYPE, Match::mask, EGL_WINDOW_BIT, surface_bits},
    {EGL_LEVEL, Match::exact, 0, always<0>},
    {EGL_MAX_PBUFFER_WIDTH, Match::ignore, 0, always<max_size>},
    {EGL_MAX_PBUFFER_HEIGHT, Match::ignore, 0, always<max_size>},
    {EGL_MAX_PBUFFER_PIXELS, Match::ignore, 0, always<max_size * max_size>},
    {EGL_MIN_SWAP_INTERVAL, Match::exact, dont_care, always<0>},
    {EGL_MAX_SWAP_INTERVAL, Match::exact, dont_care, always<1>},
    {EGL_NATIVE_RENDERABLE, Match::exact, dont_care, [](const Config& c) -> int { return c.visual != 0; }},
    {EGL_NATIVE_VISUAL_ID, Match::ignore, 0, [](const Config& c) -> int { return c.visual; }},
    {EGL_NATIVE_VISUAL_TYPE, Match::exact, dont_care,
     [](const Config& c) -> int { return c.visual != 0 ? TrueColor : EGL_NONE; }},
    {EGL_TRANSPARENT_TYPE, Match::exact, EGL_NONE, always<EGL_NONE>},
    {EGL_TRANSPARENT_RED_VALUE, Match::ignore, dont_care, always<0>},
    {EGL_TRANSPARENT_GREEN_VALUE, Match::ignore, dont_care, always<0>},
    {EGL_TRANSPARENT_BLUE_VALUE, Match::ignore, dont_care, always<0>},
};

bool is_valid_request(EGLAttrib name, EGLAttrib value) {
  const auto is_one_of = [&](std::initializer_list<EGLAttrib> values) {
    return std::ranges::count(values, value) != 0;
  };
  if (value == EGL_DONT_CARE) return name != EGL_LEVEL && name != EGL_MATCH_NATIVE_PIXMAP;
  switch (name) {
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE: return is_one_of({EGL_FALSE, EGL_TRUE});
    case EGL_COLOR_BUFFER_TYPE: return is_one_of({EGL_RGB_BUFFER, EGL_LUMINANCE_BUFFER});
    case EGL_CONFIG_CAVEAT: return is_one_of({EGL_NONE, EGL_SLOW_CONFIG, EGL_NON_CONFORMANT_CONFIG});
    case EGL_TRANSPARENT_TYPE: return is_one_of({EGL_NONE, EGL_TRANSPARENT_RGB});
    default: return value >= 0 || name == EGL_LEVEL;
  }
}

EGLBoolean hand_over(const std::vector<const Config*>& found, EGLConfig* configs, EGLint room, EGLint* count) {
  if (count == nullptr) return fail(EGL_BAD_PARAMETER);
  *count = static_cast<EGLint>(found.size());
  if (configs == nullptr) return EGL_TRUE;
  *count = std::clamp(room, 0, *count);
  for (EGLint i = 0; i < *count; ++i) configs[i] = const_cast<Config*>(found[i]);
  return EGL_TRUE;
}

uint32_t first_visual(const Display& display, bool translucent) {
  if (!display.connection) return 0;
  const auto visuals = display.connection->visuals(translucent ? 32 : display.connection->screen().root_depth);
  return visuals.empty() ? 0 : visuals.front().visual_id;
}

}  // namespace

void add_display_configs(Display& display) {
  for (const bool translucent : {false, true}) {
    const uint32_t visual = first_visual(display, translucent);
    if (translucent && visual == 0) continue;
    for (const uint8_t samples : {0, 2, 4, 8, 16}) {
      add_configs(display.configs, {.samples = samples, .translucent = translucent, .visual = visual});
    }
  }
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
  return hand_over(all, configs, room, count);
}

EGLBoolean choose_config(EGLDisplay handle, const EGLint* list, EGLConfig* configs, EGLint room, EGLint* count) {
  const Display* display = find_display(handle);
  if (display == nullptr) return EGL_FALSE;
  ConfigRequest request(attributes);
  for (const auto& [name, value] : Attributes(list)) {
    if (!is_valid_request(name, value)) return fail(EGL_BAD_ATTRIBUTE);
    if (name == EGL_MATCH_NATIVE_PIXMAP) continue;  // Every config can draw to every pixmap.
    if (!request.set(static_cast<int>(name), static_cast<int>(value))) return fail(EGL_BAD_ATTRIBUTE);
  }
  // Of the rules in section 3.4.1.2, the others never tell these configs apart.
  const auto rank = [](const Config& c) {
    return std::vector<int>{c.color_bits(), c.samples, c.depth_bits, c.stencil_bits};
  };
  return hand_over(request.choose(display->configs, EGL_CONFIG_ID, rank), configs, room, count);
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
