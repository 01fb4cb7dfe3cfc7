"""Experimenters' Markdown and HTML, made safe to show."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache
from html.parser import HTMLParser

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

MAX_ELEMENTS = 2_000
MAX_REPEATED_ATTRIBUTES = 2_000_000
_LONGEST_WRAPPED_LINE = 200  # A longer line is a whole paragraph.
_INLINE = {"b", "br", "code", "em", "i", "small", "strong", "sub", "sup", "u"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "tr", "blockquote", "section", "figcaption", *_HEADINGS}
_BLOCK_TAG = re.compile(f"<(/?(?:{'|'.join(sorted(_BLOCKS))}))>")
_START_TAG = re.compile("<[A-Za-z]")
_REOPENED = {"a", "big", "font", "nobr", "s", "strike", "tt", *_INLINE}  # In every paragraph, until they are closed.
_STARS_IN_A_WORD = re.compile(r"(?<=[^\W_])\*+(?=[^\W_])")  # They censor it, and are not emphasis.

_PROSE = MarkdownIt("commonmark", {"breaks": True}).disable(["code", "image"])
# In news copy, a paragraph that starts "1984. " or with an indent is still a paragraph.
_ARTICLE = MarkdownIt("commonmark").disable(["code", "image", "list", "reference", "lheading"])


@dataclass(frozen=True)
class Block:
    """A paragraph ("p") or subheading ("h2") of an article, and the name of its area of interest."""

    tag: str
    html: SafeString
    area: str


def markup_problem(text: str, *, article: bool = False) -> str:
    """Say why a new text is refused, if it is: repairing careless HTML takes the square of its size in memory."""
    if not _START_TAG.search(text):
        return ""
    written = (_ARTICLE if article else _PROSE).render(text)
    if _is_small(written):
        if _attributes_if_unclosed(written) > MAX_REPEATED_ATTRIBUTES:
            return "The text's HTML has too many attributes. Paste it as plain text."
        if _is_small(nh3.clean(written, tags=_REOPENED, attributes={"*": set()})):
            return ""
    return f"The text has over {MAX_ELEMENTS:,} HTML elements. Look for unclosed tags, or paste it as plain text."


def _is_small(markup: str) -> bool:
    return len(_START_TAG.findall(markup)) <= MAX_ELEMENTS


def _attributes_if_unclosed(markup: str) -> int:
    """Return how many attributes there would be if every element had to repeat all that can be reopened."""
    counts: list[int] = []

    class Counter(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            counts.append(len(attrs) * (tag in _REOPENED))

    Counter().feed(markup.replace("<![", "<!"))  # This parser fails on a marked section that it does not know.
    return sum(counts) * len(counts)


@lru_cache(maxsize=512)
def render_prose(text: str) -> SafeString:
    """Return a consent form, instructions or a debrief as HTML with no script, style or image."""
    return mark_safe(
        nh3.clean(
            _PROSE.render(text),
            tags={"a", "blockquote", "hr", "li", "ol", "p", "ul", *_INLINE, *_HEADINGS},
            attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
            url_schemes={"http", "https", "mailto"},
            set_tag_attribute_values={"a": {"target": "_blank"}},
        )
    )


@lru_cache(maxsize=512)
def article_blocks(body: str, markup: str = "markdown") -> tuple[Block, ...]:
    """Split an article into blocks. Links become plain words, so that a reader stays on the page."""
    if markup == "plain":
        paragraphs = (each.strip() for each in re.split(r"\n\s*\n", body) if each.strip())
        return tuple(
            Block("p", mark_safe(html.escape(paragraph, quote=False)), f"paragraph_{number}")
            for number, paragraph in enumerate(paragraphs, 1)
        )
    source = _STARS_IN_A_WORD.sub(lambda stars: "&#42;" * len(stars[0]), body)
    # With no attributes left, every "<" opens a tag, so a pattern can find the blocks.
    pieces = _BLOCK_TAG.split(nh3.clean(_ARTICLE.render(source), tags=_BLOCKS | _INLINE, attributes={"*": set()}))
    blocks, counts = [], {"paragraph": 0, "heading": 0}
    for opener, piece in zip(["p", *pieces[1::2]], pieces[::2], strict=True):
        if plain_text(piece).strip():
            tag, name = ("h2", "heading") if opener in _HEADINGS else ("p", "paragraph")
            counts[name] += 1
            balanced = nh3.clean(piece.strip(), tags=_INLINE)
            blocks.append(Block(tag, mark_safe(balanced), f"{name}_{counts[name]}"))
    return tuple(blocks)


def plain_text(cleaned: str) -> str:
    """Return the words of HTML that has been cleaned here."""
    return html.unescape(re.sub("<[^>]*>", "", cleaned.replace("<br>", " ")))


def separate_paragraphs(body: str, markup: str = "markdown") -> str:
    """Put empty lines between paragraphs that came one to a line, as word processors paste them."""
    body = "\n".join(body.strip().splitlines())
    lines = body.split("\n")
    wrapped = not all(line.strip() for line in lines) and max(map(len, lines)) <= _LONGEST_WRAPPED_LINE
    is_html = markup != "plain" and body.startswith("<")
    return body if wrapped or is_html else "\n\n".join(line for line in lines if line.strip())
