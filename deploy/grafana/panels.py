"""The dashboard's two kinds of panel, so that all of them look and behave alike."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from grafana_foundation_sdk.builders import common as parts
from grafana_foundation_sdk.builders import dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models import common
from grafana_foundation_sdk.models import dashboard as model

SOURCE = common.DataSourceRef(type_val="prometheus", uid="${source}")

Steps = Sequence[tuple[float | None, str]]
"""Each colour holds from its value upwards. The first has no value."""


def number(
    title: str, description: str, query: str, unit: str, steps: Steps = ((None, "text"),)
) -> stat.Panel:
    """The value now, a sixth of a row wide."""
    return (
        stat.Panel()
        .title(title)
        .description(description)
        .datasource(SOURCE)
        .span(4)
        .height(4)
        .unit(unit)
        .thresholds(thresholds(steps))
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.THRESHOLDS))
        .graph_mode(common.BigValueGraphMode.NONE)
        .reduce_options(parts.ReduceDataOptions().calcs(["lastNotNull"]))
        .with_target(_query(0, query, "__auto").instant())
    )


def graph(
    title: str, description: str, lines: Mapping[str, str], unit: str, span: int = 8
) -> timeseries.Panel:
    """`lines` has a query for each legend. A row is 24 wide."""
    legend = parts.VizLegendOptions().show_legend(True).calcs([])
    tooltip = (
        parts.VizTooltipOptions().mode(common.TooltipDisplayMode.MULTI).sort(common.SortOrder.DESCENDING)
    )
    return (
        timeseries.Panel()
        .title(title)
        .description(description)
        .datasource(SOURCE)
        .span(span)
        .height(8)
        .unit(unit)
        .min(0)
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.PALETTE_CLASSIC))
        .show_points(common.VisibilityMode.NEVER)
        .legend(legend.display_mode(common.LegendDisplayMode.LIST).placement(common.LegendPlacement.BOTTOM))
        .tooltip(tooltip)
        .targets([_query(index, query, name).range() for index, (name, query) in enumerate(lines.items())])
    )


def stacked(panel: timeseries.Panel) -> timeseries.Panel:
    return panel.fill_opacity(40).stacking(parts.StackingConfig().mode(common.StackingMode.NORMAL).group("A"))


def marked(panel: timeseries.Panel, steps: Steps) -> timeseries.Panel:
    """Draws a dashed line at each step."""
    style = parts.GraphThresholdsStyleConfig().mode(common.GraphThresholdsStyleMode.DASHED)
    return panel.thresholds(thresholds(steps)).thresholds_style(style)


def dashed(panel: timeseries.Panel, legends: str) -> timeseries.Panel:
    """`legends` is a regular expression."""
    style = model.DynamicConfigValue("custom.lineStyle", {"fill": "dash", "dash": [10, 10]})
    return panel.override_by_regexp(legends, [style])


def thresholds(steps: Steps) -> dashboard.ThresholdsConfig:
    made = [model.Threshold(value, color) for value, color in steps]
    return dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(made)


def link(title: str, url: str) -> dashboard.DashboardLink:
    made = dashboard.DashboardLink(title).type(model.DashboardLinkType.LINK).icon("external link")
    # The SDK's default hides the link in a menu, and its type allows no other value.
    made.build().placement = None  # type: ignore[assignment]
    return made.url(url).target_blank(True)


def _query(index: int, query: str, legend: str) -> prometheus.Dataquery:
    return (
        prometheus.Dataquery()
        .ref_id(ascii_uppercase[index])
        .datasource(SOURCE)
        .expr(query)
        .legend_format(legend)
    )
