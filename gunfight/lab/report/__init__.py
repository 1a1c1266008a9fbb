"""A report as plain data, and the ways of drawing one: as text, as Markdown and as a page."""
