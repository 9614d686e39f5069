# A StatefulSet for its stable names: a restarted pod takes its partitions back without a rebalance.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: unslang-worker
spec:
  # No replica count, so that applying this again does not undo scaling.
  serviceName: unslang-worker
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: worker}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9108"
    spec:
      automountServiceAccountToken: false
      # Service links would set variables that begin with UNSLANG_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      # A worker commits its batch and exits within ten seconds of SIGTERM.
      terminationGracePeriodSeconds: 20
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: worker}
      containers:
        - name: worker
          image: unslang
          args: [run]
          envFrom:
            - configMapRef: {name: unslang}
            - secretRef: {name: unslang-logins, optional: true}
          env:
            - name: UNSLANG_INSTANCE_ID
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: UNSLANG_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: unslang, key: redis-password}
            - {name: UNSLANG_METRICS_PORT, value: "9108"}
            - {name: UNSLANG_WAIT_FOR_DICTIONARY, value: "true"}
            # Long enough for a pod to be replaced. A pod that is gone for good holds its partitions as long.
            - {name: UNSLANG_SESSION_TIMEOUT, value: "45"}
          ports:
            - {name: metrics, containerPort: 9108}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          # Stays good while Kafka or Redis is down, which a restart would not mend.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          # A worker uses one core at most, so a CPU limit could only add pauses.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: unslang-worker
spec:
  clusterIP: None
  # A worker that is not ready has the metrics that say why.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: worker}
  ports:
    - {name: metrics, port: 9108, targetPort: metrics}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: unslang-worker
spec:
  maxUnavailable: 25%
  selector:
    matchLabels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: worker}
