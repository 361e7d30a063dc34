# What the commands of opjudge 0.1.0 print. Each command's examples run in order, in a copy of this folder.
# `keys` are the paths to the values that an example prints, where [] is an item of a list.
list:
  examples:
    - arguments: [--backend, cpu, --format, json]
      status: 0
      keys: ["operators[].operator", "operators[].variants[]", "operators[].summary", "backends[].backend",
             "backends[].usable", "backends[].device"]
    - arguments: [topk_pair, --suite, smoke, --backend, cpu, --format, yaml]
      status: 0
      keys: [operator, summary, statement, interface, unit, "variants[]", "datasets[]", "cases[].n", "cases[].k",
             "cases[].order", "cases[].dataset", "cases[].backends[]", "cases[].variants[]"]
    - arguments: [no_such_operator]
      status: 2
new:
  examples:
    - arguments: [zeta, reduce_sum, --backend, cpu, --tree, submissions, --format, json]
      status: 0
      keys: [format, file, backend]
    - arguments: [zeta, reduce_sum, --backend, cpu]
      status: 2
run:
  examples:
    - arguments: [submissions/alpha/reduce_sum.cpp, --seed, 1, --time-limit, 5s, --memory-limit, 4Gi, --case,
                  n=999, -D, UNUSED=1, --format, json]
      status: 0
      keys: [format, team, operator, backend, device, unit, source.file, source.sha256, source.path, source.digest,
             source.likeness, implementation, rules, seed, timing, "confinement[]", peak_memory.host_bytes,
             peak_memory.device_bytes, verdict, reason, "warnings[]", "variants[].variant", "variants[].verdict",
             "variants[].reason", "variants[].cases[].n", "variants[].cases[].dataset",
             "variants[].cases[].time_us", "variants[].cases[].reference_us", "variants[].cases[].floor_us",
             "variants[].cases[].throughput", "variants[].cases[].samples", "variants[].cases[].noise", "marks[]",
             provenance.judged_at, provenance.judge, provenance.host, provenance.device_id, provenance.driver,
             provenance.noise, provenance.compiler, provenance.flags, provenance.commit, provenance.contest,
             provenance.contest_file, provenance.contest_sha256, provenance.suite, provenance.mode,
             provenance.call_time, provenance.memory, seconds, fingerprint]
    - arguments: [submissions/beta/reduce_sum.cpp, --no-reference, --dump, dumped, --format, yaml]
      status: 1
      keys: [format, team, operator, backend, device, unit, source.file, source.sha256, source.path, source.digest,
             source.likeness, implementation, rules, seed, timing, "confinement[]", peak_memory.host_bytes,
             peak_memory.device_bytes, verdict, reason, "warnings[]", "variants[].variant", "variants[].verdict",
             "variants[].reason", "variants[].cases[]", "variants[].failed_case", "marks[]", provenance.judged_at,
             provenance.judge, provenance.host, provenance.device_id, provenance.driver, provenance.noise,
             provenance.compiler, provenance.flags, provenance.commit, provenance.contest, provenance.contest_file,
             provenance.contest_sha256, provenance.suite, provenance.mode, provenance.call_time, provenance.memory,
             seconds, fingerprint]
    - arguments: [submissions/alpha/reduce_sum.cpp, --mode, correctness, --direct, --format, yaml]
      status: 0
      keys: [format, team, operator, backend, device, unit, source.file, source.sha256, source.path, source.digest,
             source.likeness, implementation, rules, seed, timing, "confinement[]", peak_memory.host_bytes,
             peak_memory.device_bytes, verdict, reason, "warnings[]", "variants[].variant", "variants[].verdict",
             "variants[].reason", "variants[].cases[]", "marks[]", provenance.judged_at, provenance.judge,
             provenance.host, provenance.device_id, provenance.driver, provenance.noise, provenance.compiler,
             provenance.flags, provenance.commit, provenance.contest, provenance.contest_file,
             provenance.contest_sha256, provenance.suite, provenance.mode, provenance.call_time, provenance.memory,
             seconds, fingerprint]
    - arguments: [submissions/alpha/reduce_sum.cpp, --compile-only, --backend, cpu, --format, json]
      status: 0
      keys: [format, backend, compiles, reason]
    - arguments: [submissions/delta/reduce_sum.cpp, --compile-only]
      status: 1
    - arguments: [absent/reduce_sum.cpp]
      status: 2
    - arguments: [submissions/alpha/reduce_sum.cpp, --no-such-flag]
      status: 2
    - arguments: [submissions/alpha/reduce_sum.cpp]
      status: 3
      environment: OPJUDGE_CXX=/absent/compiler
compare:
  examples:
    - arguments: [submissions/alpha/reduce_sum.cpp, submissions/copier/reduce_sum.cpp, --case, n=999, --format,
                  json]
      status: 0
      keys: [format, first, second, seed, "cases[].variant", "cases[].case.n", "cases[].case.dataset",
             "cases[].first_us", "cases[].second_us", "cases[].ratio", "cases[].low", "cases[].high",
             "cases[].pairs", "cases[].result", failure]
    - arguments: [submissions/copier/reduce_sum.cpp, submissions/alpha/reduce_sum.cpp, --case, n=999,
                  --fail-if-slower, "2%"]
      status: 1
    - arguments: []
      status: 2
tune:
  examples:
    - arguments: [tuning/tuner/reduce_sum.cpp, -D, "STEP=1,2", --case, n=999, --format, json]
      status: 0
      keys: [format, "points[].macros.STEP", "points[].verdict", "points[].reason", "points[].time_us",
             "points[].noise", "points[].registers", "points[].spill_bytes"]
    - arguments: [submissions/alpha/reduce_sum.cpp]
      status: 2
profile:
  examples:
    - arguments: [submissions/alpha/reduce_sum.cpp, --case, n=999, --format, json]
      status: 0
      keys: [format, backend, "kernels[]", "calls[].variant", "calls[].case.n", "calls[].case.dataset",
             "calls[].time_us", "calls[].floor_us", "calls[].of_floor", "calls[].bound", "calls[].activities[]",
             reason]
    - arguments: [submissions/alpha/reduce_sum.cpp, --static, --format, yaml]
      status: 0
      keys: [format, backend, "kernels[]", "calls[]", reason]
probe:
  examples:
    - arguments: [--backend, cpu, --size, 1Mi, --format, json]
      status: 0
      keys: [format, backend, name, architecture, driver, cores, memory_bytes, last_level_cache_bytes,
             memory_in_use_bytes, launch_us, f32_fma_gflop_per_s, f64_fma_gflop_per_s, size_bytes,
             copy_read_plus_written_gb_per_s, copy_read_plus_written_gib_per_s, read_gb_per_s, read_gib_per_s]
    - arguments: [--backend, cpu, --size, 1Mi, --watch, --interval, 10ms, --count, 1, --log, probe.log]
      status: 0
    - arguments: [--size, "none"]
      status: 2
baseline:
  examples:
    - arguments: [--backend, cpu, --operator, reduce_sum, --size, 100, --repeat, 2, --async, --format, json]
      status: 0
      keys: [format, "operators[].operator", "operators[].variant", "operators[].case.n",
             "operators[].case.dataset", "operators[].cpu.backend", "operators[].cpu.device",
             "operators[].cpu.verdict", "operators[].cpu.reason", "operators[].cpu.time_us",
             "operators[].cpu.async_us", "operators[].cpu.throughput", "operators[].cpu.calls",
             "operators[].gpu.backend", "operators[].gpu.device", "operators[].gpu.verdict",
             "operators[].gpu.reason", "operators[].speedup", "operators[].results", "gemm[]"]
    - arguments: [--size, "none"]
      status: 2
init:
  examples:
    - arguments: [another, --format, json]
      status: 0
      keys: [format, folder]
    - arguments: [another]
      status: 2
score:
  examples:
    - arguments: [submissions, --out, fresh, --backend, cpu, --dry-run, --format, json]
      status: 0
      keys: [format, "due[].team", "due[].operator", "due[].backend", "due[].device", "due[].why", unchanged,
             estimate_s]
    - arguments: [submissions, --out, fresh, --backend, cpu, --team, alpha, --team, beta, --operator, reduce_sum,
                  --recheck, 1h, --format, json]
      status: 0
      keys: [format, "boards[].operator", "boards[].variant", "boards[].backend", "boards[].device",
             "boards[].unit", "boards[].rules", "boards[].ranking[].rank", "boards[].ranking[].team",
             "boards[].ranking[].throughput", "boards[].ranking[].speedup", "boards[].ranking[].points",
             "boards[].unranked[].team", "boards[].unranked[].verdict", "boards[].unranked[].reason",
             "standings[].backend", "standings[].device", "standings[].ranking[].rank",
             "standings[].ranking[].team", "standings[].ranking[].points"]
    - arguments: [tuning, --out, results, --backend, cpu, --prune, --dry-run, --format, yaml]
      status: 0
      keys: [format, "due[].team", "due[].operator", "due[].backend", "due[].device", "due[].why", "pruned[].team",
             "pruned[].operator", "pruned[].backend", "pruned[].device", "pruned[].why", unchanged, estimate_s]
    - arguments: [submissions]
      status: 2
    - arguments: [submissions, --out, fresh, --suite, quick]
      status: 2
board:
  examples:
    - arguments: [results, --format, json]
      status: 0
      keys: [format, "boards[].operator", "boards[].variant", "boards[].backend", "boards[].device",
             "boards[].unit", "boards[].rules", "boards[].ranking[].rank", "boards[].ranking[].team",
             "boards[].ranking[].throughput", "boards[].ranking[].speedup", "boards[].ranking[].points",
             "boards[].unranked[].team", "boards[].unranked[].verdict", "boards[].unranked[].reason",
             "standings[].backend", "standings[].device", "standings[].ranking[].rank",
             "standings[].ranking[].team", "standings[].ranking[].points"]
    - arguments: [results, --contest, contest.yaml, --public, --out, site, --format, yaml]
      status: 0
      keys: [format, "boards[].operator", "boards[].variant", "boards[].backend", "boards[].device",
             "boards[].unit", "boards[].rules", "boards[].ranking[].rank", "boards[].ranking[].team",
             "boards[].ranking[].throughput", "boards[].ranking[].speedup", "boards[].ranking[].points",
             "boards[].unranked[].team", "boards[].unranked[].verdict", "boards[].unranked[].reason",
             "standings[].backend", "standings[].device", "standings[].ranking[].rank",
             "standings[].ranking[].team", "standings[].ranking[].points"]
    - arguments: [results, results/final, --out, merged]
      status: 2
    - arguments: [absent]
      status: 2
check:
  examples:
    - git: [init, -q, "."]
    - git: [add, contest.yaml]
    - git: [-c, user.name=test, -c, "user.email=test@example.invalid", commit, -qm, rules]
    - git: [tag, base]
    - git: [add, submissions/alpha/reduce_sum.cpp, submissions/alpha/total.hpp]
    - git: [-c, user.name=test, -c, "user.email=test@example.invalid", commit, -qm, entry]
    - git: [clean, -qfd]
    - arguments: [--base, base, --author, alice, --backend, cpu, --no-reference, --comment, comment.md, --format,
                  json]
      status: 0
      keys: [format, outcome, "refusals[]", "notes[]", "entries[].format", "entries[].team", "entries[].operator",
             "entries[].backend", "entries[].device", "entries[].unit", "entries[].source.file",
             "entries[].source.sha256", "entries[].source.path", "entries[].source.digest",
             "entries[].source.likeness", "entries[].implementation", "entries[].rules", "entries[].seed",
             "entries[].timing", "entries[].confinement[]", "entries[].peak_memory.host_bytes",
             "entries[].peak_memory.device_bytes", "entries[].verdict", "entries[].reason", "entries[].warnings[]",
             "entries[].variants[].variant", "entries[].variants[].verdict", "entries[].variants[].reason",
             "entries[].variants[].cases[].n", "entries[].variants[].cases[].dataset",
             "entries[].variants[].cases[].time_us", "entries[].variants[].cases[].reference_us",
             "entries[].variants[].cases[].floor_us", "entries[].variants[].cases[].throughput",
             "entries[].variants[].cases[].samples", "entries[].variants[].cases[].noise", "entries[].marks[]",
             "entries[].provenance.judged_at", "entries[].provenance.judge", "entries[].provenance.host",
             "entries[].provenance.device_id", "entries[].provenance.driver", "entries[].provenance.noise",
             "entries[].provenance.compiler", "entries[].provenance.flags", "entries[].provenance.commit",
             "entries[].provenance.contest", "entries[].provenance.contest_file",
             "entries[].provenance.contest_sha256", "entries[].provenance.suite", "entries[].provenance.mode",
             "entries[].provenance.call_time", "entries[].provenance.memory", "entries[].seconds",
             "entries[].fingerprint"]
    - arguments: [--base, base, --author, bob, --format, json]
      status: 1
      keys: [format, outcome, "refusals[]", "notes[]", "entries[]"]
    - arguments: [--base, absent]
      status: 2
replay:
  examples:
    - arguments: ["results/entries/Example CPU, 2 cores/alpha/topk_pair.yaml", --format, json]
      status: 0
      keys: [format, team, operator, backend, device, unit, source.file, source.sha256, source.path, source.digest,
             source.likeness, implementation, rules, seed, timing, "confinement[]", peak_memory.host_bytes,
             peak_memory.device_bytes, verdict, reason, "warnings[]", "variants[].variant", "variants[].verdict",
             "variants[].reason", "variants[].cases[].n", "variants[].cases[].k", "variants[].cases[].order",
             "variants[].cases[].dataset", "variants[].cases[].time_us", "variants[].cases[].reference_us",
             "variants[].cases[].floor_us", "variants[].cases[].throughput", "variants[].cases[].samples",
             "variants[].cases[].noise", "marks[]", provenance.judged_at, provenance.judge, provenance.host,
             provenance.device_id, provenance.driver, provenance.noise, provenance.compiler, provenance.flags,
             provenance.commit, provenance.contest, provenance.contest_file, provenance.contest_sha256,
             provenance.suite, provenance.mode, provenance.call_time, provenance.memory, seconds, fingerprint]
    - arguments: ["results/entries/Example CPU, 2 cores/gamma/topk_pair.yaml", submissions/gamma/topk_pair.cpp,
                  --no-reference]
      status: 1
    - arguments: [absent.yaml]
      status: 2
doctor:
  examples:
    - arguments: [--backend, cpu, --self-test, --verdict, memory_limit, --format, json]
      status: 0
      keys: [format, "findings[].subject", "findings[].finding", "findings[].remedy", "self_test[].backend",
             "self_test[].submission", "self_test[].expected", "self_test[].actual", "self_test[].reason",
             "self_test[].warnings[]", "self_test[].passed"]
    - arguments: [--verdict, "none"]
      status: 2
new-operator:
  examples:
    - arguments: [square, mine]
      status: 0
    - arguments: [square, mine]
      status: 2
cache:
  examples:
    - arguments: [--format, json]
      status: 0
      environment: OPJUDGE_CACHE=own-cache
      keys: [format, folder, bytes, limit_bytes]
    - arguments: [clean, --format, yaml]
      status: 0
      environment: OPJUDGE_CACHE=own-cache
      keys: [format, folder, bytes, limit_bytes]
    - arguments: ["none"]
      status: 2
completion:
  examples:
    - arguments: []
      status: 0
manual:
  examples:
    - arguments: []
      status: 0
