// Visuals and GLXFBConfigs (GLX 1.4 sections 3.3.3 and 3.4).

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "gallium/pipe/limits.h"
#include "platform/glx/objects.h"

namespace lp::platform::glx {
namespace {

constexpr int max_size = pipe::max_target_size;

int accum_color_bits(const Config& config) { return config.accum ? accum_bits : 0; }

constexpr ConfigAttribute attributes[] = {
    {GLX_FBCONFIG_ID, Match::exact, dont_care, [](const Config& c) { return c.id; }},
    {GLX_BUFFER_SIZE, Match::at_least, 0, [](const Config& c) { return c.color_bits(); }},
    {GLX_LEVEL, Match::exact, 0, always<0>},
    {GLX_DOUBLEBUFFER, Match::exact, dont_care, [](const Config& c) -> int { return c.double_buffered; }},
    {GLX_STEREO, Match::exact, False, always<False>},
    {GLX_AUX_BUFFERS, Match::at_least, 0, always<0>},
    {GLX_RED_SIZE, Match::at_least, 0, always<8>},
    {GLX_GREEN_SIZE, Match::at_least, 0, always<8>},
    {GLX_BLUE_SIZE, Match::at_least, 0, always<8>},
    {GLX_ALPHA_SIZE, Match::at_least, 0, [](const Config& c) { return c.alpha_bits(); }},
    {GLX_DEPTH_SIZE, Match::at_least, 0, [](const Config& c) -> int { return c.depth_bits; }},
    {GLX_STENCIL_SIZE, Match::at_least, 0, [](const Config& c) -> int { return c.stencil_bits; }},
    {GLX_ACCUM_RED_SIZE, Match::at_least, 0, accum_color_bits},
    {GLX_ACCUM_GREEN_SIZE, Match::at_least, 0, accum_color_bits},
    {GLX_ACCUM_BLUE_SIZE, Match::at_least, 0, accum_color_bits},
    {GLX_ACCUM_ALPHA_SIZE, Match::at_least, 0, accum_color_bits},
    {GLX_SAMPLE_BUFFERS, Match::at_least, 0, [](const Config& c) -> int { return c.samples != 0; }},
    {GLX_SAMPLES, Match::at_least, 0, [](const Config& c) -> int { return c.samples; }},
    {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, Match::at_least, False, [](const Config& c) -> int { return c.srgb; }},
    {GLX_RENDER_TYPE, Match::mask, GLX_RGBA_BIT, always<GLX_RGBA_BIT>},
    {GLX_DRAWABLE_TYPE, Match::mask, GLX_WINDOW_BIT, always<GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT>},
    {GLX_X_RENDERABLE, Match::exact, dont_care, always<True>},
    {GLX_X_VISUAL_TYPE, Match::exact, dont_care, always<GLX_TRUE_COLOR>},
    {GLX_CONFIG_CAVEAT, Match::exact, dont_care, always<GLX_NONE>},
    {GLX_TRANSPARENT_TYPE, Match::exact, GLX_NONE, always<GLX_NONE>},
    {GLX_TRANSPARENT_INDEX_VALUE, Match::ignore, 0, always<0>},
    {GLX_TRANSPARENT_RED_VALUE, Match::ignore, 0, always<0>},
    {GLX_TRANSPARENT_GREEN_VALUE, Match::ignore, 0, always<0>},
    {GLX_TRANSPARENT_BLUE_VALUE, Match::ignore, 0, always<0>},
    {GLX_TRANSPARENT_ALPHA_VALUE, Match::ignore, 0, always<0>},
    {GLX_MAX_PBUFFER_WIDTH, Match::ignore, 0, always<max_size>},
    {GLX_MAX_PBUFFER_HEIGHT, Match::ignore, 0, always<max_size>},
    {GLX_MAX_PBUFFER_PIXELS, Match::ignore, 0, always<max_size * max_size>},
    {GLX_VISUAL_ID, Match::ignore, 0, [](const Config& c) -> int { return c.visual; }},
    {GLX_SWAP_METHOD_OML, Match::exact, dont_care,
     [](const Config& c) { return c.double_buffered ? GLX_SWAP_COPY_OML : GLX_SWAP_UNDEFINED_OML; }},
    {GLX_VISUAL_SELECT_GROUP_SGIX, Match::ignore, 0, always<0>},
    {GLX_OPTIMAL_PBUFFER_WIDTH_SGIX, Match::ignore, 0, always<0>},
    {GLX_OPTIMAL_PBUFFER_HEIGHT_SGIX, Match::ignore, 0, always<0>},
    {GLX_BIND_TO_TEXTURE_RGB_EXT, Match::exact, dont_care, always<True>},
    {GLX_BIND_TO_TEXTURE_RGBA_EXT, Match::exact, dont_care, [](const Config& c) -> int { return c.alpha_bits() != 0; }},
    {GLX_BIND_TO_MIPMAP_TEXTURE_EXT, Match::exact, dont_care, always<False>},
    {GLX_BIND_TO_TEXTURE_TARGETS_EXT, Match::mask, 0, always<GLX_TEXTURE_2D_BIT_EXT | GLX_TEXTURE_RECTANGLE_BIT_EXT>},
    {GLX_Y_INVERTED_EXT, Match::exact, dont_care, always<True>},
    {GLX_USE_GL, Match::ignore, 0, always<True>},
    {GLX_RGBA, Match::ignore, 0, always<True>},
};

/// The most useful kinds come first, since a server may have too few visuals for all.
constexpr Config opaque_kinds[] = {
    {},
    {.double_buffered = false},
    {.samples = 4},
    {.accum = true},
    {.double_buffered = false, .accum = true},
    {.srgb = true},
    {.samples = 2},
    {.samples = 8},
    {.samples = 16},
    {.samples = 4, .accum = true},
    {.samples = 4, .srgb = true},
    {.samples = 8, .srgb = true},
    {.double_buffered = false, .srgb = true},
    {.samples = 2, .double_buffered = false},
    {.samples = 4, .double_buffered = false},
    {.samples = 8, .double_buffered = false},
    {.samples = 16, .double_buffered = false},
};
constexpr Config translucent_kinds[] = {
    {.translucent = true},
    {.srgb = true, .translucent = true},
    {.samples = 4, .translucent = true},
};

/// Gives each config a visual of its own while they last, and the first visual after that.
void add_with_visuals(std::vector<Config>& configs, std::span<const Config> kinds,
                      const std::vector<xcb_visualtype_t>& visuals) {
  if (visuals.empty()) return;
  const size_t first = configs.size();
  for (Config kind : kinds) {
    add_configs(configs, kind);
    kind.color = format::Format::r8g8b8x8_unorm;
    if (!kind.translucent) add_configs(configs, kind);
  }
  for (size_t i = 0; first + i < configs.size(); ++i) {
    configs[first + i].visual = visuals[i < visuals.size() ? i : 0].visual_id;
  }
}

/// Best first. Of the rules in section 3.3.3, the others never tell these configs apart. A deeper depth buffer is
/// better, but as in other drivers, a program that asks for none is first offered none.
std::vector<const Config*> choose(const Screen& screen, const ConfigRequest& request) {
  const bool wants_depth = request.get(GLX_DEPTH_SIZE) > 0;
  return request.choose(screen.configs, GLX_FBCONFIG_ID, [&](const Config& c) {
    const int depth = wants_depth || c.depth_bits != 0 ? 32 - c.depth_bits : 0;
    return std::vector<int>{c.color_bits(), c.double_buffered, c.samples, depth, c.stencil_bits};
  });
}

/// The application frees the array with XFree.
GLXFBConfig* hand_over(const std::vector<const Config*>& configs, int* count) {
  auto* array = configs.empty() ? nullptr : static_cast<const Config**>(std::calloc(configs.size(), sizeof(void*)));
  if (array != nullptr) std::ranges::copy(configs, array);
  if (count != nullptr) *count = array != nullptr ? static_cast<int>(configs.size()) : 0;
  return reinterpret_cast<GLXFBConfig*>(const_cast<Config**>(array));
}

XVisualInfo* visual_info(Display* display, const Screen& screen, const Config& config) {
  XVisualInfo wanted{.visualid = config.visual, .screen = screen.number};
  int count = 0;
  return x11::x.XGetVisualInfo(display, VisualIDMask | VisualScreenMask, &wanted, &count);
}

int answer(const Config& config, int name, int* value) {
  const auto found = attribute_value(attributes, config, name);
  if (found) *value = *found;
  return found ? Success : GLX_BAD_ATTRIBUTE;
}

}  // namespace

Screen::Screen(int number, std::shared_ptr<x11::Connection> link) : number(number), connection(std::move(link)) {
  add_with_visuals(configs, opaque_kinds, connection->visuals(connection->screen().root_depth));
  if (connection->screen().root_depth != 32) add_with_visuals(configs, translucent_kinds, connection->visuals(32));
}

const Config* Screen::config_of_visual(VisualID visual) const {
  const auto found = std::ranges::find(configs, visual, &Config::visual);
  return found == configs.end() ? nullptr : &*found;
}

XVisualInfo* choose_visual(Display* display, int number, int* list) {
  const Screen* screen = Server::of(display).screen(number);
  if (screen == nullptr) return nullptr;
  ConfigRequest request(attributes);
  request.set(GLX_DOUBLEBUFFER, False);
  for (; list != nullptr && *list != None; ++list) {
    const int name = *list;
    const bool is_flag = name == GLX_USE_GL || name == GLX_RGBA || name == GLX_DOUBLEBUFFER || name == GLX_STEREO;
    if (!request.set(name, is_flag ? True : *++list)) return nullptr;
  }
  if (request.get(GLX_RGBA) != True) return nullptr;  // There is no colour index mode.
  request.set(GLX_BUFFER_SIZE, 0);                    // It is for that mode.
  request.set(GLX_FBCONFIG_ID, dont_care);
  for (const Config* config : choose(*screen, request)) {
    if (screen->config_of_visual(config->visual) == config) return visual_info(display, *screen, *config);
  }
  return nullptr;
}

int get_config(Display* display, XVisualInfo* visual, int name, int* value) {
  const Screen* screen = Server::of(display).screen(visual->screen);
  if (screen == nullptr) return GLX_BAD_SCREEN;
  if (const Config* config = screen->config_of_visual(visual->visualid)) return answer(*config, name, value);
  if (name != GLX_USE_GL) return GLX_BAD_VISUAL;
  *value = False;
  return Success;
}

GLXFBConfig* choose_fb_config(Display* display, int number, const int* list, int* count) {
  const Screen* screen = Server::of(display).screen(number);
  if (screen == nullptr) return hand_over({}, count);
  ConfigRequest request(attributes);
  for (; list != nullptr && *list != None; list += 2) {
    if (!request.set(list[0], list[1])) return hand_over({}, count);
  }
  if ((request.get(GLX_DRAWABLE_TYPE) & GLX_WINDOW_BIT) == 0) request.set(GLX_X_VISUAL_TYPE, dont_care);
  return hand_over(choose(*screen, request), count);
}

GLXFBConfig* get_fb_configs(Display* display, int number, int* count) {
  std::vector<const Config*> all;
  if (const Screen* screen = Server::of(display).screen(number)) {
    for (const Config& config : screen->configs) all.push_back(&config);
  }
  return hand_over(all, count);
}

int get_fb_config_attrib(Display* display, GLXFBConfig config, int name, int* value) {
  const Screen* screen = Server::of(display).screen_of(config);
  if (screen == nullptr) return GLXBadFBConfig;
  if (name != GLX_SCREEN) return answer(config_of(config), name, value);
  *value = screen->number;
  return Success;
}

XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig config) {
  const Screen* screen = Server::of(display).screen_of(config);
  return screen != nullptr ? visual_info(display, *screen, config_of(config)) : nullptr;
}

}  // namespace lp::platform::glx
