# Has the Prometheus Operator scrape the workers, as the job NAMESPACE/unslang-worker.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: unslang-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: worker}
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      relabelings:
        # A pod's name outlasts its address.
        - {sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance}
