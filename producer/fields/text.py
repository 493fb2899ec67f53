"""A review's words without the markup and damage that they picked up on the way."""

import re

import ftfy

# Curly quotes and full-width punctuation are how people wrote, not damage.
_REPAIRS = ftfy.TextFixerConfig(
    unescape_html=True, uncurl_quotes=False, fix_character_width=False, explain=False
)
_ENTITY = re.compile(r"&#?\w+;")
# ftfy would take a pass over the whole text for each layer of escaping.
_ESCAPED_AGAIN = re.compile(r"&(?:amp;|#0*38;|#x0*26;){2,}", re.IGNORECASE)
_PLAIN = b"\t\n" + bytes(range(32, 127))
_TYPOGRAPHY = frozenset("‘’“”–—…")

# Only HTML's own tag names count, with attributes only as name=value: "a <b and c> d" is prose.
_BLOCKS = "p|div|ul|ol|h[1-6]|blockquote|table|pre|hr|section|article|html|body"
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|strike|del|ins|mark|code|abbr|cite|center|"
    "img|input|video|source|iframe|tbody|thead|meta|o:p"
)
_ATTRIBUTES = r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+/?>"""
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (rf"<(script|style){_ATTRIBUTES}(?:(?!<\1)[\s\S])*?</\1\s*>", ""),
        (r"<!--(?:(?!<!--)[\s\S])*?-->", ""),
        (rf"(?:</?br|<li|<tr){_ATTRIBUTES}\n?", "\n"),
        (rf"</?(?:{_BLOCKS}){_ATTRIBUTES}", "\n\n"),
        (rf"</?(?:td|th|li|tr){_ATTRIBUTES}", " "),
        (rf"</?(?:{_INLINE}){_ATTRIBUTES}", ""),
    ]
]
_AMAZON_EMBED = re.compile(r"\[\[(?:VIDEOID:\w+|ASIN:\w++ ?([^\[\]]*+))\]\]")
_BLANK_LINES = re.compile(r"\n{3,}")


def clean_text(text: str) -> str:
    """Plain text with single spaces, its line breaks, and one blank line between paragraphs."""
    if _may_need_repair(text):
        text = ftfy.fix_text(_ESCAPED_AGAIN.sub("&", text), _REPAIRS).replace("\u200b", "")
    if "<" in text:
        for pattern, replacement in _MARKUP:
            text = pattern.sub(replacement, text)
    if "[[" in text:
        text = _AMAZON_EMBED.sub(r"\1", text)
    if "\n" not in text:
        tidy = text.isascii() and "  " not in text and text.isprintable()
        return text.strip() if tidy else " ".join(text.split())
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()


def _may_need_repair(text: str) -> bool:
    """ftfy costs more than all the rest of a row, and most reviews give it nothing to do."""
    unusual = text.encode(errors="surrogatepass").translate(None, _PLAIN)
    if unusual and not _TYPOGRAPHY.issuperset(unusual.decode(errors="surrogatepass")):
        return True
    return "&" in text and _ENTITY.search(text) is not None


def clean_line(text: str) -> str:
    """Clean a title or label, which has no use for line breaks."""
    return " ".join(clean_text(text).split()) if text else ""
