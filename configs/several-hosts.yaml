# yaml-language-server: $schema=schema.json
# Joins a running Dask cluster over TLS. This host needs no GPU. Workers read and write if they see the same paths.
input: edges.csv
output: ../output/several-hosts
scheduler: tls://scheduler.example.org:8786
tls_ca_file: tls/ca.pem
tls_cert: tls/client.pem
tls_key: tls/client.key
device: gpu  # of the workers
analyses:
  balance: {trees: 10000000}
