"""The book's Sphinx extension and the sources of the site's scripts and styles."""
