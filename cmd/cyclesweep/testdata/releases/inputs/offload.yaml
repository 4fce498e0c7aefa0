name: offload
workload: mlkem-optimized
regions: {keygen: mlkem_keygen, decapsulate: mlkem_decapsulate}
offload:
  permutation: {symbol: keccak_f1600, latency: 24, transfer: {latency: 4, bytes: 400}}
sweep:
  machine: [minor, cva6]
  offload.permutation.latency: [24, 2400]
