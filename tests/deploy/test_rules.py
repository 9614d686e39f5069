import re

from tests.deploy.files import DEPLOY, ROOT, load, need, output_of

RULES = [rule for group in load("deploy/prometheus/unslang.rules.yml")["groups"] for rule in group["rules"]]
ALERTS = {rule["alert"]: rule for rule in RULES if "alert" in rule}


def test_prometheus_accepts_its_configuration():
    need("promtool")
    assert f"{len(RULES)} rules found" in output_of(
        "promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml"
    )


def test_the_alerts_pass_their_promtool_tests():
    need("promtool")
    assert "SUCCESS" in output_of("promtool", "test", "rules", DEPLOY / "prometheus/unslang.rules.test.yml")


def test_each_alert_is_tested_both_firing_and_quiet():
    tests = load("deploy/prometheus/unslang.rules.test.yml")["tests"]
    cases = {(case["alertname"], "exp_alerts" in case) for test in tests for case in test["alert_rule_test"]}
    assert cases == {(name, fires) for name in ALERTS for fires in (True, False)}


def test_each_alert_links_to_its_own_part_of_the_runbook():
    headings = re.findall(r"^### (Unslang\w+)$", (ROOT / "docs/operating.md").read_text(), re.MULTILINE)
    links = {name: rule["annotations"]["runbook"] for name, rule in ALERTS.items()}
    assert links == {name: f"docs/operating.md#{name.lower()}" for name in headings}
