// lanepipe-run: starts a program with lanepipe as its only OpenGL driver.

#include <getopt.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "tools/lanepipe-run/display.h"
#include "tools/lanepipe-run/driver.h"
#include "tools/lanepipe-run/failure.h"
#include "util/version.h"

namespace lp::launcher {
namespace {

constexpr const char* usage = R"(Usage: lanepipe-run [OPTION]... [--] PROGRAM [ARG...]
       lanepipe-run [OPTION]... --info
Runs PROGRAM with lanepipe as its OpenGL driver, for EGL, GLX and OSMesa.

      --threads N  render on N threads; by default, on every CPU
      --isa NAME   use this back end: avx512, avx2 or portable
      --stats      print frame times and the cost of each stage at exit
      --x11        give PROGRAM a private, invisible X display
      --gbm        use lanepipe's libgbm, for a program that draws through KMS
      --info       describe the driver, and say why it would not load
  -h, --help       show this text
      --version    show the version

The exit status is PROGRAM's; or 125 if lanepipe cannot be used, 126 if PROGRAM
cannot be run, and 127 if it is not found.
)";

struct Request {
  const char* answer = nullptr;  ///< To print, instead of all else.
  bool info = false;
  bool x11 = false;
  bool gbm = false;
  char** command = nullptr;
};

void set_threads(std::string_view text) {
  unsigned count = 0;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count == 0)
    throw Failure("--threads needs a whole number above zero, not '" + std::string(text) + "'");
  setenv("LANEPIPE_THREADS", std::to_string(count).c_str(), 1);
}

void set_isa(const std::string& name) {
  if (name != "avx512" && name != "avx2" && name != "portable")
    throw Failure("--isa needs avx512, avx2 or portable, not '" + name + "'");
  setenv("LANEPIPE_ISA", name.c_str(), 1);
}

void ask_for_summary() {
  const char* others = std::getenv("LANEPIPE_DEBUG");
  setenv("LANEPIPE_DEBUG", (others != nullptr ? std::string(others) + ",summary" : "summary").c_str(), 1);
}

Request read_arguments(int argc, char** argv) {
  constexpr auto options = std::to_array<option>({{"threads", required_argument, nullptr, 't'},
                                                  {"isa", required_argument, nullptr, 'a'},
                                                  {"stats", no_argument, nullptr, 's'},
                                                  {"x11", no_argument, nullptr, 'x'},
                                                  {"gbm", no_argument, nullptr, 'g'},
                                                  {"info", no_argument, nullptr, 'i'},
                                                  {"help", no_argument, nullptr, 'h'},
                                                  {"version", no_argument, nullptr, 'v'},
                                                  {}});
  Request request;
  for (const char* word = argv[optind]; true; word = argv[optind]) {
    switch (getopt_long(argc, argv, "+:h", options.data(), nullptr)) {
      case 't': set_threads(optarg); break;
      case 'a': set_isa(optarg); break;
      case 's': ask_for_summary(); break;
      case 'x': request.x11 = true; break;
      case 'g': request.gbm = true; break;
      case 'i': request.info = true; break;
      case 'h': return {usage};
      case 'v': return {"lanepipe " LP_VERSION "\n"};
      case ':': throw Failure(std::string(word) + " needs a value; try --help");
      case '?': throw Failure("unknown option " + std::string(word) + "; try --help");
      default: request.command = argv + optind; return request;
    }
  }
}

int report(const std::string& message, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "lanepipe-run: %s\n", message.c_str());
  return status;
}

/// Returns only if it fails.
int become(char** command) {
  execvp(*command, command);
  const int error = errno;
  return report(std::string("cannot run ") + *command + ": " + std::strerror(error),
                error == ENOENT ? not_found : cannot_run);
}

/// Passes on the signals that processes send; those from the terminal reach the child by themselves.
/// Returns the status of waitpid.
int run_as_child(char** command) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  for (const int job_control : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&all, job_control);
  sigprocmask(SIG_BLOCK, &all, &before);
  const auto on_child = signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) throw Failure(std::string("cannot start a process: ") + std::strerror(errno));
  if (child == 0) {
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    _exit(become(command));
  }
  int status = 0;
  for (siginfo_t info; waitpid(child, &status, WNOHANG) == 0;) {
    if (sigwaitinfo(&all, &info) > 0 && info.si_code <= SI_USER) kill(child, info.si_signo);
  }
  return status;
}

/// Ends as the child did, but leaves no core file of its own.
int end_like(int status) {
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  constexpr rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  signal(WTERMSIG(status), SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);  // The first process of a container ignores its own signals.
}

int run(const Request& request) {
  if (request.answer != nullptr) return std::fputs(request.answer, stdout) < 0;
  if (request.info && *request.command != nullptr) throw Failure("--info takes no program; try --help");
  if (!request.info && *request.command == nullptr) throw Failure("no program was named; try --help");
  std::optional<PrivateDisplay> display;
  if (request.x11) display.emplace();
  if (request.info) {
    print_info();
    return 0;
  }
  select_driver(request.gbm);
  if (!display) return become(request.command);
  const int status = run_as_child(request.command);
  display.reset();
  return end_like(status);
}

}  // namespace
}  // namespace lp::launcher

int main(int argc, char** argv) {
  using namespace lp::launcher;
  try {
    return run(read_arguments(argc, argv));
  } catch (const Failure& failure) {
    return report(failure.what(), failure.status);
  } catch (const std::exception& error) {
    return report(error.what(), launcher_failed);
  }
}
