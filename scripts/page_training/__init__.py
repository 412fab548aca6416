"""Training and testing of the page model. `scripts/build_page_model.py` runs it."""
