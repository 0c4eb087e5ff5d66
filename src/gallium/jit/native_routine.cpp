#include "gallium/jit/native_routine.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "util/bits.h"
#include "util/options.h"

namespace lp::jit {
namespace {

/// perf looks for the names of generated code in a file with this very path.
void tell_profiler(std::string_view name, std::span<const std::byte> code) {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file < 0) return;
  dprintf(file, "%s",
          fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.data()), code.size(), name).c_str());
  close(file);
}

class NativeRoutine final : public Routine {
 public:
  NativeRoutine(const CodeImage& image, std::span<std::byte> pages)
      : Routine(reinterpret_cast<Entry>(&pages[image.entry]), image.frame_size, image.lanes, image.suspends),
        pages_(pages) {}

  /// Under the profiler, no address may be used twice.
  ~NativeRoutine() override {
    if (!debug(Debug::perf)) munmap(pages_.data(), pages_.size());
  }

  size_t code_size() const override { return pages_.size(); }

 private:
  std::span<std::byte> pages_;
};

}  // namespace

std::unique_ptr<Routine> load_routine(const CodeImage& image) {
  const size_t size = align_up(image.bytes.size(), getpagesize());
  void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  const std::span pages(static_cast<std::byte*>(memory), size);
  auto routine = std::make_unique<NativeRoutine>(image, pages);
  std::ranges::copy(image.bytes, pages.begin());
  if (mprotect(memory, size, PROT_READ | PROT_EXEC) != 0) return nullptr;
  if (debug(Debug::perf)) tell_profiler(image.name, pages);
  return routine;
}

}  // namespace lp::jit
