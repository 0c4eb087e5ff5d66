// SGIX_fbconfig, SGIX_pbuffer and SGI_make_current_read, which became GLX 1.3. They call libGLX's functions of that
// version, so that it learns of the handles and of the current context, whichever vendor they belong to.

#include <dlfcn.h>

#include <vector>

#include "platform/glx/objects.h"

namespace lp::platform::glx {
namespace {

void* loader_function(const char* name) {
  static void* const loader = dlopen("libGLX.so.0", RTLD_NOW | RTLD_LOCAL);
  return dlsym(loader, name);
}

#define LP_LOADER(name) reinterpret_cast<decltype(&::name)>(loader_function(#name))

}  // namespace

GLXFBConfig* sgix_choose_fb_config(Display* display, int screen, int* list, int* count) {
  return LP_LOADER(glXChooseFBConfig)(display, screen, list, count);
}

int sgix_get_fb_config_attrib(Display* display, GLXFBConfig config, int name, int* value) {
  return LP_LOADER(glXGetFBConfigAttrib)(display, config, name, value);
}

XVisualInfo* sgix_get_visual_from_fb_config(Display* display, GLXFBConfig config) {
  return LP_LOADER(glXGetVisualFromFBConfig)(display, config);
}

GLXFBConfig sgix_get_fb_config_from_visual(Display* display, XVisualInfo* visual) {
  int count = 0;
  const x11::Reply<GLXFBConfig> configs(LP_LOADER(glXGetFBConfigs)(display, visual->screen, &count));
  for (GLXFBConfig config : std::span(configs.get(), count)) {
    int id = None;
    sgix_get_fb_config_attrib(display, config, GLX_VISUAL_ID, &id);
    if (static_cast<VisualID>(id) == visual->visualid) return config;
  }
  return nullptr;
}

GLXContext sgix_create_context(Display* display, GLXFBConfig config, int type, GLXContext share, Bool direct) {
  return LP_LOADER(glXCreateNewContext)(display, config, type, share, direct);
}

GLXPixmap sgix_create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap) {
  return LP_LOADER(glXCreatePixmap)(display, config, pixmap, nullptr);
}

GLXPbuffer sgix_create_pbuffer(Display* display, GLXFBConfig config, unsigned width, unsigned height, int* list) {
  std::vector<int> attributes{GLX_PBUFFER_WIDTH, static_cast<int>(width), GLX_PBUFFER_HEIGHT, static_cast<int>(height)};
  for (; list != nullptr && *list != None; list += 2) attributes.insert(attributes.end(), list, list + 2);
  attributes.push_back(None);
  return LP_LOADER(glXCreatePbuffer)(display, config, attributes.data());
}

void sgix_destroy_pbuffer(Display* display, GLXPbuffer pbuffer) { LP_LOADER(glXDestroyPbuffer)(display, pbuffer); }

void sgix_query_pbuffer(Display* display, GLXPbuffer pbuffer, int name, unsigned* value) {
  LP_LOADER(glXQueryDrawable)(display, pbuffer, name, value);
}

void sgix_select_event(Display* display, GLXDrawable id, unsigned long mask) {
  LP_LOADER(glXSelectEvent)(display, id, mask);
}

void sgix_get_selected_event(Display* display, GLXDrawable id, unsigned long* mask) {
  LP_LOADER(glXGetSelectedEvent)(display, id, mask);
}

Bool sgi_make_current_read(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext context) {
  return LP_LOADER(glXMakeContextCurrent)(display, draw, read, context);
}

GLXDrawable sgi_get_current_read_drawable() { return LP_LOADER(glXGetCurrentReadDrawable)(); }

}  // namespace lp::platform::glx
