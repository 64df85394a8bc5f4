#pragma once

namespace tidegate::tools {

/// Has the next few megabytes come from huge pages, and be used again once freed. A short command otherwise
/// spends a third of its time on page faults.
void warm_up_heap();

}  // namespace tidegate::tools
