"""The fixed table from each training set's categories to the `general` set."""

import re

from aspectra.records import Opinion

# The first pattern that matches the lower-cased "entity attribute" wins. None marks a label too mixed to map.
_TABLE: list[tuple[str, str | None]] = [
    (r"^polarity|out.of.scope|misc|^derivatives|giveaways|audience|pair$|workload$|^grades", None),
    (r"price|value|shipping fee", "price"),
    (r"^shipment|^shipping|^logistics|packaging|availability|seller service shipping", "delivery"),
    (r"service|^support|^warranty|faculty response", "service"),
    (r"cleanliness", "cleanliness"),
    (r"^location", "location"),
    (r"^ambience", "ambience"),
    (r"comfort|grip", "comfort"),
    (r"size|portability|weight|thickness|length|quantity", "size"),
    (r"^content|^book (author|quality|title|structure)|^faculty|^assignments|^presentation|^material", "content"),
    (r"^course (comprehensiveness|relatability)", "content"),
    (r"usability|easy to use|lock screen|unlock", "usability"),
    (r"workmanship|^product quality", "quality"),
    (r"design|looking|options|aesthetics", "design"),
    (r"performance|connect|^battery|^signal|^system|^audio|configuration|^cpu", "performance"),
    (r"^(book|shoes|clothing|bottom|top|socks|hotel|laptop|company|restaurant|food|course) (general|brand)", "overall"),
    (r"^overall|^buyer attitude|recommendation", "overall"),
    (r"", "quality"),  # a verdict on one part, such as the keyboard or the rooms
]

# Words that settle the category by themselves. They label DMASTE, which has no categories, and overrule the
# table where a source lumps things together (portions under "style and options", comfort under "quality").
_TERMS = {
    "price": "price prices priced pricing cost costs value deal money bargain",
    "size": "size sizes sizing fit fits fitted length width weight portion portions",
    "design": "color colors colour design style look looks looked looking appearance pattern",
    "delivery": "shipping delivery packaging shipped arrived packaged packed shipment",
    "performance": "works worked work working performance sound sounds speed reception signal range volume",
    "usability": "instructions installation install setup assembly directions manual controls interface",
    "quality": "quality material materials fabric made construction built stitching scent smell smells texture",
    "service": "service seller vendor warranty",
}
_EXPRESSIONS = {
    "comfort": r"comfortabl|comfy",
    "usability": r"(easy|simple|hard|difficult|easier) to (use|install|set|clean|assemble|apply|put|operate)",
    "price": r"expensive|overpriced|pric(e?y|ed)|affordable|worth (the|every)|for the (price|money)",
}
_EXPRESSIONS_WITHOUT_CATEGORY = {
    "quality": r"sturdy|durable|flimsy|well made|broke|fell apart|cheaply",
    "size": r"too (small|big|large|tight|short|long|narrow|wide)|runs? (small|large|big)",
    "design": r"^(very |so |really )?(cute|beautiful|pretty|stylish|ugly|attractive)$",
    "performance": r"(n ?'t|not|stopped) work",
    "overall": r"recommend|buy (it |them )?again",
}
_CATEGORY_OF_TERM = {term: category for category, terms in _TERMS.items() for term in terms.split()}
_WHOLE_PRODUCT = {"product", "item", "purchase"}


def from_table(category: str) -> str | None:
    """
    >>> from_table("KEYBOARD#GENERAL"), from_table("LAPTOP#GENERAL"), from_table("food_drinks prices")
    ('quality', 'overall', 'price')
    """
    name = category.lower().replace("#", " ")
    return next(general for pattern, general in _TABLE if re.search(pattern, name))


def general_category(opinion: Opinion) -> str | None:
    term = opinion.term.text.lower() if opinion.term else ""
    expression = opinion.expression.text.lower() if opinion.expression else ""
    by_term = _CATEGORY_OF_TERM.get(term.rpartition(" ")[2])
    by_expression = _first_match(_EXPRESSIONS, expression)
    if opinion.category:
        settled = by_term if by_term in ("price", "size", "delivery") else by_expression
        return settled or from_table(opinion.category)
    by_words = by_term or by_expression or _first_match(_EXPRESSIONS_WITHOUT_CATEGORY, expression)
    return by_words or ("overall" if term in _WHOLE_PRODUCT else None)


def _first_match(patterns: dict[str, str], text: str) -> str | None:
    return next((category for category, pattern in patterns.items() if re.search(pattern, text)), None)
