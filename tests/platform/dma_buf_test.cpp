// Anonymous files stand in for dma-bufs: the driver only maps them. The kmscube check imports real ones.
#include <drm_fourcc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "platform/egl_support.h"

namespace lp::test {
namespace {

constexpr GLenum texture_external = 0x8D65;
using Bytes = std::vector<uint8_t>;
using AttributeMap = std::map<EGLAttrib, EGLAttrib>;

class DmaBuf : public EsTest {
 protected:
  void SetUp() override {
    use_program(
        "attribute vec4 position; varying vec2 at; void main() { gl_Position = position; at = position.xy * .5 + .5; }",
        "#extension GL_OES_EGL_image_external : require\n"
        "uniform samplerExternalOES image; varying highp vec2 at; void main() { gl_FragColor = texture2D(image, at); "
        "}");
    glTexParameteri(texture_external, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }

  void TearDown() override {
    close(file);
    EsTest::TearDown();
  }

  void fill(const Bytes& bytes) const { ASSERT_EQ(pwrite(file, bytes.data(), bytes.size(), 0), std::ssize(bytes)); }

  /// Each plane is an offset and a pitch.
  AttributeMap describe(uint32_t fourcc, int width, int height, const std::vector<std::array<int, 2>>& planes) const {
    AttributeMap attributes{{EGL_LINUX_DRM_FOURCC_EXT, fourcc}, {EGL_WIDTH, width}, {EGL_HEIGHT, height}};
    EGLAttrib name = EGL_DMA_BUF_PLANE0_FD_EXT;
    for (const auto& [offset, pitch] : planes) {
      for (const int value : {file, offset, pitch}) attributes[name++] = value;
    }
    return attributes;
  }

  static EGLImage import(const AttributeMap& attributes, AttributeMap changes = {}) {
    changes.insert(attributes.begin(), attributes.end());
    std::vector<EGLAttrib> list;
    for (const auto& [name, value] : changes) list.insert(list.end(), {name, value});
    list.push_back(EGL_NONE);
    return eglCreateImage(display(), EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, nullptr, list.data());
  }

  static void draw(EGLImage image) {
    ASSERT_NE(image, EGL_NO_IMAGE);
    EGL_FUNCTION(glEGLImageTargetTexture2DOES)(texture_external, image);
    eglDestroyImage(display(), image);
    draw_rect();
  }

  int file = memfd_create("image", MFD_CLOEXEC);
};

TEST_F(DmaBuf, RowsAreFoundByOffsetAndPitch) {
  fill({9, 9, 9, 9, 0, 0, 255, 0, 9, 9, 9, 9, 255, 0, 0, 0});
  draw(import(describe(DRM_FORMAT_XRGB8888, 1, 2, {{4, 8}})));
  EXPECT_TRUE(pixel_is(0, 0, red));
  EXPECT_TRUE(pixel_is(0, size - 1, blue));
}

TEST_F(DmaBuf, BindingTheTextureAgainShowsNewContents) {
  fill({255, 0, 0, 255});
  glBindTexture(texture_external, 1);
  draw(import(describe(DRM_FORMAT_ABGR8888, 1, 1, {{0, 4}})));
  EXPECT_TRUE(all_pixels_are(red));
  fill({0, 255, 0, 255});
  glBindTexture(texture_external, 1);
  draw_rect();
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(DmaBuf, WhatIsDrawnReachesTheFileAtAFlush) {
  fill(Bytes(8, 7));
  bind_framebuffer_to(import(describe(DRM_FORMAT_ARGB8888, 1, 1, {{0, 4}})));
  clear_to(red);
  glFlush();
  Bytes bytes(8);
  ASSERT_EQ(pread(file, bytes.data(), bytes.size(), 0), 8);
  EXPECT_EQ(bytes, (Bytes{0, 0, 255, 255, 7, 7, 7, 7}));
}

TEST_F(DmaBuf, EachYuvLayoutHasItsOwnOrder) {
  // Red on the left and blue on the right, in the narrow range of BT.601.
  constexpr uint8_t y0 = 81, u0 = 90, v0 = 240, y1 = 41, u1 = 240, v1 = 110;
  struct Case {
    uint32_t fourcc;
    Bytes bytes;
    std::vector<std::array<int, 2>> planes;
  };
  const Case cases[] = {
      {DRM_FORMAT_NV12, {y0, y0, y1, y1, u0, v0, u1, v1}, {{0, 4}, {4, 4}}},
      {DRM_FORMAT_NV21, {y0, y0, y1, y1, v0, u0, v1, u1}, {{0, 4}, {4, 4}}},
      {DRM_FORMAT_YUV420, {y0, y0, y1, y1, u0, u1, v0, v1}, {{0, 4}, {4, 2}, {6, 2}}},
      {DRM_FORMAT_YVU420, {y0, y0, y1, y1, v0, v1, u0, u1}, {{0, 4}, {4, 2}, {6, 2}}},
      {DRM_FORMAT_YUYV, {y0, u0, y0, v0, y1, u1, y1, v1}, {{0, 8}}},
      {DRM_FORMAT_UYVY, {u0, y0, v0, y0, u1, y1, v1, y1}, {{0, 8}}},
      {DRM_FORMAT_AYUV, {v0, u0, y0, 255, v0, u0, y0, 255, v1, u1, y1, 255, v1, u1, y1, 255}, {{0, 16}}},
      {DRM_FORMAT_P010, {0, y0, 0, y0, 0, y1, 0, y1, 0, u0, 0, v0, 0, u1, 0, v1}, {{0, 8}, {8, 8}}},
      {DRM_FORMAT_Y210, {0, y0, 0, u0, 0, y0, 0, v0, 0, y1, 0, u1, 0, y1, 0, v1}, {{0, 16}}},
  };
  for (const Case& layout : cases) {
    SCOPED_TRACE(std::string(reinterpret_cast<const char*>(&layout.fourcc), 4));
    fill(layout.bytes);
    draw(import(describe(layout.fourcc, 4, 1, layout.planes)));
    EXPECT_TRUE(area_is(0, 0, size / 2, size, red));
    EXPECT_TRUE(area_is(size / 2, 0, size / 2, size, blue));
  }
}

TEST_F(DmaBuf, AnOddSizeHasAChromaSampleForItsLastRow) {
  fill({81, 81, 41, 90, 240, 240, 110});
  draw(import(describe(DRM_FORMAT_NV12, 1, 3, {{0, 1}, {3, 2}})));
  EXPECT_TRUE(pixel_is(0, size / 2, red));
  EXPECT_TRUE(pixel_is(0, size - 1, blue));
  EXPECT_EGL_FAILURE(import(describe(DRM_FORMAT_NV12, 1, 3, {{0, 1}, {4, 2}})), EGL_BAD_ACCESS);
}

TEST_F(DmaBuf, HintsChooseTheMatrixAndTheRange) {
  const AttributeMap pixel = describe(DRM_FORMAT_NV12, 1, 1, {{0, 1}, {1, 2}});
  fill({173, 42, 26});
  draw(import(pixel, {{EGL_YUV_COLOR_SPACE_HINT_EXT, EGL_ITU_REC709_EXT}}));
  EXPECT_TRUE(all_pixels_are(green));
  fill({150, 44, 21});
  draw(import(pixel, {{EGL_SAMPLE_RANGE_HINT_EXT, EGL_YUV_FULL_RANGE_EXT}}));
  EXPECT_TRUE(all_pixels_are(green, 2));
  EGL_FUNCTION(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, import(pixel));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(DmaBuf, EveryListedFormatCanBeSampled) {
  fill(Bytes(64, 0x3c));
  std::vector<EGLint> formats(200);
  EGLint count = 0;
  ASSERT_TRUE(EGL_FUNCTION(eglQueryDmaBufFormatsEXT)(display(), 200, formats.data(), &count));
  ASSERT_GT(count, 40);
  formats.resize(count);
  for (const EGLint fourcc : formats) {
    SCOPED_TRACE(std::string(reinterpret_cast<const char*>(&fourcc), 4));
    EGLImage image = EGL_NO_IMAGE;
    for (size_t planes = 1; planes <= 3 && image == EGL_NO_IMAGE; ++planes) {
      image = import(describe(fourcc, 2, 2, std::vector<std::array<int, 2>>(planes, {0, 32})));
    }
    draw(image);
    const Pixel pixel = read_pixel(0, 0);
    EXPECT_GT(pixel[0] + pixel[1], 50);
  }
}

TEST_F(DmaBuf, WrongDescriptionsAreRefused) {
  fill(Bytes(16));
  const AttributeMap good = describe(DRM_FORMAT_XRGB8888, 2, 2, {{0, 8}});
  int pipe_ends[2];
  ASSERT_EQ(pipe(pipe_ends), 0);
  close(pipe_ends[1]);
  const std::pair<AttributeMap, EGLint> cases[] = {
      {{{EGL_DMA_BUF_PLANE0_FD_EXT, -1}}, EGL_BAD_ACCESS},
      {{{EGL_DMA_BUF_PLANE0_FD_EXT, pipe_ends[0]}}, EGL_BAD_ACCESS},
      {{{EGL_DMA_BUF_PLANE0_FD_EXT, pipe_ends[1]}}, EGL_BAD_ACCESS},
      {{{EGL_DMA_BUF_PLANE0_OFFSET_EXT, 1}}, EGL_BAD_ACCESS},
      {{{EGL_DMA_BUF_PLANE0_OFFSET_EXT, -1}}, EGL_BAD_ACCESS},
      {{{EGL_DMA_BUF_PLANE0_PITCH_EXT, 7}}, EGL_BAD_ACCESS},
      {{{EGL_DMA_BUF_PLANE0_PITCH_EXT, INT32_MAX}}, EGL_BAD_ACCESS},
      {{{EGL_WIDTH, 0}}, EGL_BAD_PARAMETER},
      {{{EGL_HEIGHT, INT32_MAX}}, EGL_BAD_PARAMETER},
      {{{EGL_LINUX_DRM_FOURCC_EXT, DRM_FORMAT_C8}}, EGL_BAD_MATCH},
      {{{EGL_LINUX_DRM_FOURCC_EXT, DRM_FORMAT_NV12}}, EGL_BAD_PARAMETER},
      {{{EGL_DMA_BUF_PLANE1_PITCH_EXT, 8}}, EGL_BAD_ATTRIBUTE},
      {{{EGL_SAMPLE_RANGE_HINT_EXT, 0}}, EGL_BAD_ATTRIBUTE},
      {{{EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, 0}}, EGL_BAD_PARAMETER},
      {{{EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, 1}, {EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT, 1 << 24}}, EGL_BAD_MATCH},
  };
  for (const auto& [changes, error] : cases) EXPECT_EGL_FAILURE(import(good, changes), error) << changes.begin()->first;
  close(pipe_ends[0]);
  EXPECT_TRUE(eglDestroyImage(display(), import(good)));
}

TEST_F(DmaBuf, AFileThatIsCutShortIsLeftAlone) {
  fill({255, 0, 0, 255});
  bind_framebuffer_to(import(describe(DRM_FORMAT_ABGR8888, 1, 1, {{0, 4}})));
  ASSERT_EQ(ftruncate(file, 0), 0);
  clear_to(green);
  glFinish();
  EXPECT_TRUE(pixel_is(0, 0, green));
}

}  // namespace
}  // namespace lp::test
