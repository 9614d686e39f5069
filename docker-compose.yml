# The whole pipeline on one machine. docs/deployment.md is the manual.
#
#   docker compose up --detach --scale worker=2
#   docker compose --profile demo up              also feeds example posts and scores them
name: unslang

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  cap_drop: [ALL]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-unslang: &unslang
  <<: *service
  build:
    context: .
    args: {EXTRAS: "${EXTRAS:-}"}
  init: true
  read_only: true
  tmpfs: [/tmp]

x-kafka-address: &kafka-address
  UNSLANG_KAFKA_BOOTSTRAP_SERVERS: kafka:19092

# The review page previews posts as the workers normalize them, so text settings go here.
x-settings: &settings
  <<: *kafka-address
  UNSLANG_REDIS_URL: redis://redis:6379/0
  UNSLANG_REDIS_PASSWORD_FILE: /etc/unslang/credentials/redis-password
  UNSLANG_PRESET: ${UNSLANG_PRESET:-default}

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 2m

services:
  credentials:
    <<: *unslang
    restart: "no"
    entrypoint: [python, /opt/compose/credentials.py, /etc/unslang/credentials]
    volumes:
      - ./deploy/compose:/opt/compose:ro
      - credentials:/etc/unslang/credentials

  kafka:
    <<: *service
    image: apache/kafka:4.1.2
    # One setting discards all of the image's defaults, so this is the whole configuration.
    environment:
      CLUSTER_ID: unslang-compose-node-0
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://0.0.0.0:19092,OUTSIDE://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: "1"
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    stop_grace_period: 30s
    healthcheck:
      <<: *checks
      # Kafka's own tools would start a JVM for each check.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/19092"]

  topics:
    <<: *unslang
    restart: "no"
    entrypoint: [python, /opt/compose/topics.py, "${PARTITIONS:-12}"]
    environment:
      <<: *kafka-address
      UNSLANG_INPUT_TOPIC: "${UNSLANG_INPUT_TOPIC:-}"
    volumes: ["./deploy/compose:/opt/compose:ro"]
    depends_on:
      kafka: {condition: service_healthy}

  redis:
    <<: *service
    image: redis:7.4.7-alpine
    user: redis
    # Saved, so that the queue survives a reboot, and workers need not wait for the review service.
    command: [redis-server, /etc/unslang/credentials/redis.conf, --port, "6379",
              --dir, /data, --save, "60", "1", --maxmemory, 512mb]
    volumes:
      - credentials:/etc/unslang/credentials:ro
      - redis:/data
    depends_on:
      credentials: {condition: service_completed_successfully}
    healthcheck:
      <<: *checks
      test:
        - CMD-SHELL
        - REDISCLI_AUTH=$$(cat /etc/unslang/credentials/redis-password) redis-cli -p 6379 ping | grep PONG

  worker:
    <<: *unslang
    command: [run]
    environment:
      <<: *settings
      UNSLANG_DELIVERY: ${UNSLANG_DELIVERY:-at-least-once}
      UNSLANG_INPUT_TOPIC: "${UNSLANG_INPUT_TOPIC:-}"
      UNSLANG_INPUT_PATTERN: "${UNSLANG_INPUT_PATTERN:-}"
      UNSLANG_START_AT: ${UNSLANG_START_AT:-earliest}
      UNSLANG_FIELDS: "${UNSLANG_FIELDS:-}"
      UNSLANG_ENRICH: "${UNSLANG_ENRICH:-false}"
      UNSLANG_SOURCE_HEADERS: "${UNSLANG_SOURCE_HEADERS:-true}"
      UNSLANG_SCHEMA_REGISTRY_URL: "${UNSLANG_SCHEMA_REGISTRY_URL:-}"
      UNSLANG_OUTPUT_FORMAT: ${UNSLANG_OUTPUT_FORMAT:-json}
      UNSLANG_METRICS_PORT: "9108"
      UNSLANG_WAIT_FOR_DICTIONARY: "true"
    # Any other setting of the workers', such as a login, which must not stand in this file.
    env_file: [{path: worker.env, required: false}]
    volumes: ["credentials:/etc/unslang/credentials:ro"]
    stop_grace_period: 15s
    depends_on:
      topics: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
      review: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - &is-ready |
          import http.client, sys
          connection = http.client.HTTPConnection(sys.argv[1])
          connection.request("GET", "/readyz")
          reply = connection.getresponse()
          print(reply.read().decode())
          sys.exit(reply.status != 200)
        - 127.0.0.1:9108

  review:
    <<: *unslang
    command: [serve, --port, "8080"]
    environment:
      <<: *settings
      UNSLANG_TOKEN_FILE: /etc/unslang/credentials/review-token
    ports: ["127.0.0.1:${REVIEW_PORT:-8080}:8080"]
    volumes:
      - credentials:/etc/unslang/credentials:ro
      - store:/var/lib/unslang
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, *is-ready, "127.0.0.1:8080"]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --web.listen-address=0.0.0.0:9090
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *checks
      test: [CMD, promtool, query, instant, "http://127.0.0.1:9090", "1"]

  grafana:
    <<: *service
    image: grafana/grafana:12.3.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /etc/unslang/credentials/grafana-password
      # Looking needs no login: the metrics hold no post text, and Prometheus shows the same.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/unslang.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - credentials:/etc/unslang/credentials:ro
      - grafana:/var/lib/grafana
    depends_on:
      credentials: {condition: service_completed_successfully}
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

  feed:
    <<: *unslang
    profiles: [demo]
    entrypoint: [python, /opt/compose/feed.py, /opt/examples/posts.jsonl]
    environment: *kafka-address
    volumes:
      - ./deploy/compose:/opt/compose:ro
      - ./examples:/opt/examples:ro
    depends_on:
      topics: {condition: service_completed_successfully}

  sentiment:
    <<: *unslang
    profiles: [demo]
    build: {context: ., target: demo}
    entrypoint: [python, /opt/examples/sentiment.py]
    environment: *kafka-address
    volumes: ["./examples:/opt/examples:ro"]
    depends_on:
      topics: {condition: service_completed_successfully}

volumes:
  credentials:
  kafka:
  redis:
  store:
  prometheus:
  grafana:
