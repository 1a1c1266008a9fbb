"""What every screen is made of: spans, panels, pages, forms and themes."""
