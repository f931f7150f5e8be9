# yaml-language-server: $schema=schema.json
# For slurm.sh. After a pre-emption, the same script resumes from the checkpoint.
input: edges.csv
output: ../output/slurm
scheduler: scheduler.json  # slurm.sh gives each job a file of its own
tls_ca_file: tls/ca.pem
tls_cert: tls/cluster.pem
tls_key: tls/cluster.key
device: gpu
cluster_timeout: 300  # workers on other nodes can be slow to start
checkpoint_every: 30
analyses:
  balance: {trees: 10000000}
