"""The dashboard's file. Its queries run in test_running.py."""

from itertools import product

from deploy.grafana import dashboard
from tests.deploy.files import DASHBOARD, compose_services, load


def test_the_committed_file_is_what_the_generator_gives():
    assert dashboard.FILE.read_text() == dashboard.render(), "run python -m deploy.grafana.dashboard"


def test_panels_have_their_own_names_and_fill_the_grid_without_overlap():
    panels = DASHBOARD["panels"]
    assert len({panel["id"] for panel in panels}) == len({panel["title"] for panel in panels}) == len(panels)
    places = [panel["gridPos"] for panel in panels]
    cells = [
        cell
        for place in places
        for cell in product(
            range(place["y"], place["y"] + place["h"]), range(place["x"], place["x"] + place["w"])
        )
    ]
    assert sorted(cells) == list(product(range(places[-1]["y"] + places[-1]["h"]), range(24)))


def test_provisioning_names_the_places_that_compose_provides():
    grafana = compose_services()["grafana"]
    (provider,) = load("deploy/grafana/provisioning/dashboards/unslang.yml")["providers"]
    (source,) = load("deploy/grafana/provisioning/datasources/prometheus.yml")["datasources"]
    folder = provider["options"]["path"]
    assert f"./deploy/grafana/dashboards:{folder}:ro" in grafana["volumes"]
    assert (
        grafana["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
        == f"{folder}/{dashboard.FILE.name}"
    )
    assert source["url"] == "http://prometheus:" + compose_services()["prometheus"]["ports"][0].split(":")[-1]
    assert (
        source["jsonData"]["timeInterval"]
        == load("deploy/prometheus/prometheus.yml")["global"]["scrape_interval"]
    )
