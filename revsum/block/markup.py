"""A block as HTML, in which every value is escaped."""

from importlib.resources import files

import jinja2

from revsum.block.values import MARK, Block, BlockStyle

_CSS = files("revsum.block").joinpath("block.css").read_text(encoding="ascii")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("revsum.block", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(number="{:,}".format)


def stylesheet(style: BlockStyle) -> str:
    return f"{_CSS}.revsum {{ {style.declarations()} }}"


def fragment(block: Block, style: BlockStyle) -> str:
    """In ASCII, so that it reads right in a page of any encoding."""
    css = stylesheet(style)
    if block.text is None:
        return MARK
    html = _TEMPLATES.get_template("block.html").render(block=block, css=css)
    return f"{MARK}{html.encode('ascii', 'xmlcharrefreplace').decode()}\n"
