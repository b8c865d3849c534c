# A whole configuration for Prometheus, or the parts to add to yours. See docs/reference/monitoring.md.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: cubematch
    static_configs:
      # Each node's --metrics-port. Each further worker has the next port up.
      - targets: ["127.0.0.1:9765"]
