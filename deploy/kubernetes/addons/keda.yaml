# Scales the workers on lag. Needs KEDA, and the metrics server for the CPU trigger.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: unslang-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: unslang-worker}
  minReplicaCount: 2
  # The partitions of all input topics: any further worker would be idle.
  maxReplicaCount: 12
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Each change is a rebalance, whose pause adds lag, which must not cause the next change.
        scaleUp:
          stabilizationWindowSeconds: 60
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - {type: Percent, value: 25, periodSeconds: 300}
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: UNSLANG_KAFKA_BOOTSTRAP_SERVERS
        consumerGroup: unslang
        # With several topics or a pattern, drop this line: KEDA then takes all that the group reads.
        topic: posts.raw
        # For each worker: a few seconds of its work.
        lagThreshold: "50000"
        offsetResetPolicy: earliest
    # Lag is near zero whenever there are enough workers, so on lag alone they would be taken away again.
    - type: cpu
      metricType: Utilization
      metadata: {value: "70"}
