// glXUseXFont (GLX 1.4 section 3.3.11): the server draws each glyph, and ordinary GL calls make it a display list.

#include <algorithm>
#include <vector>

#include "platform/glx/objects.h"
#include "util/bits.h"

namespace lp::platform::glx {
namespace {

using x11::x;

#define LP_GL(name) reinterpret_cast<decltype(&::name)>(gl_function(#name))

/// Null for a character that the font lacks.
const XCharStruct* metrics_of(const XFontStruct& font, unsigned code) {
  const unsigned row = code >> 8;
  const unsigned column = code & 0xff;
  if (row < font.min_byte1 || row > font.max_byte1) return nullptr;
  if (column < font.min_char_or_byte2 || column > font.max_char_or_byte2) return nullptr;
  if (font.per_char == nullptr) return &font.max_bounds;
  const unsigned columns = font.max_char_or_byte2 - font.min_char_or_byte2 + 1;
  return &font.per_char[(row - font.min_byte1) * columns + column - font.min_char_or_byte2];
}

/// A pixmap of one bit a pixel that any glyph of a font fits in.
class GlyphCanvas {
 public:
  GlyphCanvas(Display* display, const XFontStruct& font)
      : display_(display),
        pixmap_(x.XCreatePixmap(display, DefaultRootWindow(display),
                                std::max(font.max_bounds.rbearing - font.min_bounds.lbearing, 1),
                                std::max(font.max_bounds.ascent + font.max_bounds.descent, 1), 1)),
        gc_(x.XCreateGC(display, pixmap_, 0, nullptr)) {
    x.XSetFont(display, gc_, font.fid);
  }
  GlyphCanvas(const GlyphCanvas&) = delete;
  GlyphCanvas& operator=(const GlyphCanvas&) = delete;
  ~GlyphCanvas() {
    x.XFreeGC(display_, gc_);
    x.XFreePixmap(display_, pixmap_);
  }

  /// As glBitmap reads it by default: the bottom row first, the highest bit first, and rows padded to four bytes.
  std::vector<GLubyte> draw(unsigned code, const XCharStruct& metrics, int width, int height) const {
    const int stride = divide_up(width, 32) * 4;
    std::vector<GLubyte> bits(static_cast<size_t>(stride) * height);
    if (bits.empty()) return bits;
    const XChar2b character{static_cast<unsigned char>(code >> 8), static_cast<unsigned char>(code)};
    x.XSetForeground(display_, gc_, 0);
    x.XFillRectangle(display_, pixmap_, gc_, 0, 0, width, height);
    x.XSetForeground(display_, gc_, 1);
    x.XDrawString16(display_, pixmap_, gc_, -metrics.lbearing, metrics.ascent, &character, 1);
    XImage* image = x.XGetImage(display_, pixmap_, 0, 0, width, height, 1, XYPixmap);
    if (image == nullptr) return bits;
    for (int row = 0; row < height; ++row) {
      for (int column = 0; column < width; ++column) {
        if (XGetPixel(image, column, height - 1 - row) != 0) bits[row * stride + column / 8] |= 0x80 >> (column % 8);
      }
    }
    XDestroyImage(image);
    return bits;
  }

 private:
  Display* display_;
  Pixmap pixmap_;
  GC gc_;
};

void reset_unpacking() {
  for (const GLenum name : {GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    LP_GL(glPixelStorei)(name, 0);
  }
  LP_GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 4);
  reinterpret_cast<PFNGLBINDBUFFERPROC>(gl_function("glBindBuffer"))(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace

void use_x_font(Font id, int first, int count, int list_base) {
  Display* display = current_display();
  if (display == nullptr) return;
  GLint open_list = 0;
  LP_GL(glGetIntegerv)(GL_LIST_INDEX, &open_list);
  if (open_list != 0) return raise(display, X_GLXUseXFont, glx_error(GLXBadContextState));
  XFontStruct* font = x.XQueryFont(display, id);
  if (font == nullptr) return raise(display, X_GLXUseXFont, {BadFont}, id);
  const GlyphCanvas canvas(display, *font);
  LP_GL(glPushClientAttrib)(GL_CLIENT_PIXEL_STORE_BIT);
  reset_unpacking();
  for (int i = 0; i < count; ++i) {
    LP_GL(glNewList)(list_base + i, GL_COMPILE);
    if (const XCharStruct* metrics = metrics_of(*font, first + i)) {
      const int width = std::max(metrics->rbearing - metrics->lbearing, 0);
      const int height = std::max(metrics->ascent + metrics->descent, 0);
      const std::vector<GLubyte> bits = canvas.draw(first + i, *metrics, width, height);
      LP_GL(glBitmap)(width, height, -metrics->lbearing, metrics->descent, metrics->width, 0, bits.data());
    }
    LP_GL(glEndList)();
  }
  LP_GL(glPopClientAttrib)();
  Context::current()->flush();
  x.XFreeFontInfo(nullptr, font, 1);
}

}  // namespace lp::platform::glx
