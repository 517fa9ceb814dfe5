"""The real book's PDF, against the site that it was printed from."""

import re
from itertools import pairwise

import pytest
from books import PAGES, build_as_stored
from bs4 import BeautifulSoup
from PIL import Image

BACK = ["Hints", "Solutions"]


@pytest.fixture(scope="module")
def printed(site, read_pdf):
    return read_pdf(build_as_stored("pdf", "build_pdf", site.parent))


@pytest.fixture(scope="module")
def articles(site):
    texts = [(site / page).read_text(encoding="utf-8") for page in PAGES]
    texts = [text for text in texts if "<!-- website only -->" not in text]
    inner = [text[text.index("<article") : text.rindex("</article>")] for text in texts]
    return [BeautifulSoup(html, "html.parser") for html in inner]


def every(articles, selector):
    found = [element for article in articles for element in article.select(selector)]
    assert found, selector
    return found


def title_of(heading):
    return heading.get_text().removesuffix("#")


def chapter_titles(articles):
    return ["Preface", *(title_of(article.h1) for article in articles[1:]), *BACK]


def bookmarks(printed, items=None):
    for item in printed.pdf.outline if items is None else items:
        if isinstance(item, list):
            yield from bookmarks(printed, item)
        else:
            yield item.title, printed.pdf.get_destination_page_number(item) + 1


def first_pages(printed, articles):
    """The page on which each chapter opens, by its bookmark."""
    marks = bookmarks(printed)
    return [next(n for name, n in marks if name == title) for title in chapter_titles(articles)]


def test_the_contents_give_true_page_numbers_and_lead_there(printed, articles):
    listed = []
    for page in range(2, first_pages(printed, articles)[0]):
        for link in printed.links(page):
            *words, number = printed.words_under(link, page)
            assert int(number) == printed.page_of(link)
            assert printed.has(" ".join(words), page=int(number))
            assert number in printed.foot(int(number)).split()
            listed.append(" ".join(words))
    assert listed.index("Hints") == len(every(articles, "h1, h2"))
    assert set(chapter_titles(articles)) <= set(listed)


def test_each_chapter_opens_a_page_and_signs_its_own(printed, articles):
    starts = [*first_pages(printed, articles), len(printed.words) + 1]
    for title, (start, end) in zip(chapter_titles(articles), pairwise(starts), strict=True):
        if not (title[0].isdigit() or title in ("Preface", *BACK)):
            assert printed.has(title, page=start)
            continue
        top = " ".join(word.text for word in printed.words[start] if word.top < 140)
        assert top.replace("ﬁ", "fi").endswith(title)
        assert all(title in printed.foot(page).replace("ﬁ", "fi") for page in range(start, end))


def test_each_exercise_has_a_bookmark_on_its_page(printed, articles):
    marks = dict(bookmarks(printed))
    for title in map(title_of, every(articles, "section[id^=exercise-] > h3")):
        label = title.partition(":")[0] + ":"
        (page,) = (page for name, page in marks.items() if name.startswith(label))
        assert printed.has(label, page=page)


def test_hints_and_solutions_are_at_the_back_and_linked_both_ways(printed, articles):
    preface, *_, hints, solutions = first_pages(printed, articles)
    marks = {name.partition(":")[0]: page for name, page in bookmarks(printed)}
    links = [
        (page, " ".join(printed.words_under(link, page)), printed.page_of(link))
        for page in printed.words
        for link in printed.links(page)
        if "/Dest" in link and page >= preface
    ]
    labels = [title_of(h).partition(":")[0] for h in every(articles, "[id^=exercise-] > h3")]
    for word, pages in ("Hint", range(hints, solutions)), ("Solution", range(solutions, 10**6)):
        onward = [to for page, text, to in links if re.fullmatch(f"{word}s?", text) and to >= hints]
        back = {
            text.partition(":")[0]: (page, to)
            for page, text, to in links
            if page in pages and re.match(r"Exercise \S+:", text)
        }
        assert list(back) == labels
        assert list(back.values()) == list(zip(onward, map(marks.get, labels), strict=True))
    for hint in every(articles, "details.hint p"):
        if len(words := max(hint.find_all(string=True, recursive=False), key=len)) > 60:
            assert any(printed.has(words[:25], page) for page in range(hints, solutions))


def test_no_page_within_a_chapter_is_half_empty(printed, articles):
    starts = first_pages(printed, articles)
    inner = [page for page in range(starts[0], len(printed.words)) if page + 1 not in starts]
    assert [page for page in inner if printed.empty_share(page) > 0.45] == []


def test_every_figure_is_there_with_its_caption(printed, articles, site):
    drawn = {
        (picture["/Width"], picture["/Height"])
        for page in printed.pdf.pages
        for picture in (p.get_object() for p in page["/Resources"].get("/XObject", {}).values())
        if picture["/Subtype"] == "/Image"
    }
    for image in every(articles, "figure img"):
        with Image.open(site / "chapters" / image["src"]) as picture:
            assert picture.size in drawn
    for still in every(articles, ".live-figure > img"):
        assert printed.has(still["alt"])


def test_no_word_or_line_of_code_is_lost(printed, articles):
    """Captions, hints, solutions and the right answers are among these."""
    left_out = "details.code, .feedback:not(.right), .toctree-wrapper, noscript, .chapter-end"
    unprinted = {id(e) for part in every(articles, left_out) for e in (part, *part.find_all())}
    texts = [
        text
        for block in every(articles, "p, legend, label")
        if id(block) not in unprinted
        for text in block.find_all(string=True, recursive=False)
    ]
    code = [block.text for block in every(articles, "pre") if id(block) not in unprinted]
    texts = [re.sub(r"^Type (one line|one equation|a chain)[^.]*\.", "", text) for text in texts]
    lines = [line for block in code for line in block.splitlines()]
    assert [text for text in (*texts, *lines) if not printed.has(text)] == []


def test_folded_code_and_the_sites_furniture_are_left_out(printed, articles):
    shown = "".join(block.text for block in every(articles, "pre:not(details.code *), p"))
    folded = {line for pre in every(articles, "details.code pre") for line in pre.text.splitlines()}
    only_folded = [line for line in folded if len(line) > 60 and line.strip()[:12] not in shown]
    assert only_folded
    unwanted = [*only_folded, "Skip to main content", "Back to top", r"\displaystyle"]
    unwanted += ["With JavaScript", "Take it with you", "Type one line, or", '"hints":']
    assert [text for text in unwanted if printed.has(text)] == []


def test_no_words_point_at_a_download_that_only_the_website_has(articles):
    marks = [mark for page in articles for mark in page(string=re.compile("^ download:"))]
    leads = [mark.find_previous("p", class_=None).get_text() for mark in marks]
    assert leads
    assert [lead for lead in leads if re.search(r":$|\b(here|below)\b", lead)] == []


def test_nothing_reaches_into_a_margin(printed):
    assert printed.strays() == []


def test_links_lead_into_the_book_or_to_the_web(printed, articles):
    to_equations = 0
    for page in printed.words:
        for link in printed.links(page):
            if "/A" in link:
                assert re.match(r"https?://(?!localhost|127\.)", link["/A"]["/URI"])
                continue
            target = printed.page_of(link)
            if label := re.match(r"\(\d+\.\d+[a-z]?\)", " ".join(printed.words_under(link, page))):
                margin_labels = [word.text for word in printed.words[target] if word.right > 500]
                assert label[0] in margin_labels
                to_equations += 1
    labelled = [a for a in every(articles, "a[href*='#eq-']") if a.text.startswith("(")]
    assert to_equations == len([a for a in labelled if not a.find_parent(class_="feedback")])
