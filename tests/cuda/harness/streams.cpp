// Streams and graphs. Work is put off until someone waits for it, and a graph's nodes run in any order that
// their dependencies allow, so that a missing wait or edge gives a wrong result.

#include <algorithm>
#include <utility>

#include <tidegate/tests/cuda/harness/machine.hpp>

using namespace tidegate::harness;

using Nodes = std::set<int>;

struct CUgraph_st {
  struct Node {
    std::function<void()> work;
    Nodes after;
  };
  std::vector<Node> nodes;
  std::vector<cudaStream_t> capturing;  ///< the first began the capture
};

struct CUgraphExec_st {
  std::vector<CUgraph_st::Node> nodes;
  int runs_pending = 0;
};

/// A point in a capture.
struct CUevent_st {
  cudaGraph_t graph = nullptr;
  Nodes newest;
};

struct CUstream_st {
  std::vector<std::function<void()>> pending;
  CUevent_st capture;
};

namespace {

thread_local std::string last_fault;

void run_nodes(const std::vector<CUgraph_st::Node>& nodes) {
  std::vector<size_t> unmet(nodes.size());
  std::vector<std::vector<int>> followers(nodes.size());
  std::vector<int> ready;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    unmet[node] = nodes[node].after.size();
    for (const int earlier : nodes[node].after) followers[earlier].push_back(node);
    if (unmet[node] == 0) ready.push_back(node);
  }
  while (!ready.empty()) {
    std::ranges::sort(ready);
    const int node = ready[in_order(std::ssize(ready))[0]];
    std::erase(ready, node);
    nodes[node].work();
    for (const int follower : followers[node]) {
      if (--unmet[follower] == 0) ready.push_back(follower);
    }
  }
}

/// Whether every node comes before one of `newest`, or is one.
bool all_lead_to(const std::vector<CUgraph_st::Node>& nodes, Nodes newest) {
  for (int node = std::ssize(nodes) - 1; node >= 0; --node) {
    if (!newest.contains(node)) return false;
    newest.insert(nodes[node].after.begin(), nodes[node].after.end());
  }
  return true;
}

template <class T>
cudaError_t create(T** handle) {
  *handle = new T;
  return cudaSuccess;
}

template <class T>
cudaError_t destroy(T* handle) {
  delete handle;
  return cudaSuccess;
}

}  // namespace

cudaError_t tidegate::harness::enqueue(cudaStream_t stream, std::function<void()> work) {
  const std::scoped_lock lock(machine_mutex());
  if (stream == nullptr) return cudaErrorInvalidValue;
  auto& [graph, newest] = stream->capture;
  if (graph == nullptr) {
    stream->pending.push_back(std::move(work));
  } else {
    graph->nodes.push_back({std::move(work), newest});
    newest = {static_cast<int>(graph->nodes.size()) - 1};
  }
  return cudaSuccess;
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaErrorLaunchFailure: return last_fault.c_str();
    case cudaErrorInvalidConfiguration: return "a launch past the device's limits";
    case cudaErrorStreamCaptureUnsupported: return "a call that a capturing stream does not allow";
    case cudaErrorStreamCaptureUnjoined: return "a branch that does not join the graph's trunk";
    default: return "an invalid argument";
  }
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return create(stream); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) { return create(event); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(graph); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const std::unique_ptr<CUstream_st> owned(stream);
  return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::scoped_lock lock(machine_mutex());
  if (stream->capture.graph != nullptr) return cudaErrorStreamCaptureUnsupported;
  if (stream->pending.empty()) return cudaSuccess;
  with_device_memory([&] {
    for (const auto& work : std::exchange(stream->pending, {})) work();
  });
  last_fault = take_fault();
  return last_fault.empty() ? cudaSuccess : cudaErrorLaunchFailure;
}

// The back end uses events only to fork and join a capture.
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = stream->capture;
  return event->graph != nullptr ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  auto& [graph, newest] = stream->capture;
  if (event->graph == nullptr || (graph != nullptr && graph != event->graph)) return cudaErrorInvalidValue;
  if (graph == nullptr) event->graph->capturing.push_back(stream);
  graph = event->graph;
  newest.insert(event->newest.begin(), event->newest.end());
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  if (stream->capture.graph != nullptr) return cudaErrorStreamCaptureUnsupported;
  stream->capture.graph = new CUgraph_st{.capturing = {stream}};
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  if (stream->capture.graph == nullptr || stream->capture.graph->capturing[0] != stream) {
    return cudaErrorInvalidValue;
  }
  std::unique_ptr<CUgraph_st> captured(stream->capture.graph);
  const bool joined = all_lead_to(captured->nodes, stream->capture.newest);
  for (cudaStream_t member : captured->capturing) member->capture = {};
  *graph = joined ? captured.release() : nullptr;
  return joined ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long) {
  *instance = new CUgraphExec_st{graph->nodes};
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  const std::scoped_lock lock(machine_mutex());
  return instance->runs_pending == 0 ? destroy(instance) : cudaErrorInvalidValue;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  const std::scoped_lock lock(machine_mutex());
  ++activity().graph_launches;
  ++instance->runs_pending;
  return enqueue(stream, [instance] {
    run_nodes(instance->nodes);
    --instance->runs_pending;
  });
}
