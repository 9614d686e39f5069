# Saved to a volume, so that the queue survives a restart, and new workers need not wait for the review pod.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: unslang-redis
spec:
  replicas: 1
  serviceName: unslang-redis
  selector:
    matchLabels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.4.7-alpine
          args: [redis-server, --port, "6379", --requirepass, $(PASSWORD),
                 --dir, /data, --save, "60", "1", --maxmemory, 512mb]
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: unslang, key: redis-password}
          ports:
            - {name: redis, containerPort: 6379}
          livenessProbe:
            tcpSocket: {port: redis}
          readinessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 2
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: unslang-redis
spec:
  selector: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
