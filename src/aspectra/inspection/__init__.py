"""One offline page with the figures of Falk (2017), drawn from any model."""

from aspectra.inspection.page import inspection_page

__all__ = ["inspection_page"]
