// What the driver does when the system refuses memory, threads or executable pages. This program stands in for the C
// library's functions that give them, and makes each trial in a new process, so that first uses fail too.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>
#include <span>
#include <string_view>

#include "support/gl_test.h"

namespace {

std::atomic<long> allocations = 0;
std::atomic<long> failing_allocation = -1;
bool threads_fail = false;
bool code_is_forbidden = false;
/// Where the driver's core library lies. The allocations of this program and of the loaders never fail.
uintptr_t driver_start = 0;
uintptr_t driver_end = 0;

bool fails(void* caller) {
  const auto address = reinterpret_cast<uintptr_t>(caller);
  if (address < driver_start || address >= driver_end || allocations++ != failing_allocation) return false;
  errno = ENOMEM;
  return true;
}

}  // namespace

extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_memalign(size_t, size_t);

#define LP_EXPORT [[gnu::visibility("default")]]
LP_EXPORT void* malloc(size_t size) noexcept {
  return fails(__builtin_return_address(0)) ? nullptr : __libc_malloc(size);
}
LP_EXPORT void* calloc(size_t count, size_t size) noexcept {
  return fails(__builtin_return_address(0)) ? nullptr : __libc_calloc(count, size);
}
LP_EXPORT void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return fails(__builtin_return_address(0)) ? nullptr : __libc_memalign(alignment, size);
}
// Meson builds with 64-bit file offsets, under which mmap has this name.
LP_EXPORT void* mmap64(void* at, size_t size, int protection, int flags, int file, off64_t offset) noexcept {
  if (fails(__builtin_return_address(0))) return MAP_FAILED;
  return reinterpret_cast<void*>(syscall(SYS_mmap, at, size, protection, flags, file, offset));
}
LP_EXPORT int mprotect(void* at, size_t size, int protection) noexcept {
  return code_is_forbidden && (protection & PROT_EXEC) ? -1
                                                       : static_cast<int>(syscall(SYS_mprotect, at, size, protection));
}
LP_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                             void* data) noexcept {
  const auto real = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return threads_fail ? EAGAIN : real(thread, attributes, run, data);
}
}

namespace lp::test {
namespace {

constexpr int side = 96;
using Picture = std::array<Pixel, size_t{side} * side>;

void find_driver() {
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void*) {
        if (!std::string_view(library->dlpi_name).ends_with("/liblanepipe.so.0")) return 0;
        driver_start = library->dlpi_addr;
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          driver_end = std::max(driver_end, driver_start + segment.p_vaddr + segment.p_memsz);
        }
        return 1;
      },
      nullptr);
}

void attach(GLuint program, GLenum stage, const char* source) {
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

// A workload checks nothing, and goes on whatever fails.

/// A little of everything up to OpenGL 3.3.
class Classic {
 public:
  Classic() {
    program_ = glCreateProgram();
    attach(program_, GL_VERTEX_SHADER, R"(#version 150 compatibility
      out vec2 place;
      void main() { place = gl_Vertex.xy; gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; })");
    attach(program_, GL_FRAGMENT_SHADER, R"(#version 150
      #define TWICE(x) (2.0 * (x))
      uniform sampler2D image;
      uniform Block { vec4 tint; };
      in vec2 place;
      out vec4 color;
      void main() { color = tint; for (float x = place.x; x < 1.0; x += 0.7) color += texture(image, TWICE(place)) / 4.0; })");
    glLinkProgram(program_);

    glGenBuffers(2, buffers_.data());
    std::array<float, 3 * 3 * 200> corners{};
    std::minstd_rand random;
    for (float& coordinate : corners) coordinate = static_cast<float>(random() % 300) / 128 - 1.2F;
    glBindBuffer(GL_ARRAY_BUFFER, buffers_[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners.data(), GL_STATIC_DRAW);
    glVertexPointer(3, GL_FLOAT, 0, nullptr);
    glEnableClientState(GL_VERTEX_ARRAY);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers_[1]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(Color), nullptr, GL_DYNAMIC_DRAW);

    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 16, 16, 0, GL_RGBA, GL_UNSIGNED_BYTE, corners.data());
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);

    list_ = glGenLists(1);
    glNewList(list_, GL_COMPILE);
    glColor3f(1, 1, 0);
    glRectf(-0.5F, -0.5F, 0.2F, 0.7F);
    glEndList();
  }

  Picture draw() const {
    glUseProgram(0);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, 16, 16);
    clear_to(blue);
    glCallList(list_);
    glGenerateMipmap(GL_TEXTURE_2D);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, side, side);
    clear_to(red);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(program_);
    for (int part = 0; part < 3; ++part) {
      const Color tint{0.2F * static_cast<float>(part), 0, 0, 1};
      glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof tint, tint.data());
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, part == 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST);
      glDrawArrays(GL_TRIANGLES, 270 * part, part == 2 ? 60 : 270);
    }
    glDisable(GL_DEPTH_TEST);
    glUseProgram(0);
    glBegin(GL_LINES);
    glColor3f(0, 1, 0);
    glVertex2f(-2, -1);
    glVertex2f(1, 1);
    glEnd();
    Picture picture{};
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, picture.data());
    return picture;
  }

 private:
  GLuint program_ = 0;
  std::array<GLuint, 2> buffers_{};
  GLuint texture_ = 0;
  GLuint framebuffer_ = 0;
  GLuint list_ = 0;
};

/// A compute shader fills a storage buffer and an image. Patches are drawn from those, and count their fragments.
class Modern {
 public:
  Modern() {
    attach(compute_, GL_COMPUTE_SHADER, R"(#version 460
      layout(local_size_x = 36) in;
      layout(std430) buffer Points { uint fragments; vec4 points[]; };
      layout(rgba8) writeonly uniform image2D image;
      shared double angles[36];
      void main() {
        uint id = gl_LocalInvocationIndex;
        angles[id] = double(id) * 2.4lf;
        barrier();
        points[id] = vec4(sin(vec2(angles[35u - id]) + vec2(0, 1.6)), 0, 1);
        imageStore(image, ivec2(id % 6u, id / 6u), points[id]);
        if (id == 0u) fragments = 0u;
      })");
    glLinkProgram(compute_);
    attach(patches_, GL_VERTEX_SHADER, R"(#version 460
      layout(std430) buffer Points { uint fragments; vec4 points[]; };
      void main() { gl_Position = points[gl_VertexID]; })");
    attach(patches_, GL_TESS_CONTROL_SHADER, R"(#version 460
      layout(vertices = 3) out;
      void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        barrier();
        gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 7.0 + gl_out[0].gl_Position.x;
      })");
    attach(patches_, GL_TESS_EVALUATION_SHADER, R"(#version 460
      layout(triangles) in;
      void main() { gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; })");
    attach(patches_, GL_GEOMETRY_SHADER, R"(#version 460
      layout(triangles) in;
      layout(triangle_strip, max_vertices = 3) out;
      void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } })");
    attach(patches_, GL_FRAGMENT_SHADER, R"(#version 460
      layout(std430) buffer Points { uint fragments; vec4 points[]; };
      layout(rgba8) readonly uniform image2D image;
      out vec4 color;
      void main() { atomicAdd(fragments, 1u); color = imageLoad(image, ivec2(gl_FragCoord) % 6); })");
    glLinkProgram(patches_);

    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBufferStorage(GL_SHADER_STORAGE_BUFFER, 37 * sizeof(Color), nullptr, 0);
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 6, 6);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
  }

  /// The first pixel is the count.
  Picture draw() const {
    glUseProgram(compute_);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    clear_to(red);
    glUseProgram(patches_);
    glDrawArrays(GL_PATCHES, 0, 36);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    Picture picture{};
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, picture.data());
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof(Pixel), picture.data());
    return picture;
  }

 private:
  GLuint compute_ = glCreateProgram();
  GLuint patches_ = glCreateProgram();
};

template <typename Workload>
class Shortage : public testing::Test {
 protected:
  struct Reference {
    Picture picture;
    long set_up;  ///< The allocations until then,
    long total;   ///< and until the end.
  };

  Shortage() {
    setenv("LANEPIPE_CACHE", "off", 1);
    setenv("LANEPIPE_THREADS", "2", 1);
    display();
    find_driver();
    EXPECT_TRUE(passes_in_child([&] {
      const Workload workload;
      reference->set_up = allocations;
      reference->picture = workload.draw();
      reference->total = allocations;
      EXPECT_GL_ERROR(GL_NO_ERROR);
    }));
  }
  ~Shortage() override { munmap(reference, sizeof *reference); }

  static bool passes_in_child(const std::function<void()>& trial) {
    std::fflush(nullptr);
    const pid_t id = fork();
    if (id == 0) {
      alarm(60);
      const int failures = failure_count();
      {
        const GlContext context({.width = side, .height = side});
        allocations = 0;
        trial();
      }
      std::fflush(nullptr);
      _exit(failure_count() - failures);
    }
    int status = -1;
    waitpid(id, &status, 0);
    return status == 0;
  }

  static int failure_count() {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
  }

  void fail_allocation(long index) const {
    failing_allocation = index;
    const Workload workload;
    const bool has_objects = allocations <= index;
    const bool is_right = workload.draw() == reference->picture;
    failing_allocation = -1;
    const GLenum error = glGetError();
    EXPECT_TRUE(error == GL_OUT_OF_MEMORY || (error == GL_NO_ERROR && is_right)) << "error " << error;
    EXPECT_TRUE((has_objects ? workload.draw() : Workload().draw()) == reference->picture);
    EXPECT_GL_ERROR(GL_NO_ERROR);
  }

  Reference* const reference = static_cast<Reference*>(
      mmap(nullptr, sizeof(Reference), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
};

using Workloads = testing::Types<Classic, Modern>;
TYPED_TEST_SUITE(Shortage, Workloads);

/// TRIALS=N in the environment changes how many allocations are tried; a large N tries each.
TYPED_TEST(Shortage, OfMemoryIsAnErrorAndTheContextStillWorks) {
  ASSERT_GT(this->reference->set_up, 100);
  std::vector<long> indices(this->reference->total);
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::shuffle(indices, std::mt19937(GTEST_FLAG_GET(random_seed)));
  const char* trials = std::getenv("TRIALS");
  indices.resize(std::min<size_t>(indices.size(), trials ? std::atol(trials) : 200));
  for (const long index : indices) {
    EXPECT_TRUE(this->passes_in_child([&] { this->fail_allocation(index); }))
        << "allocation " << index << " of " << this->reference->total;
  }
}

TYPED_TEST(Shortage, OfThreadsLeavesTheWorkToTheCaller) {
  EXPECT_TRUE(this->passes_in_child([&] {
    threads_fail = true;
    glRectf(-1, -1, 1, 1);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (glClientWaitSync(fence, 0, 0) == GL_TIMEOUT_EXPIRED) {
    }
    EXPECT_TRUE(TypeParam().draw() == this->reference->picture);
  }));
}

TYPED_TEST(Shortage, OfExecutableMemoryLeavesTheWorkToTheInterpreter) {
  EXPECT_TRUE(this->passes_in_child([&] {
    code_is_forbidden = true;
    EXPECT_TRUE(TypeParam().draw() == this->reference->picture);
  }));
}

}  // namespace
}  // namespace lp::test
