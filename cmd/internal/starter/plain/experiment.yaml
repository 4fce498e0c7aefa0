# yaml-language-server: $schema=experiment.schema.json
# Run it with `cyclesweep sweep experiment.yaml`. Add --dry-run to see the points first.
name: my-experiment
machine: machine.yaml          # a preset or a file; paths start at this folder
workload: sha3-shatr           # a bundled workload, or your own static ELF file
baselines: [sha3-optimized]    # each must print what the workload prints
args: [--bytes, "{bytes}"]
vars: {bytes: 4096}
sweep:
  units.keccak.round.latency: {from: 1, to: 64, times: 2}
  units.keccak.transfer.latency: [1, 8]
seeds: 3
search:
  - {axis: units.keccak.round.latency, speedup: 1} # the latency at which the gain is gone

# To price a function of your own program as hardware, with no recompile, drop the baselines and use:
# offload:
#   kernel: {symbol: my_function, latency: 24, transfer: {latency: 4, bytes: 400, bytes_per_cycle: 8}}
# and sweep offload.kernel.latency.
