"""The instructor's applications. They import knnlib, which never imports them."""
