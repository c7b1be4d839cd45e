"""What runs in a visitor's browser: the 404 page's script and the version switcher's."""
