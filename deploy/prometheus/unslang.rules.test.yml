# promtool test rules unslang.rules.test.yml
# A sample a minute: `0+60x9` counts one a second for nine minutes. Most cases give a second job, language
# or worker that comes close to the alert and must stay quiet.
rule_files: [unslang.rules.yml]
evaluation_interval: 1m
group_eval_order: [unslang-words, unslang-stream, unslang-dictionary]

tests:
  - name: a doubled OOV rate alerts after a quarter of an hour, and only with enough words
    interval: 1m
    input_series:
      - {series: 'unslang_words_total{job="u", lang="en"}', values: 0+10000x120}
      - {series: 'unslang_oov_words_total{job="u", lang="en"}', values: 0+1000x89 90000+2000x30}
      - {series: 'unslang_words_total{job="u", lang="ms"}', values: 0+1000x120}
      - {series: 'unslang_oov_words_total{job="u", lang="ms"}', values: 0+100x89 9000+200x30}
      - {series: 'unslang_words_total{job="u", lang="id"}', values: 0+10000x120}
      - {series: 'unslang_oov_words_total{job="u", lang="id"}', values: 0+1000x89 90000+1400x30}
    alert_rule_test:
      - {eval_time: 100m, alertname: UnslangOovRateOffBaseline}
      - eval_time: 115m
        alertname: UnslangOovRateOffBaseline
        exp_alerts:
          - exp_labels: {job: u, lang: en, stage: before, severity: warning}
            exp_annotations:
              summary: The OOV rate of en before normalization is 20%, far from the last day's median
              runbook: docs/operating.md#unslangoovrateoffbaseline

  - name: a fall alerts before normalization, a rise after it, and a tiny rate may double
    interval: 1m
    input_series:
      - {series: 'unslang_words_total{job="u", lang="en"}', values: 0+10000x120}
      - {series: 'unslang_oov_words_total{job="u", lang="en"}', values: 0+1000x89 90000+500x30}
      - {series: 'unslang_unresolved_words_total{job="u", lang="en"}', values: 0+400x89 36000+100x30}
      - {series: 'unslang_words_total{job="u", lang="ms"}', values: 0+10000x120}
      - {series: 'unslang_unresolved_words_total{job="u", lang="ms"}', values: 0+100x89 9000+300x30}
      - {series: 'unslang_words_total{job="u", lang="id"}', values: 0+10000x120}
      - {series: 'unslang_unresolved_words_total{job="u", lang="id"}', values: 0+10x89 900+30x30}
    alert_rule_test:
      - eval_time: 115m
        alertname: UnslangOovRateOffBaseline
        exp_alerts:
          - exp_labels: {job: u, lang: en, stage: before, severity: warning}
            exp_annotations:
              summary: The OOV rate of en before normalization is 5%, far from the last day's median
              runbook: docs/operating.md#unslangoovrateoffbaseline
          - exp_labels: {job: u, lang: ms, stage: after, severity: warning}
            exp_annotations:
              summary: The OOV rate of ms after normalization is 3%, far from the last day's median
              runbook: docs/operating.md#unslangoovrateoffbaseline

  - name: a jump in replacements alerts only after a dictionary change, even from a rule's first edit
    interval: 1m
    input_series:
      - {series: 'unslang_dictionary_version{job="changed"}', values: 3x44 4x45}
      - {series: 'unslang_words_total{job="changed", lang="en"}', values: 0+10000x90}
      - {series: 'unslang_edits_total{job="changed", lang="en", rule="dictionary"}', values: _x45 0+200x45}
      - {series: 'unslang_edits_total{job="changed", lang="en", rule="short-form"}', values: 0+800x44 36000+900x45}
      - {series: 'unslang_words_total{job="changed", lang="ms"}', values: 0+10000x90}
      - {series: 'unslang_edits_total{job="changed", lang="ms", rule="dictionary"}', values: 0+100x44 4500+300x45}
      # Too few words now, and too few to compare with.
      - {series: 'unslang_words_total{job="changed", lang="id"}', values: 0+10000x44 450000+100x45}
      - {series: 'unslang_edits_total{job="changed", lang="id", rule="dictionary"}', values: _x45 0+20x45}
      - {series: 'unslang_words_total{job="changed", lang="es"}', values: _x45 0+10000x45}
      - {series: 'unslang_edits_total{job="changed", lang="es", rule="short-form"}', values: _x45 0+800x45}
      - {series: 'unslang_dictionary_version{job="same"}', values: 3x90}
      - {series: 'unslang_words_total{job="same", lang="en"}', values: 0+10000x90}
      - {series: 'unslang_edits_total{job="same", lang="en", rule="dictionary"}', values: 0+100x44 4500+300x45}
    alert_rule_test:
      - {eval_time: 44m, alertname: UnslangReplacementsJumped}
      - eval_time: 58m
        alertname: UnslangReplacementsJumped
        exp_alerts:
          - exp_labels: {job: changed, lang: en, rule: dictionary, severity: warning}
            exp_annotations:
              summary: Since the dictionary changed, the rule dictionary edits 2% of the words in en
              runbook: docs/operating.md#unslangreplacementsjumped
          - exp_labels: {job: changed, lang: ms, rule: dictionary, severity: warning}
            exp_annotations:
              summary: Since the dictionary changed, the rule dictionary edits 3% of the words in ms
              runbook: docs/operating.md#unslangreplacementsjumped
      - {eval_time: 85m, alertname: UnslangReplacementsJumped}

  - name: lag alerts when it grows, not when it drains, is tiny, or is a few seconds' work
    interval: 1m
    input_series:
      - {series: 'unslang_consumer_lag{job="growing", instance="a", partition="0"}', values: 0+5000x20}
      - {series: 'unslang_consumer_lag{job="growing", instance="b", partition="0"}', values: 0+4000x20}
      - {series: 'unslang_consumer_lag{job="growing", instance="b", partition="1"}', values: 0+1000x20}
      - {series: 'unslang_posts_total{job="growing"}', values: 0+6000x20}
      - {series: 'unslang_consumer_lag{job="draining", partition="0"}', values: 900000-5000x20}
      - {series: 'unslang_posts_total{job="draining"}', values: 0+6000x20}
      - {series: 'unslang_consumer_lag{job="tiny", partition="0"}', values: 0+20x20}
      - {series: 'unslang_posts_total{job="tiny"}', values: 0+60x20}
      - {series: 'unslang_consumer_lag{job="fast", partition="0"}', values: 0+5000x20}
      - {series: 'unslang_posts_total{job="fast"}', values: 0+6000000x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: UnslangLagGrowing}
      - eval_time: 20m
        alertname: UnslangLagGrowing
        exp_alerts:
          - exp_labels: {job: growing, severity: warning}
            exp_annotations:
              summary: The workers are 120k messages behind, and falling further
              runbook: docs/operating.md#unslanglaggrowing

  - name: a stuck worker and one that skips everything alert, a busy one and a quiet one do not
    interval: 1m
    input_series:
      - {series: 'unslang_posts_total{job="u", instance="stuck", outcome="normalized"}', values: 0+600x5 3000x15}
      - {series: 'unslang_consumer_lag{job="u", instance="stuck", partition="0"}', values: 0x5 600+600x15}
      - {series: 'unslang_posts_total{job="u", instance="skipping", outcome="normalized"}', values: 0+600x5 3000x15}
      - {series: 'unslang_posts_total{job="u", instance="skipping", outcome="skipped"}', values: 0x5 600+600x15}
      - {series: 'unslang_messages_consumed_total{job="u", instance="skipping"}', values: 0+600x20}
      - {series: 'unslang_posts_total{job="u", instance="busy", outcome="normalized"}', values: 0+600x20}
      - {series: 'unslang_messages_consumed_total{job="u", instance="busy"}', values: 0+600x20}
      - {series: 'unslang_consumer_lag{job="u", instance="busy", partition="1"}', values: 50x20}
      - {series: 'unslang_posts_total{job="u", instance="quiet", outcome="normalized"}', values: 0x20}
      - {series: 'unslang_messages_consumed_total{job="u", instance="quiet"}', values: 0+3x20}
      - {series: 'unslang_consumer_lag{job="u", instance="quiet", partition="2"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: UnslangInputWithoutOutput}
      - eval_time: 15m
        alertname: UnslangInputWithoutOutput
        exp_alerts:
          - exp_labels: {job: u, instance: stuck, severity: critical}
            exp_annotations:
              summary: The worker stuck has input but publishes nothing
              runbook: docs/operating.md#unslanginputwithoutoutput
          - exp_labels: {job: u, instance: skipping, severity: critical}
            exp_annotations:
              summary: The worker skipping has input but publishes nothing
              runbook: docs/operating.md#unslanginputwithoutoutput

  - name: dead letters alert above one in a thousand
    interval: 1m
    input_series:
      - {series: 'unslang_posts_total{job="above", outcome="normalized"}', values: 0+9989x20}
      - {series: 'unslang_posts_total{job="above", outcome="dead_letter"}', values: 0+11x20}
      - {series: 'unslang_posts_total{job="below", outcome="normalized"}', values: 0+9991x20}
      - {series: 'unslang_posts_total{job="below", outcome="dead_letter"}', values: 0+9x20}
      - {series: 'unslang_posts_total{job="idle", outcome="dead_letter"}', values: 7x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: UnslangDeadLetters}
      - eval_time: 20m
        alertname: UnslangDeadLetters
        exp_alerts:
          - exp_labels: {job: above, severity: warning}
            exp_annotations:
              summary: 0.11% of messages go to the dead-letter topic
              runbook: docs/operating.md#unslangdeadletters

  - name: a job alerts when its workers are unready or gone, not while one is ready
    interval: 1m
    input_series:
      - {series: 'unslang_ready{job="unready", instance="a"}', values: 1x5 0x10}
      - {series: 'unslang_ready{job="gone", instance="a"}', values: 1x5 stale}
      - {series: 'unslang_ready{job="partly", instance="a"}', values: 1x16}
      - {series: 'unslang_ready{job="partly", instance="b"}', values: 0x16}
    alert_rule_test:
      - {eval_time: 7m, alertname: UnslangNoWorkerReady}
      - eval_time: 15m
        alertname: UnslangNoWorkerReady
        exp_alerts:
          - exp_labels: {job: unready, severity: critical}
            exp_annotations: &no-worker
              summary: No worker is ready, so no post is being normalized
              runbook: docs/operating.md#unslangnoworkerready
          - exp_labels: {job: gone, severity: critical}
            exp_annotations: *no-worker

  - name: the alert goes on when the workers have been gone for over an hour
    interval: 1m
    input_series:
      - {series: 'unslang_ready{job="gone", instance="a"}', values: 1 stale}
    alert_rule_test:
      - eval_time: 61m
        alertname: UnslangNoWorkerReady
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: *no-worker

  - name: expired posts alert for an hour, even if found before the first scrape
    interval: 1m
    input_series:
      - {series: 'unslang_offsets_lost_total{job="u", instance="a"}', values: _x5 500x70}
      - {series: 'unslang_offsets_lost_total{job="u", instance="b"}', values: 0x75}
    alert_rule_test:
      - eval_time: 6m
        alertname: UnslangPostsExpired
        exp_alerts:
          - exp_labels: {job: u, instance: a, severity: critical}
            exp_annotations:
              summary: Kafka deleted 500 offsets before the worker a read them
              runbook: docs/operating.md#unslangpostsexpired
      - {eval_time: 70m, alertname: UnslangPostsExpired}

  - name: a rewound input alerts for an hour, with its cause
    interval: 1m
    input_series:
      - {series: 'unslang_input_rewinds_total{job="u", instance="a", cause="truncated"}', values: _x5 1x70}
      - {series: 'unslang_input_rewinds_total{job="u", instance="a", cause="recreated"}', values: 0x75}
    alert_rule_test:
      - eval_time: 6m
        alertname: UnslangInputRewound
        exp_alerts:
          - exp_labels: {job: u, instance: a, cause: truncated, severity: warning}
            exp_annotations:
              summary: The input topic was truncated under the worker a
              runbook: docs/operating.md#unslanginputrewound
      - {eval_time: 70m, alertname: UnslangInputRewound}

  - name: Redis alerts when it stays down, not when it restarts
    interval: 1m
    input_series:
      - {series: 'unslang_redis_up{job="u", instance="a"}', values: 1 0 1 1 1 0x5}
      - {series: 'unslang_redis_up{job="u", instance="b"}', values: 1 0 1 1 1 0x5}
      - {series: 'unslang_redis_up{job="u", instance="c"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: UnslangRedisDown}
      - eval_time: 8m
        alertname: UnslangRedisDown
        exp_alerts:
          - exp_labels: {job: u, severity: warning}
            exp_annotations:
              summary: Redis does not answer 2 of the workers
              runbook: docs/operating.md#unslangredisdown

  - name: a dictionary is stale when it goes unconfirmed or is behind the other workers'
    interval: 1m
    input_series:
      - {series: 'unslang_dictionary_version{job="u", instance="current"}', values: 7x20}
      - {series: 'unslang_dictionary_staleness_seconds{job="u", instance="current"}', values: 0.2x20}
      - {series: 'unslang_dictionary_version{job="u", instance="unconfirmed"}', values: 7x20}
      - {series: 'unslang_dictionary_staleness_seconds{job="u", instance="unconfirmed"}', values: 0+60x20}
      - {series: 'unslang_dictionary_version{job="u", instance="behind"}', values: 6x20}
      - {series: 'unslang_dictionary_staleness_seconds{job="u", instance="behind"}', values: 0.2x20}
      - {series: 'unslang_dictionary_version{job="another", instance="alone"}', values: 2x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: UnslangDictionaryStale}
      - eval_time: 15m
        alertname: UnslangDictionaryStale
        exp_alerts:
          - exp_labels: {job: u, severity: warning}
            exp_annotations:
              summary: The dictionary may be out of date on 2 of the workers
              runbook: docs/operating.md#unslangdictionarystale

  - name: a wait for the registry alerts unless it is brief
    interval: 1m
    input_series:
      - {series: 'unslang_registry_waiting{job="u", instance="a"}', values: 0 1 0 0 0 1x5}
      - {series: 'unslang_registry_waiting{job="u", instance="b"}', values: 0x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: UnslangWaitingForRegistry}
      - eval_time: 8m
        alertname: UnslangWaitingForRegistry
        exp_alerts:
          - exp_labels: {job: u, severity: critical}
            exp_annotations:
              summary: The Schema Registry holds up 1 of the workers
              runbook: docs/operating.md#unslangwaitingforregistry

  - name: a source of tokens alerts when it goes on failing, and not for one failure
    interval: 1m
    input_series:
      - {series: 'unslang_token_failures_total{job="u", instance="failing"}', values: 0x3 7+7x10}
      - {series: 'unslang_token_failures_total{job="u", instance="once"}', values: 0x4 1x9}
    alert_rule_test:
      - {eval_time: 5m, alertname: UnslangTokenNotRenewed}
      - eval_time: 9m
        alertname: UnslangTokenNotRenewed
        exp_alerts:
          - exp_labels: {job: u, severity: warning}
            exp_annotations:
              summary: No new token for Kafka reaches 1 of the workers
              runbook: docs/operating.md#unslangtokennotrenewed
