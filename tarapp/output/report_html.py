"""A report as one web page that needs no other file and runs nothing."""

from jinja2 import Environment, FileSystemLoader

from tarapp.domain.resources import RESOURCES
from tarapp.output.chart_svg import COLOURS, drawing
from tarapp.output.report import Report, shown


def web_page(report: Report) -> str:
    templates = Environment(loader=FileSystemLoader(RESOURCES / "reports"), autoescape=True, trim_blocks=True)
    templates.filters.update(shown=shown, drawing=drawing, kind=lambda block: type(block).__name__)
    return templates.get_template("report.html").render(report=report, colours=COLOURS)
