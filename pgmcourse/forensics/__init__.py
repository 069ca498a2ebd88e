"""How rare a style is, and how likely a chance match (lecture 24). See docs/forensics.md.

This is teaching material. It has not been validated on any population, and is no basis for casework.
"""

from .chance import conditional_nprc, nprc
from .matches import match_probability, prc
from .styles import commonest_styles, rarest_styles
from .uncertainty import Interval, credible_interval, posterior_networks

__all__ = [
    "Interval",
    "commonest_styles",
    "conditional_nprc",
    "credible_interval",
    "match_probability",
    "nprc",
    "posterior_networks",
    "prc",
    "rarest_styles",
]
