# Spreads a run over three machines, joins it and gates it.
# In your own repository, write `uses: OWNER/proofmark@TAG` for `uses: ./`, and name your recipe and baseline.
name: benchmark
on: [pull_request]
permissions: { contents: read }

jobs:
  scan:
    runs-on: ubuntu-latest
    strategy:
      matrix: { shard: [1, 2, 3] }
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          scanner: bandit
          arguments: --shard ${{ matrix.shard }}/3
      - uses: actions/upload-artifact@v5
        with:
          name: shard-${{ matrix.shard }}
          path: proofmark-run

  gate:
    needs: scan
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { pattern: shard-*, path: shards }
      - uses: ./
      - run: proofmark merge shards --run-dir proofmark-run
      - uses: ./
        with:
          baseline: benchmarks/bandit
          junit: gate.xml
