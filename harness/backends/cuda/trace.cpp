// What an NVIDIA GPU does during one call, from CUPTI's activity records. Later versions of a record only add to
// it.
#include "harness/backends/cuda/api.hpp"
#include "harness/backends/device.hpp"
#include "harness/backends/kernel_launches.hpp"

#ifdef OPJUDGE_CUPTI
#include <map>
#include <mutex>

#include "harness/backends/cuda/cupti.hpp"

namespace opjudge::device {
namespace {

using cupti::require;

struct Records {
  std::mutex mutex;
  std::uint64_t origin = 0;
  std::vector<Activity> activities;
  std::map<std::uint32_t, Activity> host_calls;  // allocations have no times but those of the calls that made them
  std::multimap<std::uint32_t, Activity> allocations;

  template <class Record>
  Activity timed(const char* kind, std::string name, const Record& record) const {
    return {kind, std::move(name), static_cast<double>(static_cast<std::int64_t>(record.start - origin)) / 1000,
            static_cast<double>(record.end - record.start) / 1000};
  }

  void add(const CUpti_Activity& any) {
    if (any.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto& kernel = reinterpret_cast<const CUpti_ActivityKernel9&>(any);
      Activity& added = activities.emplace_back(timed("kernel", kernel.name, kernel));
      added.bytes = static_cast<std::uint64_t>(kernel.staticSharedMemory) +
                    static_cast<std::uint64_t>(kernel.dynamicSharedMemory);
      added.registers = kernel.registersPerThread;
      added.grid = {kernel.gridX, kernel.gridY, kernel.gridZ};
      added.block = {kernel.blockX, kernel.blockY, kernel.blockZ};
    } else if (any.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy5&>(any);
      const char* way = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD   ? "host to device"
                        : copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? "device to host"
                                                                           : "within the device";
      activities.emplace_back(timed("copy", way, copy)).bytes = copy.bytes;
    } else if (any.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto& fill = reinterpret_cast<const CUpti_ActivityMemset4&>(any);
      activities.emplace_back(timed("fill", "memset", fill)).bytes = fill.bytes;
    } else if (any.kind == CUPTI_ACTIVITY_KIND_MEMORY2) {
      const auto& memory = reinterpret_cast<const CUpti_ActivityMemory3&>(any);
      const bool taken = memory.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION;
      allocations.emplace(memory.correlationId,
                          Activity{.kind = taken ? "allocate" : "free", .bytes = memory.bytes});
    } else if (any.kind == CUPTI_ACTIVITY_KIND_RUNTIME || any.kind == CUPTI_ACTIVITY_KIND_DRIVER) {
      const auto& call = reinterpret_cast<const CUpti_ActivityAPI&>(any);
      const char* name = "";
      OPJUDGE_CUPTI_CALL(cuptiGetCallbackName)(
          any.kind == CUPTI_ACTIVITY_KIND_RUNTIME ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API,
          call.cbid, &name);
      host_calls[call.correlationId] = timed("", split(name, '_').at(0), call);
    }
  }
};

Records records;  // CUPTI's callbacks take no argument of ours

constexpr std::size_t buffer_size = std::size_t{1} << 20U;

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = new std::uint8_t[buffer_size]();
  *size = buffer_size;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t used) {
  const std::unique_ptr<std::uint8_t[]> owned(buffer);
  const std::scoped_lock lock(records.mutex);
  for (CUpti_Activity* record = nullptr;
       OPJUDGE_CUPTI_CALL(cuptiActivityGetNextRecord)(buffer, used, &record) == CUPTI_SUCCESS;)
    records.add(*record);
}

}  // namespace

std::vector<Activity> trace(const std::function<void()>& work) {
  const std::array kinds{
      CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,  CUPTI_ACTIVITY_KIND_MEMSET,
      CUPTI_ACTIVITY_KIND_MEMORY2,           CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER};
  require(OPJUDGE_CUPTI_CALL(cuptiActivityRegisterCallbacks)(lend_buffer, take_buffer));
  for (const CUpti_ActivityKind kind : kinds) require(OPJUDGE_CUPTI_CALL(cuptiActivityEnable)(kind));
  require(OPJUDGE_CUPTI_CALL(cuptiGetTimestamp)(&records.origin));
  work();
  synchronize();
  for (const CUpti_ActivityKind kind : kinds) require(OPJUDGE_CUPTI_CALL(cuptiActivityDisable)(kind));
  require(OPJUDGE_CUPTI_CALL(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));

  const std::scoped_lock lock(records.mutex);
  std::vector<Activity> activities = std::exchange(records.activities, {});
  for (const auto& [id, allocation] : std::exchange(records.allocations, {})) {
    if (!records.host_calls.contains(id)) continue;
    const Activity& call = records.host_calls.at(id);
    activities.push_back({allocation.kind, call.name, call.start_us, call.time_us, allocation.bytes});
  }
  records.host_calls.clear();
  std::ranges::sort(activities, {}, &Activity::start_us);
  return activities;
}

}  // namespace opjudge::device
#else
std::vector<opjudge::Activity> opjudge::device::trace(const std::function<void()>& /*work*/) {
  throw Unavailable("this opjudge was built with a toolkit that lacks CUPTI");
}
#endif

void opjudge::device::show_to_profiler(const std::function<void()>& work) {
  const auto driver = [](const char* name) {
    cuda::check(reinterpret_cast<CUresult (*)()>(cuda::required_symbol(name))(), "telling the profiler");
  };
  driver("cuProfilerStart");
  work();
  driver("cuProfilerStop");
}
