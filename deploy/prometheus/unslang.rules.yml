# Each scrape job is taken for one pipeline. docs/operating.md says what to do about each alert.
groups:
  - name: unslang-words
    rules:
      - record: job_lang:unslang_words:rate5m
        expr: sum by (job, lang) (rate(unslang_words_total[5m])) > 0

      - record: job_lang_stage:unslang_oov:ratio_rate5m
        labels: {stage: before}
        expr: sum by (job, lang) (rate(unslang_oov_words_total[5m])) / job_lang:unslang_words:rate5m

      - record: job_lang_stage:unslang_oov:ratio_rate5m
        labels: {stage: after}
        expr: sum by (job, lang) (rate(unslang_unresolved_words_total[5m])) / job_lang:unslang_words:rate5m

      # A median, so that neither an earlier incident nor this one drags the baseline along.
      - record: job_lang_stage:unslang_oov:median1d
        expr: quantile_over_time(0.5, job_lang_stage:unslang_oov:ratio_rate5m[1d])

      - record: job_lang_rule:unslang_edits_per_word:ratio_rate5m
        expr: |
          sum by (job, lang, rule) (rate(unslang_edits_total[5m]))
            / on (job, lang) group_left job_lang:unslang_words:rate5m

      - record: job:unslang_dictionary_version:max
        expr: max by (job) (unslang_dictionary_version)

      # Fewer words left after normalizing is what reviewing is for, so only a rise counts there.
      - alert: UnslangOovRateOffBaseline
        expr: |
          (
              job_lang_stage:unslang_oov:ratio_rate5m > job_lang_stage:unslang_oov:median1d * 1.5
            or
              job_lang_stage:unslang_oov:ratio_rate5m{stage="before"} < job_lang_stage:unslang_oov:median1d / 1.5
          )
          and abs(job_lang_stage:unslang_oov:ratio_rate5m - job_lang_stage:unslang_oov:median1d) > 0.005
          and on (job, lang) job_lang:unslang_words:rate5m * 300 >= 10000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            The OOV rate of {{ $labels.lang }} {{ $labels.stage }} normalization is
            {{ $value | humanizePercentage }}, far from the last day's median
          runbook: docs/operating.md#unslangoovrateoffbaseline

      # By rule, since one bad entry is lost in the total of a noisy stream. A rule's first edit starts its
      # series, so no series half an hour ago means a share of zero.
      - alert: UnslangReplacementsJumped
        expr: |
          (
              job_lang_rule:unslang_edits_per_word:ratio_rate5m > 0.005
            unless
              job_lang_rule:unslang_edits_per_word:ratio_rate5m
                <= job_lang_rule:unslang_edits_per_word:ratio_rate5m offset 30m * 1.25 + 0.005
          )
          and on (job) job:unslang_dictionary_version:max != job:unslang_dictionary_version:max offset 30m
          and on (job, lang) job_lang:unslang_words:rate5m * 300 >= 10000
          and on (job, lang) job_lang:unslang_words:rate5m offset 30m * 300 >= 10000
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: >-
            Since the dictionary changed, the rule {{ $labels.rule }} edits
            {{ $value | humanizePercentage }} of the words in {{ $labels.lang }}
          runbook: docs/operating.md#unslangreplacementsjumped

  - name: unslang-stream
    rules:
      - record: job:unslang_posts:rate5m
        expr: sum by (job) (rate(unslang_posts_total[5m]))

      # During a rebalance, the last scrapes of two workers can hold the same partition.
      - record: job:unslang_consumer_lag:sum
        expr: sum by (job) (max by (job, topic, partition) (unslang_consumer_lag))

      # A fast stream always has thousands in flight, so lag must also be worth half a minute's work.
      - alert: UnslangLagGrowing
        expr: |
          job:unslang_consumer_lag:sum > 1000
          and job:unslang_consumer_lag:sum > job:unslang_posts:rate5m * 30
          and deriv(job:unslang_consumer_lag:sum[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The workers are {{ $value | humanize }} messages behind, and falling further
          runbook: docs/operating.md#unslanglaggrowing

      # By worker, so that the others can't hide one that is stuck. A quiet stream's keep-alives are not input.
      - alert: UnslangInputWithoutOutput
        expr: |
          sum by (job, instance) (rate(unslang_posts_total{outcome=~"normalized|deleted|tombstone"}[2m])) == 0
          and on (job, instance) (rate(unslang_messages_consumed_total[2m]) > 1 or unslang_consumer_lag > 0)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The worker {{ $labels.instance }} has input but publishes nothing
          runbook: docs/operating.md#unslanginputwithoutoutput

      - alert: UnslangDeadLetters
        expr: |
          sum by (job) (rate(unslang_posts_total{outcome="dead_letter"}[10m]))
            / sum by (job) (rate(unslang_posts_total[10m])) > 0.001
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of messages go to the dead-letter topic"
          runbook: docs/operating.md#unslangdeadletters

      # Workers that are gone report no lag, so no other alert would fire. The second half takes over just
      # before the first forgets the job.
      - alert: UnslangNoWorkerReady
        expr: |
          (group by (job) (last_over_time(unslang_ready[1h])) unless on (job) unslang_ready == 1)
          or absent_over_time(unslang_ready[55m])
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No worker is ready, so no post is being normalized
          runbook: docs/operating.md#unslangnoworkerready

      # Not increase(): a worker finds the loss as it starts, usually before its first scrape.
      - alert: UnslangPostsExpired
        expr: |
          unslang_offsets_lost_total > 0
          unless unslang_offsets_lost_total == unslang_offsets_lost_total offset 1h
        labels: {severity: critical}
        annotations:
          summary: Kafka deleted {{ $value | humanize }} offsets before the worker {{ $labels.instance }} read them
          runbook: docs/operating.md#unslangpostsexpired

      - alert: UnslangInputRewound
        expr: |
          unslang_input_rewinds_total > 0
          unless unslang_input_rewinds_total == unslang_input_rewinds_total offset 1h
        labels: {severity: warning}
        annotations:
          summary: The input topic was {{ $labels.cause }} under the worker {{ $labels.instance }}
          runbook: docs/operating.md#unslanginputrewound

      - alert: UnslangWaitingForRegistry
        expr: count by (job) (unslang_registry_waiting == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The Schema Registry holds up {{ $value }} of the workers
          runbook: docs/operating.md#unslangwaitingforregistry

      # Renewal begins halfway through a token's life, so this usually fires while the workers still run.
      - alert: UnslangTokenNotRenewed
        expr: count by (job) (increase(unslang_token_failures_total[2m]) > 0)
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: No new token for Kafka reaches {{ $value }} of the workers
          runbook: docs/operating.md#unslangtokennotrenewed

  - name: unslang-dictionary
    rules:
      - alert: UnslangRedisDown
        expr: count by (job) (unslang_redis_up == 0)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Redis does not answer {{ $value }} of the workers
          runbook: docs/operating.md#unslangredisdown

      - alert: UnslangDictionaryStale
        expr: |
          count by (job) (
              unslang_dictionary_staleness_seconds > 60
            or
              unslang_dictionary_version < on (job) group_left max by (job) (unslang_dictionary_version)
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The dictionary may be out of date on {{ $value }} of the workers
          runbook: docs/operating.md#unslangdictionarystale
