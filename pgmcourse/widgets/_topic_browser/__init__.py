"""The topic browser: the widget and its script, what a page holds, and how a page is drawn."""
