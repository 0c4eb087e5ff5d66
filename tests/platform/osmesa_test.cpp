// It is built against the system's header and library, and finds lanepipe's through lanepipe-run.
#include <GL/osmesa.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <thread>
#include <vector>

namespace {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint32_t>;
constexpr uint32_t red = 0xff0000ff, green = 0xff00ff00;

class OsMesa : public testing::Test {
 protected:
  void TearDown() override { OSMesaDestroyContext(context); }

  void bind(void* pixels, GLsizei width, GLsizei height, GLenum type = GL_UNSIGNED_BYTE) const {
    ASSERT_TRUE(OSMesaMakeCurrent(context, pixels, type, width, height));
    ASSERT_TRUE(std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("lanepipe"));
    glViewport(0, 0, width, height);
  }

  static void clear_to(float r, float g, float b) {
    glClearColor(r, g, b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  }

  static void draw_green_over_red() {
    clear_to(1, 0, 0);
    glColor3f(0, 1, 0);
    glRectf(-1, 0, 1, 1);
    glFinish();
  }

  OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, nullptr);
};

TEST_F(OsMesa, RowsFollowThePixelStore) {
  Words pixels(4);
  bind(pixels.data(), 1, 2);
  draw_green_over_red();
  EXPECT_EQ(pixels, (Words{red, green, 0, 0}));
  pixels[1] = 0;
  OSMesaPixelStore(OSMESA_Y_UP, 0);
  OSMesaPixelStore(OSMESA_ROW_LENGTH, 2);
  draw_green_over_red();
  EXPECT_EQ(pixels, (Words{green, 0, red, 0}));
}

TEST_F(OsMesa, EachFormatHasItsOrder) {
  const std::pair<GLenum, Bytes> cases[] = {{OSMESA_BGRA, {0, 51, 255, 255}},
                                            {OSMESA_ARGB, {255, 255, 51, 0}},
                                            {OSMESA_RGB, {255, 51, 0, 7}},
                                            {OSMESA_BGR, {0, 51, 255, 7}},
                                            {OSMESA_RGB_565, {0xa0, 0xf9, 7, 7}}};
  for (const auto& [format, expected] : cases) {
    OSMesaDestroyContext(context);
    context = OSMesaCreateContextExt(format, 0, 0, 0, nullptr);
    Bytes pixel(4, 7);
    bind(pixel.data(), 1, 1, format == OSMESA_RGB_565 ? GL_UNSIGNED_SHORT_5_6_5 : GL_UNSIGNED_BYTE);
    clear_to(1, 0.2F, 0);
    glFlush();
    EXPECT_EQ(pixel, expected) << format;
  }
}

TEST_F(OsMesa, WideTypesKeepTheirPrecision) {
  std::array<float, 4> floats{};
  bind(floats.data(), 1, 1, GL_FLOAT);
  clear_to(0.123F, 2, 0);
  glFlush();
  EXPECT_EQ(floats, (std::array<float, 4>{0.123F, 2, 0, 1}));
  std::array<uint16_t, 4> shorts{};
  bind(shorts.data(), 1, 1, GL_UNSIGNED_SHORT);
  clear_to(0.25F, 2, 0);
  glFlush();
  EXPECT_EQ(shorts, (std::array<uint16_t, 4>{16384, 65535, 0, 65535}));
}

TEST_F(OsMesa, MemoryThatWasReplacedIsNeverTouched) {
  for (const GLenum type : {GL_FLOAT, GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE}) {
    bind(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 8, 8, type);
    clear_to(0, 0, 1);
    Words pixels(2);
    bind(pixels.data(), 1, 2);
    draw_green_over_red();
    EXPECT_EQ(pixels, (Words{red, green}));
  }
  // Nor is memory that is freed just before its context is destroyed.
  bind(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 8, 8);
  clear_to(0, 0, 1);
}

TEST_F(OsMesa, TheDepthBufferFollowsEachFlush) {
  Words pixels(2);
  bind(pixels.data(), 1, 2);
  glEnable(GL_DEPTH_TEST);
  clear_to(0, 0, 0);
  GLint width = 0, height = 0, bytes = 0;
  void* values = nullptr;
  ASSERT_TRUE(OSMesaGetDepthBuffer(context, &width, &height, &bytes, &values));
  EXPECT_EQ((std::array{width, height, bytes}), (std::array{1, 2, 4}));
  const auto* depths = static_cast<const uint32_t*>(values);
  EXPECT_EQ(depths[1], 0xffffffU);
  draw_green_over_red();
  EXPECT_EQ(depths[0], 0xffffffU);
  EXPECT_NEAR(depths[1], 0x800000, 1);
}

TEST_F(OsMesa, AContextMovesBetweenThreadsWithoutBeingReleased) {
  Words pixels(2);
  bind(pixels.data(), 1, 2);
  std::thread([&] {
    bind(pixels.data(), 1, 2);
    draw_green_over_red();
  }).join();
  EXPECT_EQ(pixels, (Words{red, green}));
  bind(pixels.data(), 1, 2);
  clear_to(0, 1, 0);
  glFlush();
  EXPECT_EQ(pixels, (Words{green, green}));
  std::thread([&] { OSMesaDestroyContext(context); }).join();
  EXPECT_TRUE(OSMesaMakeCurrent(nullptr, nullptr, 0, 0, 0));
  EXPECT_EQ(OSMesaGetCurrentContext(), nullptr);
}

// The C library gives a new thread the memory of one that has ended.
TEST_F(OsMesa, ShortLivedThreadsTakeTurns) {
  for (int turn = 0; turn < 3; ++turn) {
    Words pixels(2);
    std::thread([&] {
      bind(pixels.data(), 1, 2);
      draw_green_over_red();
    }).join();
    EXPECT_EQ(pixels, (Words{red, green}));
  }
}

TEST_F(OsMesa, AThreadThatEndsLeavesItsBufferAlone) {
  Words pixels(2);
  std::thread([&] {
    bind(pixels.data(), 1, 2);
    clear_to(1, 0, 0);
  }).join();
  EXPECT_EQ(pixels, Words(2));
}

TEST_F(OsMesa, AttributesChooseTheProfile) {
  OSMesaDestroyContext(context);
  const int core[] = {OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 4, OSMESA_DEPTH_BITS, 32, 0};
  context = OSMesaCreateContextAttribs(core, nullptr);
  uint32_t pixel = 0;
  bind(&pixel, 1, 1);
  GLint profile = 0;
  reinterpret_cast<decltype(&glGetIntegerv)>(OSMesaGetProcAddress("glGetIntegerv"))(GL_CONTEXT_PROFILE_MASK, &profile);
  EXPECT_EQ(profile, GL_CONTEXT_CORE_PROFILE_BIT);
}

TEST_F(OsMesa, WrongArgumentsAreRefused) {
  const int future[] = {OSMESA_CONTEXT_MAJOR_VERSION, 9, 0};
  EXPECT_EQ(OSMesaCreateContextAttribs(future, nullptr), nullptr);
  EXPECT_EQ(OSMesaCreateContext(OSMESA_COLOR_INDEX, nullptr), nullptr);
  uint32_t pixel = 0;
  EXPECT_FALSE(OSMesaMakeCurrent(context, nullptr, GL_UNSIGNED_BYTE, 1, 1));
  EXPECT_FALSE(OSMesaMakeCurrent(context, &pixel, GL_INT, 1, 1));
  EXPECT_FALSE(OSMesaMakeCurrent(context, &pixel, GL_UNSIGNED_BYTE, 0, 1));
  EXPECT_FALSE(OSMesaMakeCurrent(context, &pixel, GL_UNSIGNED_BYTE, 1, 1 << 20));
  EXPECT_EQ(OSMesaGetProcAddress("eglGetError"), nullptr);
}

}  // namespace
