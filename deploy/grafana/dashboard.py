"""The Grafana dashboard. `python -m deploy.grafana.dashboard` writes dashboards/unslang.json."""

from collections.abc import Iterator
from pathlib import Path

from grafana_foundation_sdk.builders import dashboard, stat, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common
from grafana_foundation_sdk.models import dashboard as model

from deploy.grafana.panels import SOURCE, dashed, graph, link, marked, number, stacked

FILE = Path(__file__).with_name("dashboards") / "unslang.json"

JOB = 'job="$job"'
LANGUAGES = f'{JOB}, lang=~"$lang"'
DEAD = f'{JOB}, outcome="dead_letter"'
TRENDING = "${review:raw}/queue?sort=growth"
BEFORE, AFTER = "oov_words_total", "unresolved_words_total"

Panels = Iterator[stat.Panel | timeseries.Panel]


def rate(metric: str, labels: str = JOB, by: str = "", offset: str = "") -> str:
    window = "[$__rate_interval]" + (offset and f" offset {offset}")
    return f"sum{by and f' by ({by}) '}(rate(unslang_{metric}{{{labels}}}{window}))"


def share_of_words(metric: str, by: str = "", offset: str = "") -> str:
    """A ratio of sums, never a mean of ratios, so that a busy worker weighs more than an idle one."""
    return f"{rate(metric, LANGUAGES, by, offset)} / ({rate('words_total', LANGUAGES, by, offset)} > 0)"


def quantile(share: float, histogram: str) -> str:
    return f"histogram_quantile({share}, {rate(f'{histogram}_bucket', by='le')})"


def health() -> Panels:
    firing = 'ALERTS{alertname=~"Unslang.*", alertstate="firing", job=~"$job|"}'
    yield (
        number(
            "Alerts",
            "Those that are firing. docs/operating.md says what to do about each.",
            f'group by (alertname) ({firing}) or on () label_replace(vector(0), "alertname", "none", "", "")',
            "none",
            [(None, "green"), (1, "red")],
        )
        .span(24)
        .height(3)
        .display_name("${__field.labels.alertname}")
        .text_mode(common.BigValueTextMode.NAME)
        .color_mode(common.BigValueColorMode.BACKGROUND)
    )
    yield number(
        "Workers ready",
        "Those that have their dictionary, reach Kafka and are in the consumer group.",
        f"sum(unslang_ready{{{JOB}}}) or vector(0)",
        "none",
        [(None, "red"), (1, "green")],
    )
    for server in ("Kafka", "Redis"):
        yield number(
            f"{server} reached",
            f"The share of the workers that {server} answers.",
            f"avg(unslang_{server.lower()}_up{{{JOB}}})",
            "percentunit",
            [(None, "red"), (1, "green")],
        )
    posts = rate("posts_total", f'{JOB}, outcome="normalized"')
    yield number("Posts a second", "Normalized and delivered.", posts, "short")
    yield number(
        "Lag",
        "Messages that wait in the partitions that workers hold.",
        f"sum(max by (topic, partition) (unslang_consumer_lag{{{JOB}}}))",
        "short",
    )
    yield number(
        "Dead letters",
        "The share of messages that can't be used. The alert is at 0.1%.",
        f"{rate('posts_total', DEAD)} / ({rate('posts_total')} > 0)",
        "percentunit",
        [(None, "green"), (0.001, "red")],
    ).no_value("no input")


def vocabulary() -> Panels:
    lines = {"before": share_of_words(BEFORE), "after": share_of_words(AFTER)}
    lines["before, a day ago"] = share_of_words(BEFORE, offset="1d")
    lines["after, a day ago"] = share_of_words(AFTER, offset="1d")
    meaning = (
        "Before: words that were not standard as they came. After: words left for review, each once a post."
    )
    overall = graph("OOV rate, before and after", meaning, lines, "percentunit", 12)
    yield dashed(overall, ".*ago").links([link("Trending unknown words", TRENDING)])

    now, usual = (
        f"job_lang_stage:unslang_oov:{name}{{{LANGUAGES}}}" for name in ("ratio_rate5m", "median1d")
    )
    against_past = graph(
        "OOV rate against its baseline",
        "The last five minutes over the last day's median: 1 is usual, and the alert is outside the dashed "
        "lines. Needs the recording rules.",
        {"{{lang}} {{stage}}": f"{now} / ({usual} > 0)"},
        "suffix:×",
        12,
    )
    yield marked(against_past, [(None, "transparent"), (0.67, "orange"), (1.5, "orange")]).axis_soft_max(2)

    has_oov = f"{rate(BEFORE, LANGUAGES, 'lang')} > 0"
    for stage, metric in (("before", BEFORE), ("after", AFTER)):
        yield graph(
            f"OOV rate {stage}, by language",
            "Languages that have no OOV word are left out. Click a line for its trending words.",
            {"{{lang}}": f"{share_of_words(metric, 'lang')} and {has_oov}"},
            "percentunit",
        ).data_links([link("Trending unknown words", TRENDING + "&lang=${__field.labels.lang}")])
    by_language = {"{{lang}}": f"{rate('language_posts_total', LANGUAGES, 'lang')} > 0"}
    yield stacked(graph("Posts by language", "A change of mix moves the overall rate.", by_language, "cps"))


def rules() -> Panels:
    by_rule = rate("edits_total", LANGUAGES, "rule")
    for title, description, whole in (
        ("Edits per word, by rule", "The rule `dictionary` is your own entries.", "words_total"),
        ("Each rule's share of the edits", "Masking, stripping and HTML escapes count too.", "edits_total"),
    ):
        lines = {"{{rule}}": f"{by_rule} / on () group_left () ({rate(whole, LANGUAGES)} > 0)"}
        yield stacked(graph(title, description, lines, "percentunit", 12))


def stream() -> Panels:
    outcomes = {"{{outcome}}": rate("posts_total", by="outcome")}
    yield stacked(graph("Throughput", "Counted once Kafka has confirmed the batch.", outcomes, "cps"))
    yield graph(
        "Lag by partition",
        "The ten furthest behind. One far above the rest has a hot key or a slow worker.",
        {"{{topic}} {{partition}}": f"topk(10, max by (topic, partition) (unslang_consumer_lag{{{JOB}}}))"},
        "short",
    )
    latencies = {f"p{percent}": quantile(percent / 100, "latency_seconds") for percent in (50, 95, 99)}
    latencies["one batch, p95"] = quantile(0.95, "batch_seconds")
    yield graph("Latency", "From a message's own timestamp to its commit, so lag is in it.", latencies, "s")
    yield graph(
        "Dead letters by reason",
        "Each letter's headers say what is wrong with it.",
        {"all": rate("posts_total", DEAD), "{{reason}}": rate("dead_letters_total", by="reason")},
        "cps",
    )
    of_workers = f"and on (job, instance) unslang_ready{{{JOB}}}"
    yield graph(
        "CPU by worker",
        "Of one core, which is all that a worker can use.",
        {"{{instance}}": f"rate(process_cpu_seconds_total{{{JOB}}}[$__rate_interval]) {of_workers}"},
        "percentunit",
    ).axis_soft_max(1)
    memory = {"{{instance}}": f"process_resident_memory_bytes{{{JOB}}} {of_workers}"}
    yield graph("Memory by worker", "Resident.", memory, "bytes")
    trouble = {
        "seconds paused by a quota": rate("kafka_throttled_seconds_total"),
        "reconnections": rate("kafka_reconnects_total"),
        "input {{cause}}": rate("input_rewinds_total", by="cause"),
    }
    yield graph(
        "Trouble with Kafka", "Each second. The workers' logs have the details.", trouble, "short", 12
    )
    others = {
        "workers that wait for the registry": f"sum(unslang_registry_waiting{{{JOB}}})",
        "registry failures a second": rate("registry_failures_total"),
        "token failures a second": rate("token_failures_total"),
    }
    yield graph(
        "Schema Registry and tokens",
        "A worker waits for a schema that it lacks, and once its last token has expired.",
        others,
        "short",
        12,
    )


def review() -> Panels:
    yield graph(
        "Queue size",
        "Unknown words that wait for a decision.",
        {"words": f"max(unslang_review_queue_size{{{JOB}}})"},
        "short",
    ).links([link("Trending unknown words", TRENDING)])
    yield graph(
        "Queue age",
        "The longest wait among the 20 most frequent words.",
        {"age": f"max(unslang_review_queue_age_seconds{{{JOB}}})"},
        "s",
    )
    yield graph(
        "Posts left out of the queue",
        "Redis is down or too slow for them. They are still normalized and delivered.",
        {"dropped": rate("review_dropped_total")},
        "cps",
    )
    versions = graph(
        "Dictionary version by worker",
        "The lines should lie on one another.",
        {"{{instance}}": f"unslang_dictionary_version{{{JOB}}}"},
        "none",
        12,
    )
    yield versions.decimals(0).line_interpolation(common.LineInterpolation.STEP_AFTER)
    yield graph(
        "Dictionary staleness by worker",
        "Since each last knew that its dictionary was current.",
        {"{{instance}}": f"unslang_dictionary_staleness_seconds{{{JOB}}}"},
        "s",
        12,
    ).axis_soft_max(5)


def choice(name: str, label: str, query: str) -> dashboard.QueryVariable:
    variable = dashboard.QueryVariable(name).label(label).datasource(SOURCE).query(query)
    return variable.refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED).sort(
        model.VariableSort.ALPHABETICAL_ASC
    )


def build() -> model.Dashboard:
    languages = choice("lang", "Language", f"label_values(unslang_words_total{{{JOB}}}, lang)")
    everything = model.VariableOption(text="All", value="$__all")
    page = "http://localhost:8080"
    review_page = dashboard.TextBoxVariable("review").label("Review page").default_value(page)
    version = f"max(unslang_dictionary_version{{{JOB}}})"
    earlier = f"max(unslang_dictionary_version{{{JOB}}} offset $__rate_interval)"
    changes = dashboard.AnnotationQuery().name("Dictionary changes").datasource(SOURCE).icon_color("purple")
    made = (
        dashboard.Dashboard("unslang")
        .uid("unslang")
        .tags(["unslang"])
        .time("now-1h", "now")
        .refresh("30s")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .link(link("Trending unknown words", TRENDING))
        .with_variable(dashboard.DatasourceVariable("source").label("Source").type("prometheus"))
        .with_variable(choice("job", "Job", "label_values(unslang_ready, job)"))
        .with_variable(languages.multi(True).include_all(True).all_value(".+").current(everything))
        .with_variable(review_page.current(model.VariableOption(text=page, value=page)))
        .annotation(
            changes.enable(True).expr(f"{version} != {earlier}").title_format("The dictionary changed")
        )
    )
    for title, panels in (
        ("Health", health()),
        ("Out-of-vocabulary (OOV) words", vocabulary()),
        ("Rules", rules()),
        ("Stream", stream()),
        ("Review queue and dictionary", review()),
    ):
        made.with_row(dashboard.Row(title))
        for panel in panels:
            made.with_panel(panel)
    built = made.build()
    for place, built_panel in enumerate(built.panels or (), 1):
        built_panel.id_val = place
    return built


def render() -> str:
    return JSONEncoder(sort_keys=True, indent=2).encode(build()) + "\n"


if __name__ == "__main__":
    FILE.write_text(render())
