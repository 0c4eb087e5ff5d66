#pragma once

#include <sys/types.h>

#include <string>

namespace lp::launcher {

/// An Xvfb that only this process and its children can connect to. DISPLAY and XAUTHORITY name it while it lasts.
class PrivateDisplay {
 public:
  PrivateDisplay();

 private:
  struct Authority {
    Authority();
    Authority(const Authority&) = delete;
    ~Authority();

    std::string path;
  };
  struct Server {
    Server() = default;
    Server(const Server&) = delete;
    ~Server();

    pid_t id = -1;
  };

  Authority authority_;
  Server server_;
};

}  // namespace lp::launcher
