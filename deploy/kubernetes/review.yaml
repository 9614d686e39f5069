apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: unslang-review
spec:
  # The store is one SQLite file. Workers go on without this pod.
  replicas: 1
  serviceName: unslang-review
  selector:
    matchLabels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: review}
  template:
    metadata:
      labels: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: review}
    spec:
      automountServiceAccountToken: false
      # Service links would set variables that begin with UNSLANG_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
        fsGroup: 10001
      terminationGracePeriodSeconds: 15
      containers:
        - name: review
          image: unslang
          args: [serve, --port, "8080"]
          envFrom:
            - configMapRef: {name: unslang}
            - secretRef: {name: unslang-logins, optional: true}
          env:
            - name: UNSLANG_TOKEN
              valueFrom:
                secretKeyRef: {name: unslang, key: review-token}
            - name: UNSLANG_REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: unslang, key: redis-password}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: store, mountPath: /var/lib/unslang}
            # For SQLite's temporary files.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: store}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: unslang-review
spec:
  selector: {app.kubernetes.io/name: unslang, app.kubernetes.io/component: review}
  ports:
    - {name: http, port: 8080, targetPort: http}
