# yaml-language-server: $schema=schema.json
# What `make run` runs: a generated network of two camps, with one sign in twenty flipped.
input:
  generate: {nodes: 2000, edges: 12000, factions: 2, noise: 0.05, seed: 1}
output: ../output/demo
analyses:
  balance: {trees: 1000}
  frustration: {}
  triangles: {"null": 1000}
  cluster: {lower_bound: true}
  poles: {}
report: true
overwrite: true
