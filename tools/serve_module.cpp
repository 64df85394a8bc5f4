#include <fmt/format.h>

#include <csignal>

#include <tidegate/interop/http/service.hpp>
#include <tidegate/tools/modules.hpp>

void tidegate_serve(const tidegate::tools::ServeCommand* command, const tidegate::Settings* settings) {
  using namespace tidegate;
  // Blocked before any thread starts, so that they all leave these signals to sigwait.
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);

  const http::Server server(command->server, http::forecast_routes(Model::load(command->model), *settings));
  if (!server.is_loopback())
    fmt::print(stderr,
               "note: Other machines may reach this server, which has no password and no encryption.\n");
  fmt::print("Serving on {}\n", server.url());
  std::fflush(stdout);
  int signal = 0;
  sigwait(&stops, &signal);
  // A second signal ends the program without waiting for the last requests.
  pthread_sigmask(SIG_UNBLOCK, &stops, nullptr);
}
