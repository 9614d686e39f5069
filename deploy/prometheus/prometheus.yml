global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - unslang.rules.yml

scrape_configs:
  - job_name: unslang
    # Compose's DNS gives one address for each replica of a service.
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9108
        refresh_interval: 5s
