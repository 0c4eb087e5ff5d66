#pragma once

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace lp::test {

/// A display server of the test's own. It ends with the test, even one that crashes.
class Server {
 public:
  explicit Server(std::vector<const char*> command) {
    command.push_back(nullptr);
    int ends[2];
    if (pipe(ends) != 0 || (process_ = fork()) < 0) throw std::runtime_error("cannot start a server");
    if (process_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      dup2(ends[1], STDOUT_FILENO);
      execvp(command[0], const_cast<char**>(command.data()));
      _exit(127);
    }
    close(ends[1]);
    output_ = ends[0];
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    stop();
    close(output_);
  }

  std::string read_line() const {
    std::string line;
    for (char next = 0; read(output_, &next, 1) == 1 && next != '\n';) line += next;
    return line;
  }

  void stop() {
    if (process_ <= 0) return;
    kill(process_, SIGTERM);
    waitpid(std::exchange(process_, 0), nullptr, 0);
  }

 private:
  pid_t process_ = 0;
  int output_ = -1;
};

}  // namespace lp::test
