"""Prints what Nsight Compute's own module reads in a report, as JSON."""
import json
import sys

sys.path.insert(0, sys.argv[1])
import ncu_report

STALLED = "smsp__pcsamp_warps_issue_stalled_"
# In the order of profile.Counts.Of. Some had other names in earlier versions.
COUNTERS = [
    ["smsp__pcsamp_sample_count"],
    ["inst_executed"],
    ["thread_inst_executed_true"],
    ["smsp__branch_targets_threads_divergent"],
    ["memory_l2_theoretical_sectors_global", "memory_l2_sectors_global"],
    ["memory_l2_theoretical_sectors_global_ideal", "memory_l2_sectors_global_ideal"],
    ["memory_l1_wavefronts_shared", "memory_l1_sectors_shared"],
    ["memory_l1_wavefronts_shared_ideal", "memory_l1_sectors_shared_ideal"],
]


def values(action, name):
    metric = action.metric_by_name(name)
    for i in range(metric.num_instances() if metric else 0):
        if metric.as_uint64(i):
            yield metric.correlation_ids().as_uint64(i), metric.as_uint64(i)


def describe(action):
    found = {}

    def at(address):
        if address not in found:
            source = action.source_info(address)
            found[address] = {
                "of": [0] * len(COUNTERS),
                "stalls": {},
                "ptx": " ".join(action.ptx_by_pc(address).split()),
                "source": f"{source.file_name()}:{source.line()}" if source else "",
            }
        return found[address]

    for index, names in enumerate(COUNTERS):
        for name in names:
            for address, value in values(action, name):
                at(address)["of"][index] = value
    for name in set(action.metric_names()):
        if name.startswith(STALLED) and not name.endswith("_not_issued"):
            for address, value in values(action, name):
                at(address)["stalls"][name[len(STALLED) :]] = value
                if not action.metric_by_name(COUNTERS[0][0]):
                    at(address)["of"][0] += value
    duration = action.metric_by_name("gpu__time_duration.sum")
    return {"name": action.name(action.NameBase_MANGLED), "duration": duration.as_double() if duration else 0, "instructions": found}


report = ncu_report.load_report(sys.argv[2])
json.dump([describe(action) for stream in report for action in stream], sys.stdout)
