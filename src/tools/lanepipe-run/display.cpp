#include "tools/lanepipe-run/display.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>

#include "tools/lanepipe-run/failure.h"

namespace lp::launcher {
namespace {

using namespace std::string_view_literals;

template <typename Result>
Result checked(Result result, const char* action) {
  if (result < 0) throw Failure(std::string("cannot ") + action + ": " + std::strerror(errno));
  return result;
}

/// Up to the end of the file, which it closes.
std::string read_all(int file) {
  std::string text;
  std::array<char, 256> buffer;
  for (ssize_t size = 0; (size = read(file, buffer.data(), buffer.size())) > 0;) text.append(buffer.data(), size);
  close(file);
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

/// The server finds a free display by itself, and writes its number to `answer` when it is ready.
[[noreturn]] void become_server(const std::string& authority, int answer, int log) {
  setsid();  // An interrupt from the terminal is for the program alone.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  execlp("Xvfb", "Xvfb", "-displayfd", std::to_string(dup(answer)).c_str(), "-auth", authority.c_str(), "-screen", "0",
         "1920x1080x24", "-nolisten", "tcp", "-noreset", nullptr);
  std::fprintf(stderr, "%s; Debian has it in xvfb", std::strerror(errno));
  _exit(not_found);
}

}  // namespace

/// One record, for any host and display: the family, and then four fields that each follow their 16-bit length.
PrivateDisplay::Authority::Authority() : path(std::filesystem::temp_directory_path() / "lanepipe-xauth-XXXXXX") {
  constexpr size_t cookie_size = 16;
  std::string record("\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"sv);
  record.resize(record.size() + cookie_size);
  checked(getrandom(&record[record.size() - cookie_size], cookie_size, 0), "make a cookie for the display");
  const int file = checked(mkstemp(path.data()), "make a file for the display's cookie");
  const ssize_t written = write(file, record.data(), record.size());
  close(file);
  if (written < 0) unlink(path.c_str());
  checked(written, "write the display's cookie");
}

PrivateDisplay::Authority::~Authority() { unlink(path.c_str()); }

PrivateDisplay::Server::~Server() {
  if (id > 0 && kill(id, SIGTERM) == 0) waitpid(id, nullptr, 0);
}

PrivateDisplay::PrivateDisplay() {
  std::array<int, 2> answer;
  checked(pipe2(answer.data(), O_CLOEXEC), "start Xvfb");
  const int log = checked(memfd_create("Xvfb log", MFD_CLOEXEC), "start Xvfb");
  server_.id = checked(fork(), "start Xvfb");
  if (server_.id == 0) become_server(authority_.path, answer[1], log);
  close(answer[1]);
  const std::string number = read_all(answer[0]);
  if (number.empty()) {
    lseek(log, 0, SEEK_SET);
    throw Failure("cannot start Xvfb: " + read_all(log));
  }
  setenv("DISPLAY", (':' + number).c_str(), 1);
  setenv("XAUTHORITY", authority_.path.c_str(), 1);
  unsetenv("WAYLAND_DISPLAY");
}

}  // namespace lp::launcher
