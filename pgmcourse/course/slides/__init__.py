"""From a lecture to one self-contained HTML deck."""
