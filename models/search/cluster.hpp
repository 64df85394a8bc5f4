#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tidegate {

/// Processes that share a search. Rank 0 leads, and the others talk to it alone. One thread makes all calls.
class Cluster {
 public:
  struct Message {
    int from;
    /// Empty if that process has left.
    std::string text;
  };

  virtual ~Cluster() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// The ranks on this machine, this one included.
  virtual int ranks_here() const = 0;

  // None of these waits.
  virtual void send(int to, std::string text) = 0;
  virtual std::optional<Message> receive() = 0;
  /// Tells the others that nothing more will come. It may be called again.
  virtual void leave() = 0;
};

/// What every rank but 0 does: trains the leader's trials on its own copy of the data, until the leader
/// leaves. Errors go to the leader, which throws them.
void serve_trials(const std::filesystem::path& data, Cluster& cluster);

}  // namespace tidegate
