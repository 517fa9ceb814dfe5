"""Prepare one page of the site for print: expand each `<details>`, and remove the controls."""

import json
from pathlib import Path
from string import ascii_lowercase

from bs4 import BeautifulSoup, Comment, PageElement, Tag

from ..errors import PublishError
from ..notebooks.camera import open_camera

_LEFT_OUT = (
    "script, noscript, .headerlink, .toctree-wrapper, .visually-hidden, .download, details.code, "
    "[data-figure], .chapter-end"
)


def read_page(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def is_for_paper(page: BeautifulSoup) -> bool:
    """Whether to print the page: true unless it has the comment `<!-- website only -->`."""
    return not page.find(string=lambda s: isinstance(s, Comment) and s.strip() == "website only")


def article_of(page: BeautifulSoup, name: str) -> Tag:
    """The page's text, without the site around it."""
    article = page.select_one("article.bd-article")
    if article is None:
        raise PublishError(f"{name} cannot be printed: the PDF needs the book's own theme")
    _add_missing_stills(article)
    for exercise in article.select("div.exercise"):
        _prepare_exercise(exercise)
    for element in article.select(_LEFT_OUT):
        element.extract()
    for picture in article.select("figure.plot > picture"):
        picture.replace_with(*picture.select("img"))
    for cell in article.select("div.cell"):
        if cell.find() is None:
            cell.extract()
    for fold in article.select("details"):
        _unfold(fold)
    for figure in article.select("figure.live-figure"):
        _caption_still(figure)
    for check in article.select(".self-check"):
        _gather_answers(check)
    return article


def element(name: str, css_class: str, *children: PageElement | str) -> Tag:
    made = Tag(name=name, attrs={"class": css_class})
    made.extend(children)
    return made


def title_of(place: Tag, untitled: str) -> BeautifulSoup:
    """A copy of the words of the first heading in `place`, without their links."""
    heading = place.select_one("h1, h2, h3, h4, h5, h6")
    words = BeautifulSoup(heading.decode_contents() if heading else "", "html.parser")
    if not heading:
        words.append(untitled)
    for link in words.select("a"):
        link.unwrap()
    return words


def _prepare_exercise(exercise: Tag) -> None:
    """Show an exercise's starter code, and drop the instructions for typing algebra."""
    data = json.loads(exercise.select("script")[0].get_text())
    if "starter" in data:
        exercise.insert(0, element("pre", "", data["starter"].rstrip()))
    if data["kind"] in ("algebra", "solve"):
        # The instructions are the first sentence of the prompt. The rest lists the symbols.
        opening = exercise.select(".exercise-prompt")[0].contents[0]
        opening.replace_with(opening.get_text().partition(".")[2].lstrip())


def _add_missing_stills(article: Tag) -> None:
    """Add a screenshot (a still) of each interactive figure that has no stored one."""
    containers = article.select(".live-figure > noscript + [data-figure]")
    if not containers:
        return
    with open_camera() as camera:
        for container in containers:
            state = json.loads(str(container["data-state"]))
            data, metadata = camera.still(str(container["data-figure"]), state)
            still = Tag(name="img", attrs=metadata["image/png"])
            still["src"] = f"data:image/png;base64,{data['image/png']}"
            container.insert_before(still)


def _unfold(fold: Tag) -> None:
    """Turn a `<details>` into a block that opens with its summary. It keeps its classes."""
    fold.name = "div"
    fold["class"] = " ".join(["fold", *fold.get_attribute_list("class")])
    for summary in fold.find_all("summary", recursive=False):
        summary.name = "span"
        summary["class"] = "lead"
        following = summary.find_next_sibling()
        if following and following.name == "p":
            following.insert(0, summary)


def _caption_still(figure: Tag) -> None:
    """Label a still "Live on the website". If it has no caption, its alt text becomes one."""
    lead = element("span", "lead", "Live on the website")
    if caption := figure.select_one("figcaption p"):
        caption.insert(0, lead)
    elif still := figure.select_one("img[alt]"):
        figure.append(element("figcaption", "", element("p", "", lead, str(still["alt"]))))


def _gather_answers(check: Tag) -> None:
    """Remove a quiz's inputs and feedback, and list the right answers at its end."""
    answers = element("div", "answers", element("span", "lead", "Answers"))
    for number, question in enumerate(check.select("fieldset"), 1):
        for letter, feedback in zip(ascii_lowercase, question.select(".feedback"), strict=False):
            feedback.extract()
            if "right" in feedback.get_attribute_list("class"):
                answers.append(_answer(f"{number}\N{NO-BREAK SPACE}({letter})", feedback))
        for control in question.select("input"):
            control.extract()
    check.append(answers)


def _answer(key: str, feedback: Tag) -> Tag:
    """The right choice's feedback, with `key` in place of the bold verdict that opens it."""
    if isinstance(verdict := feedback.contents[0], Tag) and verdict.name == "strong":
        verdict.extract()
    return element("span", "answer", element("strong", "", key), *feedback.contents, " ")
