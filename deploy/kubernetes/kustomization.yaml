# docs/deployment.md is the manual. Set the image and the brokers here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - worker.yaml
  - review.yaml
  - redis.yaml
images:
  - name: unslang
    newName: registry.example.com/unslang
    newTag: 0.1.0
# Its name ends in a hash of the settings, so a change restarts the pods.
configMapGenerator:
  - name: unslang
    literals:
      - UNSLANG_KAFKA_BOOTSTRAP_SERVERS=kafka.kafka.svc:9092
      - UNSLANG_REDIS_URL=redis://unslang-redis:6379/0
      # As your cluster needs; docs/managed-kafka.md has the logins. Secrets go in the Secret unslang-logins.
      # - UNSLANG_INPUT_TOPIC=tweets,toots
      # - UNSLANG_INPUT_PATTERN=posts[.].*
      # - UNSLANG_START_AT=latest
      # - UNSLANG_FIELDS=id,normalized
      # - UNSLANG_SCHEMA_REGISTRY_URL=http://schema-registry.kafka.svc:8081
      # - UNSLANG_OUTPUT_FORMAT=avro
      # - UNSLANG_KAFKA_PROPERTIES=client.id=normalizer
