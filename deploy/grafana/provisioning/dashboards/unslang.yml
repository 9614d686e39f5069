apiVersion: 1
providers:
  - name: unslang
    type: file
    options:
      path: /etc/grafana/dashboards
