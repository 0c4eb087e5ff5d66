// Views, copies and clears of images, image units, and direct state access to textures and framebuffers.

#include <array>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "images.h"

namespace lp::test {
namespace {

using Words = std::vector<uint32_t>;

struct Images : CoreTest {
  static GLuint create(GLenum target, GLenum format, int length, int layers = 1, int levels = 1) {
    GLuint texture = 0;
    glCreateTextures(target, 1, &texture);
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) {
      glTextureStorage2D(texture, levels, format, length, length);
    } else {
      glTextureStorage3D(texture, levels, format, length, length, layers);
    }
    return texture;
  }
  static GLuint view_of(GLuint original, GLenum target, GLenum format, GLuint level, GLuint layer, GLuint layers) {
    GLuint view = 0;
    glGenTextures(1, &view);
    glTextureView(view, target, original, format, level, 100, layer, layers);
    return view;
  }
  static Words words(GLuint texture, size_t count, GLenum format, GLenum type, int level = 0) {
    Words result(count);
    glGetTextureImage(texture, level, format, type, static_cast<GLsizei>(4 * count), result.data());
    return result;
  }
  static Words counting(size_t count) {
    Words result(count);
    std::iota(result.begin(), result.end(), 1);
    return result;
  }
  static void show(const std::string& sampler, const std::string& lookup) {
    use_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                "#version 330\nuniform " + sampler + " s; out vec4 color; void main() { color = " + lookup + "; }");
    draw_rect();
  }
  static GLint format_value(GLenum target, GLenum format, GLenum pname) {
    GLint value = -1;
    glGetInternalformativ(target, format, pname, 1, &value);
    return value;
  }
};
using EsImages = EsTest;

TEST_F(Images, DirectAccessSeesACubeAsSixLayers) {
  const GLuint cube = create(GL_TEXTURE_CUBE_MAP, GL_R32UI, 1);
  glTextureSubImage3D(cube, 0, 0, 0, 2, 1, 1, 3, GL_RED_INTEGER, GL_UNSIGNED_INT, counting(3).data());
  EXPECT_EQ(words(cube, 6, GL_RED_INTEGER, GL_UNSIGNED_INT), (Words{0, 0, 1, 2, 3, 0}));
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_CUBE_MAP), 0);
  glTextureSubImage2D(cube, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, counting(1).data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glTexSubImage3D(GL_TEXTURE_CUBE_MAP, 0, 0, 0, 0, 1, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, counting(1).data());
  EXPECT_GL_ERROR(GL_INVALID_ENUM);
}

TEST_F(Images, WrongCallsGetTheErrorsOfTheCoreProfile) {
  constexpr GLenum rectangle = GL_TEXTURE_RECTANGLE, rgtc = GL_COMPRESSED_RED_RGTC1;
  struct Case {
    GLenum error;
    void (*call)();
  };
  const Case cases[] = {
      {GL_INVALID_OPERATION, [] { glTexStorage2D(rectangle, 1, rgtc, 4, 4); }},
      {GL_INVALID_OPERATION, [] { glTexImage2D(GL_TEXTURE_1D_ARRAY, 0, rgtc, 4, 4, 0, GL_RED, GL_BYTE, nullptr); }},
      {GL_INVALID_ENUM, [] { glCompressedTexImage2D(rectangle, 0, rgtc, 4, 4, 0, 8, nullptr); }},
      {GL_INVALID_ENUM, [] { glCompressedTexSubImage2D(rectangle, 0, 0, 0, 4, 4, rgtc, 8, nullptr); }},
      {GL_INVALID_OPERATION, [] { glTexImage2D(rectangle, 0, GL_R8I, 1, 1, 0, GL_RED_INTEGER, GL_FLOAT, nullptr); }},
      {GL_INVALID_VALUE, [] { glReadnPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, -1, nullptr); }},
      {GL_INVALID_VALUE, [] { glGetnTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, -1, nullptr); }},
  };
  make_texture(rectangle);
  for (const Case& row : cases) {
    row.call();
    EXPECT_GL_ERROR(row.error) << &row - cases;
  }
}

TEST_F(Images, AFetchDecodesSrgbThatOtherLookupsSkip) {
  const GLuint texture = create(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, 1);
  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, Pixel{128, 0, 0, 255}.data());
  glTextureParameteri(texture, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
  glBindTextureUnit(0, texture);
  show("sampler2D", "texture(s, vec2(0.5))");
  EXPECT_EQ(read_pixel(0, 0)[0], 128);
  show("sampler2D", "texelFetch(s, ivec2(0), 0)");
  EXPECT_EQ(read_pixel(0, 0)[0], 55);
}

TEST_F(Images, ARectangleIsIncompleteUnderASamplerThatRepeats) {
  make_texture(GL_TEXTURE_RECTANGLE);
  glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, green_pixel.data());
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glBindSampler(0, sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    glSamplerParameteri(sampler, wrap, GL_CLAMP_TO_EDGE);
    show("sampler2DRect", "texture(s, vec2(0.5))");
    EXPECT_TRUE(pixel_is(0, 0, wrap == GL_TEXTURE_WRAP_T ? green : black));
  }
}

TEST_F(Images, ALaterLevelIsDrawnToInAChainOfOneEffectiveFormat) {
  make_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_texture(), 1);
  glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  for (const GLint format : {GL_RGB, GL_RGBA}) {
    glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, format == GL_RGBA);
  }
}

TEST_F(Images, StencilAloneIsCopiedFromTheFramebuffer) {
  const GLuint texture = make_texture();
  glClearStencil(7);
  glClear(GL_STENCIL_BUFFER_BIT);
  glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_STENCIL_INDEX8, 0, 0, 2, 1, 0);
  EXPECT_EQ(words(texture, 2, GL_STENCIL_INDEX, GL_UNSIGNED_INT), Words(2, 7));
}

TEST_F(Images, FloatsAreReadAsSignedFractionsFromZeroUp) {
  make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_R32F, 1);
  clear_to({-1, 0, 0, 0});
  EXPECT_EQ(read_value<int8_t>(0, 0, GL_RED, GL_BYTE), 0);
  EXPECT_EQ(read_value<float>(0, 0, GL_RED, GL_FLOAT), -1);
}

TEST_F(Images, ACubeArrayHasWholeCubes) {
  create(GL_TEXTURE_CUBE_MAP_ARRAY, GL_RGBA8, 2, 7);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
}

TEST_F(Images, AViewOfAViewSharesTheLevelAndLayersThatItNames) {
  const GLuint array = create(GL_TEXTURE_2D_ARRAY, GL_R32UI, 2, 8, 2);
  const GLuint cube = view_of(array, GL_TEXTURE_CUBE_MAP, GL_RGBA8, 1, 1, 6);
  const GLuint face = view_of(cube, GL_TEXTURE_2D, GL_RG16UI, 0, 2, 1);
  const std::array<uint16_t, 2> pair{1, 2};
  glTextureSubImage2D(face, 0, 0, 0, 1, 1, GL_RG_INTEGER, GL_UNSIGNED_SHORT, pair.data());
  EXPECT_EQ(words(array, 8, GL_RED_INTEGER, GL_UNSIGNED_INT, 1), (Words{0, 0, 0, 0x20001, 0, 0, 0, 0}));
  EXPECT_EQ(words(cube, 6, GL_RGBA, GL_UNSIGNED_BYTE), (Words{0, 0, 0x20001, 0, 0, 0}));
  GLint first_layer = 0;
  glGetTextureParameteriv(face, GL_TEXTURE_VIEW_MIN_LAYER, &first_layer);
  EXPECT_EQ(first_layer, 3);
  view_of(array, GL_TEXTURE_2D, GL_RGB8, 0, 0, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Images, ViewsDecodeSharedBlocksEachInItsOwnWay) {
  const GLuint original = create(GL_TEXTURE_2D, GL_COMPRESSED_RED_RGTC1, 4);
  const auto fill = [&](uint8_t value) {
    const std::array<uint8_t, 8> block{value, value};
    glCompressedTextureSubImage2D(original, 0, 0, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, block.data());
  };
  fill(0xF0);
  const GLuint view = view_of(original, GL_TEXTURE_2D, GL_COMPRESSED_SIGNED_RED_RGTC1, 0, 0, 1);
  EXPECT_EQ(words(view, 4, GL_RED, GL_BYTE), Words(4, 0xF0F0F0F0));
  fill(0xE0);
  EXPECT_EQ(words(view, 4, GL_RED, GL_BYTE), Words(4, 0xE0E0E0E0));
  EXPECT_EQ(words(original, 4, GL_RED, GL_UNSIGNED_BYTE), Words(4, 0xE0E0E0E0));
}

TEST_F(Images, CopiesKeepBitsBetweenTexelsAndBlocks) {
  const GLuint plain = create(GL_TEXTURE_2D, GL_RG32UI, 2);
  const GLuint compressed = create(GL_TEXTURE_2D, GL_COMPRESSED_RED_RGTC1, 6);
  const GLuint halves = create(GL_TEXTURE_2D, GL_RGBA16F, 2);
  const GLuint last = create(GL_TEXTURE_2D, GL_RG32I, 2);
  const Words given{0x7C01FFFF, 2, 3, 4, 5, 6, 7, 8};
  glTextureSubImage2D(plain, 0, 0, 0, 2, 2, GL_RG_INTEGER, GL_UNSIGNED_INT, given.data());
  const auto copy = [](GLuint from, GLuint to, int length, int x = 0) {
    glCopyImageSubData(from, GL_TEXTURE_2D, 0, x, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0, length, length, 1);
  };
  copy(plain, compressed, 2);
  copy(compressed, halves, 6);
  copy(halves, last, 2);
  EXPECT_EQ(words(last, 8, GL_RG_INTEGER, GL_INT), given);
  copy(compressed, halves, 4, 1);
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  copy(plain, create(GL_TEXTURE_2D, GL_RGBA8, 2), 2);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Images, ClearsFillJustTheirRegion) {
  const GLuint texture = create(GL_TEXTURE_2D_ARRAY, GL_DEPTH24_STENCIL8, 2, 2);
  const uint32_t value = 0x12345678;
  glClearTexImage(texture, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &value);
  glClearTexSubImage(texture, 0, 1, 0, 1, 1, 2, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, nullptr);
  EXPECT_EQ(words(texture, 8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8),
            (Words{value, value, value, value, value, 0, value, 0}));
  glClearTexImage(texture, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, &value);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Images, ThePixelStoreCountsBlocksOnceItKnowsTheirSize) {
  const GLuint texture = create(GL_TEXTURE_2D, GL_COMPRESSED_RED_RGTC1, 8);
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 8);
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 12);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 4);
  glCompressedTextureSubImage2D(texture, 0, 0, 0, 8, 8, GL_COMPRESSED_RED_RGTC1, 32, counting(12).data());
  Words blocks(8);
  glGetCompressedTextureImage(texture, 0, 32, blocks.data());
  EXPECT_EQ(blocks, (Words{3, 4, 5, 6, 9, 10, 11, 12}));
  glGetCompressedTextureImage(texture, 0, 31, blocks.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
}

TEST_F(Images, BindingSeveralSkipsOnlyTheBadOnes) {
  const std::array<GLuint, 3> names{create(GL_TEXTURE_2D, GL_RG16F, 1), create(GL_TEXTURE_2D, GL_RGB8, 1),
                                    create(GL_TEXTURE_3D, GL_R8I, 1)};
  glBindImageTextures(1, 3, names.data());
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glDeleteTextures(1, names.data());
  std::array<GLint, 4> formats{};
  for (GLuint unit = 0; unit < 4; ++unit) glGetIntegeri_v(GL_IMAGE_BINDING_FORMAT, unit, &formats[unit]);
  EXPECT_EQ(formats, (std::array<GLint, 4>{GL_R8, GL_R8, GL_R8, GL_R8I}));
}

TEST_F(Images, ShadersStoreToOneLayerAndNotThroughAnUnfitUnit) {
  const GLuint texture = create(GL_TEXTURE_2D_ARRAY, GL_RGBA8, 1, 3);
  glUseProgram(link_program({{GL_COMPUTE_SHADER, R"(#version 430
    layout(local_size_x = 1) in;
    layout(binding = 0) writeonly uniform uimage2D images[3];
    void main() { for (int i = 0; i < 3; ++i) imageStore(images[i], ivec2(0), uvec4(7)); })"}}));
  glBindImageTexture(0, texture, 0, GL_FALSE, 1, GL_WRITE_ONLY, GL_R32UI);
  glBindImageTexture(1, texture, 0, GL_FALSE, 2, GL_WRITE_ONLY, GL_R16UI);
  glBindImageTexture(2, texture, 0, GL_FALSE, 3, GL_WRITE_ONLY, GL_R32UI);
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  EXPECT_EQ(words(texture, 3, GL_RGBA, GL_UNSIGNED_BYTE), (Words{0, 7, 0}));
}

TEST_F(Images, FormatQueriesFollowTheTables) {
  EXPECT_EQ(format_value(GL_TEXTURE_2D, GL_RGB16F, GL_VIEW_COMPATIBILITY_CLASS), GL_VIEW_CLASS_48_BITS);
  EXPECT_EQ(format_value(GL_TEXTURE_2D, GL_RGB12, GL_VIEW_COMPATIBILITY_CLASS), GL_NONE);
  EXPECT_EQ(format_value(GL_TEXTURE_2D, GL_RG32I, GL_IMAGE_COMPATIBILITY_CLASS), GL_IMAGE_CLASS_2_X_32);
  EXPECT_EQ(format_value(GL_TEXTURE_2D, GL_RGBA8_SNORM, GL_IMAGE_COMPATIBILITY_CLASS), GL_IMAGE_CLASS_4_X_8);
  EXPECT_EQ(format_value(GL_TEXTURE_2D, GL_RGB10_A2UI, GL_IMAGE_PIXEL_TYPE), GL_UNSIGNED_INT_2_10_10_10_REV);
  EXPECT_EQ(format_value(GL_TEXTURE_3D, GL_COMPRESSED_RGBA_ASTC_8x5_KHR, GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT), 5);
  EXPECT_EQ(format_value(GL_TEXTURE_3D, GL_DEPTH_COMPONENT16, GL_MAX_WIDTH), 0);
  EXPECT_EQ(format_value(GL_TEXTURE_BUFFER, GL_RGB32F, GL_INTERNALFORMAT_SUPPORTED), GL_TRUE);
  EXPECT_EQ(format_value(GL_TEXTURE_2D, GL_RGBA8, GL_SAMPLES), -1);
  EXPECT_EQ(format_value(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES), get_integer(GL_MAX_SAMPLES));
}

TEST_F(Images, FramebuffersAreClearedAndBlittedWithoutBeingBound) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTextureLayer(framebuffer, GL_COLOR_ATTACHMENT0, create(GL_TEXTURE_CUBE_MAP, GL_RGBA8, 2), 0, 4);
  glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, green.data());
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 2, 2, 0, 0, size, size, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  EXPECT_TRUE(all_pixels_are(green));
}

TEST_F(Images, AFramebufferWithASizeNeedsNoAttachments) {
  make_framebuffer();
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 5);
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GLenum{GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT});
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 3);
  use_program("#version 130\nin vec4 position; void main() { gl_Position = position; }",
              "#version 130\nvoid main() {}");
  GLuint query = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  draw_rect();
  glEndQuery(GL_SAMPLES_PASSED);
  GLuint passed = 0;
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
  EXPECT_EQ(passed, 15U);
}

TEST_F(Images, AResolveScalesOnlyWithItsOwnFilters) {
  const GLuint framebuffer = make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4, 4);
  clear_to(blue);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 4, 4, 0, 0, size, size, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 4, 4, 0, 0, size, size, GL_COLOR_BUFFER_BIT,
                         GL_SCALED_RESOLVE_NICEST_EXT);
  EXPECT_TRUE(all_pixels_are(blue));
}

TEST_F(EsImages, SignedFractionsAreReadBackWithTheirSign) {
  make_framebuffer();
  attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8_SNORM, 1);
  clear_to({-1, 1, 0, -1});
  EXPECT_EQ((read_value<std::array<int8_t, 4>>(0, 0, GL_RGBA, GL_BYTE)), (std::array<int8_t, 4>{-127, 127, 0, -127}));
}

TEST_F(EsImages, DepthIsReadAsTheTopOfAPackedWord) {
  glClearDepthf(1);
  glClear(GL_DEPTH_BUFFER_BIT);
  EXPECT_EQ(read_value<uint32_t>(0, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT_24_8) >> 8, 0xFFFFFFU);
}

TEST_F(EsImages, PixelsMayHaveBlueFirst) {
  make_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_texture(), 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_BGR, GL_UNSIGNED_BYTE, red_pixel.data());
  EXPECT_TRUE(pixel_is(0, 0, blue));
}

TEST_F(EsImages, OnlyImmutableTexturesBecomeImages) {
  const GLuint texture = make_texture();
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  EXPECT_GL_ERROR(GL_NO_ERROR);
}

struct Es1Images : GlTest {
  Es1Images() : GlTest({Profile::es, 11}) {}
};

TEST_F(Es1Images, PalettesColourEveryLevelThatFollowsThem) {
  constexpr GLenum palette4_rgba8 = 0x8B91;
  std::array<Pixel, 17> data{red_pixel, green_pixel, blue_pixel, white_pixel};
  data[16] = {0x01, 0x23, 0x20};
  make_texture();
  glCompressedTexImage2D(GL_TEXTURE_2D, -1, palette4_rgba8, 2, 2, 0, 66, data.data());
  EXPECT_GL_ERROR(GL_INVALID_VALUE);
  glCompressedTexImage2D(GL_TEXTURE_2D, -1, palette4_rgba8, 2, 2, 0, 67, data.data());
  glEnable(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  const std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
  const std::array<float, 6> places{0, 0, 2, 0, 0, 2};
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_TEXTURE_COORD_ARRAY);
  glVertexPointer(2, GL_FLOAT, 0, corners.data());
  glTexCoordPointer(2, GL_FLOAT, 0, places.data());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_TRUE(pixel_is(size - 1, 0, green));
  EXPECT_TRUE(pixel_is(0, size - 1, blue));
}

}  // namespace
}  // namespace lp::test
