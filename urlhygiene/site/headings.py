"""A Markdown page's first heading, and what its readers see of it."""

import re
from functools import lru_cache

_LONGEST = 10_000
_BLOCKS = re.compile(
    r"^(?P<fence>```+|~~~+)(?s:.*?)(?:^(?P=fence)|\Z)|<!--(?s:.*?)(?:-->|\Z)"
    r"|^\$\$[^$]*+\$\$|^#(?!#)(?P<hashed>.+)|^(?<![^\n>]\n)(?P<underlined>\S.*)\n=+[ \t]*$",
    re.MULTILINE,
)
_MAY_HAVE_ONE = re.compile(r"\n(?:#(?!#)|=)")
_EMOJI = r"(?<!\S):[a-z][\w+-]*:(?!\w)"
_TARGET = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
_ATTRIBUTES = r"(?<!\{)\{(?![{%])(?::|\s*[#.]|\s*[\w-]+=)[^{}]*\}"
_UNSEEN = re.compile(
    rf"(`+).+?\1|{_ATTRIBUTES}|\[\^[^\[\]]*\]|!\[[^\[\]]*\]{_TARGET}|{_EMOJI}|<!--.*?-->|\s#+$"
)
_LINK = re.compile(rf"(`+).+?\1|\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\])*)\]{_TARGET}")

# fmt: off
_GENERIC = frozenset([
    "overview", "introduction", "intro", "index", "readme", "home", "welcome", "summary", "general",
    "contents", "table of contents", "description", "untitled",
    "übersicht", "überblick", "einführung", "einleitung", "aperçu", "présentation",
    "vue d'ensemble", "introducción", "resumen", "descripción general", "panoramica",
    "introduzione", "overzicht", "inleiding", "visão geral", "introdução", "обзор", "введение",
    "概述", "概览", "概覽", "简介", "簡介", "介绍", "概要", "はじめに", "개요", "소개",
])
# fmt: on


def find(markdown: str) -> re.Match[str] | None:
    """The first top-level heading outside code blocks, formulas and comments."""
    found = _BLOCKS.finditer(markdown) if _MAY_HAVE_ONE.search(f"\n{markdown}") else ()
    return next((m for m in found if (m["hashed"] or m["underlined"] or "").strip()), None)


def first(markdown: str) -> str:
    """The first heading as it is written, without the marks that make it one."""
    match = find(markdown)
    return (match["hashed"] or match["underlined"]).strip()[:_LONGEST] if match else ""


@lru_cache(maxsize=2**12)
def text(heading: str) -> str:
    """Strip a heading of attributes, footnotes, images, icons and link targets. Code stays."""
    seen = _UNSEEN.sub(lambda match: match[0] if match[1] else "", heading)
    return _LINK.sub(lambda match: match[0] if match[1] else match["label"], seen).strip()


def without_references(heading: str) -> str:
    """Strip a heading of the links and footnotes that only the rest of its page could resolve."""
    heading = re.sub(r"\[\^[^\[\]]*\]", "", heading)
    return _LINK.sub(lambda match: match[0] if match[1] else match["label"], heading)


def is_generic(title: str) -> bool:
    """Whether a title could head any page, so that the file's name says more."""
    return title.lower().replace("’", "'").strip(" *_.:!") in _GENERIC


def is_template(title: str) -> bool:
    """Whether a title has template marks, which a plugin fills in only after URLs are chosen."""
    return re.search(r"\{\{.*\}\}|\{%.*%\}", re.sub("`[^`]*`", "", title)) is not None
